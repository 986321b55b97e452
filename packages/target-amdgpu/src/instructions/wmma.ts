// The matrix instructions of GFX11 and GFX12. The sum is always its own addend, and may overlap neither factor.
import type { Opcode } from '@gisel/core';
import { type RegClass, lazy } from '@gisel/core/target';
import { Gen } from '../gpu.js';
import { RC, vgprClass } from '../register-classes.js';
import { R } from '../registers.js';
import {
  type Availability,
  type GpuOperand,
  type Row,
  type Shape,
  def,
  family,
  fields,
  since11,
  since12,
  use,
} from './row.js';

export const isWmma = ({ name }: Opcode): boolean => name.startsWith('V_WMMA') || name.startsWith('V_SWMMAC');

const bitsIn = (type: string): number => Number(/\d+/.exec(type)?.[0]);

/** Which fields an opcode has beside its modifiers, as MIR has them. */
function controlsOf(sum: string, factor: string, isSparse: boolean, hasOneIndex: boolean, gen: Gen): GpuOperand[] {
  const names = [
    isSparse && !hasOneIndex && 'indexKey',
    sum === 'I32' && 'clamp',
    gen === Gen.GFX11 && bitsIn(sum) === 16 && 'opSel opSelHigh',
    !(isSparse && /^(FP|BF)8/.test(factor)) &&
      (sum === 'I32' && gen >= Gen.GFX12 && !isSparse ? 'negLow' : 'negLow negHigh'),
  ].filter(Boolean);
  return fields(isSparse && sum === 'I32' ? names.join(' ').replace(' negHigh', '') : names.join(' '));
}

// Here a row's types are the parts of its name: its unit, the type of its sum, its shape, and the types of its factors.
function form(gen: Gen, waveSize: number): (row: Row) => Shape {
  return ({ types }) => {
    const [unit, sum, shape, factor] = types.split('_');
    const isSparse = unit === 'SWMMAC';
    const depth = Number(shape.split('X')[2]);
    // GFX11 has a whole factor in every 16 lanes, and a word for each element of the sum.
    const factors = (count: number): RegClass | undefined =>
      vgprClass((count * bitsIn(factor) * 16) / (gen === Gen.GFX11 ? 16 : waveSize));
    const sums = vgprClass((256 * (gen === Gen.GFX11 ? 32 : bitsIn(sum))) / waveSize);
    const modifiers = (i: number, has: boolean): GpuOperand[] => (has ? fields(`mods${i}`) : []);
    const hasSigns = !/^(FP|BF)8/.test(factor);
    const operands = [
      def('vdst', sums, { earlyClobber: true }),
      ...modifiers(0, hasSigns),
      use('src0', factors(isSparse ? depth / 2 : depth)),
      ...modifiers(1, hasSigns),
      use('src1', factors(depth)),
      ...modifiers(2, !isSparse && (sum !== 'I32' || gen === Gen.GFX11)),
      use(isSparse ? 'old' : 'src2', sums, { tiedTo: 'vdst' }),
      ...(isSparse ? [use('src2', RC.vgpr_32)] : []),
      ...controlsOf(sum, factor, isSparse, depth === 64 && waveSize === 32, gen),
    ];
    const on: Availability = (gpu) => gpu.gen === gen && gpu.waveSize === waveSize;
    return { encoding: 'vop3p', operands, traits: ['convergent'], reads: [R.exec], on };
  };
}

const product = family({
  _twoaddr_w32: form(Gen.GFX11, 32),
  _twoaddr_w64: form(Gen.GFX11, 64),
  _w32_twoaddr: form(Gen.GFX12, 32),
  _w64_twoaddr: form(Gen.GFX12, 64),
});

/** The first opcode number of each run, and the rows that follow each other from there. */
const RUNS: readonly (readonly [number, Availability, string])[] = [
  [
    0x40,
    since11,
    `WMMA_F32_16X16X16_F16 WMMA_F32_16X16X16_BF16 WMMA_F16_16X16X16_F16 WMMA_BF16_16X16X16_BF16
    WMMA_I32_16X16X16_IU8 WMMA_I32_16X16X16_IU4`,
  ],
  [
    0x46,
    since12,
    `WMMA_F32_16X16X16_FP8_FP8 WMMA_F32_16X16X16_FP8_BF8 WMMA_F32_16X16X16_BF8_FP8 WMMA_F32_16X16X16_BF8_BF8
    WMMA_I32_16X16X32_IU4`,
  ],
  [
    0x50,
    since12,
    `SWMMAC_F32_16X16X32_F16 SWMMAC_F32_16X16X32_BF16 SWMMAC_F16_16X16X32_F16 SWMMAC_BF16_16X16X32_BF16
    SWMMAC_I32_16X16X32_IU8 SWMMAC_I32_16X16X32_IU4 SWMMAC_I32_16X16X64_IU4 SWMMAC_F32_16X16X32_FP8_FP8
    SWMMAC_F32_16X16X32_FP8_BF8 SWMMAC_F32_16X16X32_BF8_FP8 SWMMAC_F32_16X16X32_BF8_BF8`,
  ],
];

export const wmmaRows = lazy((): Record<string, Row> =>
  Object.fromEntries(
    RUNS.flatMap(([first, on, names]) =>
      names.split(/\s+/).map((name, i) => [`V_${name}`, product(name, { gfx11: first + i, on })]),
    ),
  ),
);
