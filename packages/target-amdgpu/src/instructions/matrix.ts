// The matrix unit of CDNA. gfx908 accumulates in AGPRs, and its successors in VGPRs too.
import type { Opcode } from '@gisel/core';
import { lazy } from '@gisel/core/target';
import { RC, agprClass, vectorClass, vgprClass } from '../register-classes.js';
import { R } from '../registers.js';
import {
  type Availability,
  type Columns,
  type GpuOperand,
  type Row,
  type Shape,
  def,
  family,
  fields,
  rowsFor,
  sinceCdna,
  use,
  withFeature,
} from './row.js';

export const isMfma = ({ name }: Opcode): boolean => name.startsWith('V_MFMA') || name.startsWith('V_SMFMAC');

// Here a row's types are sizes in bits, of the sum and of each factor, and then the type of the sum's elements.
function product(inAgprs: boolean, isTied: boolean): (row: Row) => Shape {
  return ({ types }) => {
    const [sum, factor] = types.split(' ').map(Number);
    const sums = (inAgprs ? agprClass : vgprClass)(sum);
    const addend: Partial<GpuOperand> = isTied
      ? { tiedTo: 'vdst' }
      : { value: types.endsWith('f64') ? 'f64' : 'f32', constants: 'inline' };
    const operands = [
      // A long sum may be its own addend, but must not overlap it otherwise.
      def('vdst', sums, { earlyClobber: sum > 128 && !isTied }),
      use('src0', vectorClass(factor)),
      use('src1', vectorClass(factor)),
      use('src2', sums, addend),
      ...fields('broadcastSize broadcastBlock laneSwizzle'),
    ];
    const on: Availability = ({ cdna }) => (inAgprs || cdna >= 2) && (!isTied || sum > 128);
    return { encoding: 'vop3p', operands, traits: ['convergent'], reads: [R.mode, R.exec], on };
  };
}

const dense = family({
  _e64: product(true, false),
  _vgprcd_e64: product(false, false),
  _mac_e64: product(true, true),
  _mac_vgprcd_e64: product(false, true),
});

/** Half of the first factor is 0, and is left out. The third source says where the rest belongs. */
const sparse = family({
  _e64: ({ types }) => {
    const [sum, factor] = types.split(' ').map(Number);
    const operands = [
      def('vdst', vectorClass(sum)),
      use('src0', vectorClass(factor)),
      use('src1', vectorClass(2 * factor)),
      use('src2', RC.vgpr_32),
      ...fields('broadcastSize broadcastBlock'),
      use('old', vectorClass(sum), { tiedTo: 'vdst' }),
    ];
    return { encoding: 'vop3p', operands, traits: ['convergent'], reads: [R.mode, R.exec] };
  },
});

const move = family({ _e64: () => ({ encoding: 'vop3p', operands: [], reads: [R.exec] }) }, { on: sinceCdna(1) });

const cdna1 = (gfx8: number): Columns => ({ gfx8, on: sinceCdna(1) });
const onlyCdna1And2 = (gfx8: number): Columns => ({ gfx8, on: ({ cdna }) => cdna === 1 || cdna === 2 });
const cdna2 = (gfx90a: number, gfx940 = gfx90a): Columns => ({ gfx90a, gfx940, on: sinceCdna(2) });
const cdna3 = (gfx940: number): Columns => ({ gfx940, on: sinceCdna(3) });
const cdna4 = (gfx940: number): Columns => ({ gfx940, on: sinceCdna(4) });

type Products = Record<string, readonly [sum: number, factor: number, columns: Columns]>;

/** Each factor has one of two formats of 8 bits. */
const ofBytes = (shape: string, sum: number, number: number): Products =>
  Object.fromEntries(
    ['BF8_BF8', 'BF8_FP8', 'FP8_BF8', 'FP8_FP8'].map((formats, i) => [
      `F32_${shape}_${formats}`,
      [sum, 64, cdna3(number + i)],
    ]),
  );

const denseProducts = (): Products => ({
  F32_4X4X1F32: [128, 32, cdna1(0x42)],
  F32_16X16X1F32: [512, 32, cdna1(0x41)],
  F32_16X16X4F32: [128, 32, cdna1(0x45)],
  F32_32X32X1F32: [1024, 32, cdna1(0x40)],
  F32_32X32X2F32: [512, 32, cdna1(0x44)],
  F32_16X16X8XF32: [128, 64, { gfx940: 0x3e, on: withFeature('xf32-insts') }],
  F32_32X32X4XF32: [512, 64, { gfx940: 0x3f, on: withFeature('xf32-insts') }],
  F64_16X16X4F64: [256, 64, cdna2(0x6e)],
  F64_4X4X4F64: [64, 64, cdna2(0x6f)],
  F32_4X4X4F16: [128, 64, cdna1(0x4a)],
  F32_16X16X4F16: [512, 64, cdna1(0x49)],
  F32_16X16X16F16: [128, 64, cdna1(0x4d)],
  F32_32X32X4F16: [1024, 64, cdna1(0x48)],
  F32_32X32X8F16: [512, 64, cdna1(0x4c)],
  F32_16X16X32_F16: [128, 128, cdna4(0x54)],
  F32_32X32X16_F16: [512, 128, cdna4(0x55)],
  F32_4X4X2BF16: [128, 32, onlyCdna1And2(0x6b)],
  F32_16X16X2BF16: [512, 32, onlyCdna1And2(0x69)],
  F32_16X16X8BF16: [128, 32, onlyCdna1And2(0x6d)],
  F32_32X32X2BF16: [1024, 32, onlyCdna1And2(0x68)],
  F32_32X32X4BF16: [512, 32, onlyCdna1And2(0x6c)],
  F32_32X32X4BF16_1K: [1024, 64, cdna2(0x63, 0x5d)],
  F32_16X16X4BF16_1K: [512, 64, cdna2(0x64, 0x5e)],
  F32_4X4X4BF16_1K: [128, 64, cdna2(0x65, 0x5f)],
  F32_32X32X8BF16_1K: [512, 64, cdna2(0x66, 0x60)],
  F32_16X16X16BF16_1K: [128, 64, cdna2(0x67, 0x61)],
  F32_16X16X32_BF16: [128, 128, cdna4(0x35)],
  F32_32X32X16_BF16: [512, 128, cdna4(0x37)],
  I32_4X4X4I8: [128, 32, cdna1(0x52)],
  I32_16X16X4I8: [512, 32, cdna1(0x51)],
  I32_32X32X4I8: [1024, 32, cdna1(0x50)],
  I32_16X16X16I8: [128, 32, onlyCdna1And2(0x55)],
  I32_32X32X8I8: [512, 32, onlyCdna1And2(0x54)],
  I32_32X32X16I8: [512, 64, cdna3(0x56)],
  I32_16X16X32I8: [128, 64, cdna3(0x57)],
  I32_16X16X64_I8: [128, 128, cdna4(0x36)],
  I32_32X32X32_I8: [512, 128, cdna4(0x38)],
  ...ofBytes('16X16X32', 128, 0x70),
  ...ofBytes('32X32X16', 512, 0x74),
});

const sparseProducts = (): Products => ({
  F32_16X16X32_F16: [128, 64, cdna3(0x62)],
  F32_32X32X16_F16: [512, 64, cdna3(0x64)],
  F32_16X16X32_BF16: [128, 64, cdna3(0x66)],
  F32_32X32X16_BF16: [512, 64, cdna3(0x68)],
  I32_16X16X64_I8: [128, 64, cdna3(0x6a)],
  I32_32X32X32_I8: [512, 64, cdna3(0x6c)],
  ...ofBytes('16X16X64', 128, 0x78),
  ...ofBytes('32X32X32', 512, 0x7c),
});

const productRows = (prefix: string, products: Products, make: typeof sparse): Record<string, Row> =>
  rowsFor(prefix, products, '', ([sum, factor, columns], name) =>
    make(`${sum} ${factor} ${name.slice(0, 3).toLowerCase()}`, columns),
  );

export const mfmaRows = lazy(() => ({
  ...productRows('V_MFMA_', denseProducts(), dense),
  ...productRows('V_SMFMAC_', sparseProducts(), sparse),
}));

export const accumulatorRows = lazy(() => ({
  V_ACCVGPR_READ_B32: move('i32', {
    gfx8: 0x58,
    operands: [def('vdst', RC.vgpr_32), use('src0', RC.agpr_32, { value: 'i32' })],
  }),
  V_ACCVGPR_WRITE_B32: move('i32', {
    gfx8: 0x59,
    operands: [def('vdst', RC.agpr_32), use('src0', RC.vs_32, { value: 'i32', constants: 'inline' })],
  }),
}));

/** From gfx940 on, a name sets its parts apart, and counts the blocks that are multiplied at once. */
export function withBlockCount(name: string, { types }: Row): string {
  return name.replace(
    /^(v_mfma_.(\d+)_(\d+)x\d+x\d+)_?(\w+?)(_1k)?$/,
    (_, shape: string, bits: string, size: string, factors: string) => {
      const blocks = (64 * parseInt(types)) / (Number(bits) * Number(size) ** 2);
      return `${shape}_${blocks > 1 ? `${blocks}b_` : ''}${factors}`;
    },
  );
}
