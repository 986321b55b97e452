// The matrix unit of GFX908, which accumulates in AGPRs.
import { lazy } from '@gisel/core/target';
import { RC, agprClass, vectorClass } from '../register-classes.js';
import { R } from '../registers.js';
import { type Columns, def, family, fields, rowsFor, use } from './row.js';
import { vop3 } from './vector-formats.js';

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

/** The sizes in bits of the sum and of each factor. */
const PRODUCTS = {
  F32_4X4X1F32: '128 32',
  F32_16X16X1F32: '512 32',
  F32_16X16X4F32: '128 32',
  F32_32X32X1F32: '1024 32',
  F32_32X32X2F32: '512 32',
  F32_4X4X4F16: '128 64',
  F32_16X16X4F16: '512 64',
  F32_16X16X16F16: '128 64',
  F32_32X32X4F16: '1024 64',
  F32_32X32X8F16: '512 64',
  F32_4X4X2BF16: '128 32',
  F32_16X16X2BF16: '512 32',
  F32_16X16X8BF16: '128 32',
  F32_32X32X2BF16: '1024 32',
  F32_32X32X4BF16: '512 32',
  I32_4X4X4I8: '128 32',
  I32_16X16X4I8: '512 32',
  I32_16X16X16I8: '128 32',
  I32_32X32X4I8: '1024 32',
  I32_32X32X8I8: '512 32',
};

export const matrixRows = lazy(() => ({
  ...rowsFor('V_MFMA_', PRODUCTS, '', (sizes) => multiply(sizes)),
  V_ACCVGPR_READ_B32: vop3('i32', {
    ...onMatrixUnit,
    operands: [def('vdst', RC.vgpr_32), use('src0', RC.agpr_32, { value: 'i32' })],
  }),
  V_ACCVGPR_WRITE_B32: vop3('i32', {
    ...onMatrixUnit,
    operands: [def('vdst', RC.agpr_32), use('src0', RC.vs_32, { value: 'i32', constants: 'inline' })],
  }),
}));
