// The matrix unit of GFX908, which accumulates in AGPRs.
import { lazy } from '@gisel/core/target';
import { RC, agprClass, vectorClass } from '../register-classes.js';
import { R } from '../registers.js';
import { type Columns, def, family, fields, rowsFor, use } from './row.js';

const onMatrixUnit: Columns = { on: (gpu) => gpu.hasMatrixInsts };

const multiply = family(
  {
    _e64: ({ types }) => {
      const [sum, factor] = types.split(' ').map(Number);
      const operands = [
        def('vdst', agprClass(sum), { earlyClobber: sum > 128 }),
        use('src0', vectorClass(factor)),
        use('src1', vectorClass(factor)),
        use('src2', agprClass(sum), { value: 'f32', constants: 'inline' }),
        ...fields('broadcastSize broadcastBlock laneSwizzle'),
      ];
      return { encoding: 'vop3p', operands, traits: ['convergent'], reads: [R.mode, R.exec] };
    },
  },
  onMatrixUnit,
);

const move = family({ _e64: () => ({ encoding: 'vop3p', operands: [], reads: [R.exec] }) }, onMatrixUnit);

/** The opcode number, and the sizes in bits of the sum and of each factor. */
const PRODUCTS = {
  F32_4X4X1F32: [0x42, '128 32'],
  F32_16X16X1F32: [0x41, '512 32'],
  F32_16X16X4F32: [0x45, '128 32'],
  F32_32X32X1F32: [0x40, '1024 32'],
  F32_32X32X2F32: [0x44, '512 32'],
  F32_4X4X4F16: [0x4a, '128 64'],
  F32_16X16X4F16: [0x49, '512 64'],
  F32_16X16X16F16: [0x4d, '128 64'],
  F32_32X32X4F16: [0x48, '1024 64'],
  F32_32X32X8F16: [0x4c, '512 64'],
  F32_4X4X2BF16: [0x6b, '128 32'],
  F32_16X16X2BF16: [0x69, '512 32'],
  F32_16X16X8BF16: [0x6d, '128 32'],
  F32_32X32X2BF16: [0x68, '1024 32'],
  F32_32X32X4BF16: [0x6c, '512 32'],
  I32_4X4X4I8: [0x52, '128 32'],
  I32_16X16X4I8: [0x51, '512 32'],
  I32_16X16X16I8: [0x55, '128 32'],
  I32_32X32X4I8: [0x50, '1024 32'],
  I32_32X32X8I8: [0x54, '512 32'],
} as const;

export const matrixRows = lazy(() => ({
  ...rowsFor('V_MFMA_', PRODUCTS, '', ([gfx8, sizes]) => multiply(sizes, { gfx8 })),
  V_ACCVGPR_READ_B32: move('i32', {
    gfx8: 0x58,
    operands: [def('vdst', RC.vgpr_32), use('src0', RC.agpr_32, { value: 'i32' })],
  }),
  V_ACCVGPR_WRITE_B32: move('i32', {
    gfx8: 0x59,
    operands: [def('vdst', RC.agpr_32), use('src0', RC.vs_32, { value: 'i32', constants: 'inline' })],
  }),
}));
