// Vector integer arithmetic, moves and selects. In these rows the flag is the lane's carry or condition.
import { offsetBy, placesIn, type ByGeneration, type Place } from '../decode/table.js';
import type { Lane } from '../machine/operand.js';
import { clamp, countOnes, leadingSigns, leadingZeros, multiplyHigh, reverseBits, trailingZeros } from '../numbers.js';
import {
  ACCUMULATES,
  carrying,
  INDEXED_RESULT,
  INDEXED_SOURCE,
  KEEPS_HALF,
  same,
  typed,
  type Compute,
  type Operation,
  type Traits,
} from './operation.js';

const [vop1, vop2, vop3] = [placesIn('vop1'), placesIn('vop2'), placesIn('vop3')];
const [vop3p, vopd] = [placesIn('vop3p'), placesIn('vopd')];
const dual = (opcode: number): Place[] => vopd({ gfx11: opcode });

/** In VOP2 until GFX9, and then in VOP3 alone. */
const moved = (early: number, late: ByGeneration): Place[] => [...vop2({ gfx8: early, gfx10: null }), ...vop3(late)];

const unary = typed('u32', 'u32');
const [u16, i16] = [typed('u16', 'u16', 'u16'), typed('i16', 'i16', 'i16')];
const [u32, i32] = [typed('u32', 'u32', 'u32'), typed('i32', 'i32', 'i32')];
const ternary = {
  u16: typed('u16', 'u16', 'u16', 'u16'),
  i16: typed('i16', 'i16', 'i16', 'i16'),
  u32: typed('u32', 'u32', 'u32', 'u32'),
  i32: typed('i32', 'i32', 'i32', 'i32'),
};

const CARRIES: Traits = { flagOut: 'operand' };
const CHAINS: Traits = { flagIn: 'operand', flagOut: 'operand' };

const add: Compute = (a, b) => a + b;
const subtract: Compute = (a, b) => a - b;
export const multiply = (a: number, b: number): number => a * b;
const mad: Compute = (a, b, c) => a * b + c;
const min: Compute = (a, b) => Math.min(a, b);
const max: Compute = (a, b) => Math.max(a, b);
const select: Compute = (a, b, _c, lane) => (lane.flag ? b : a);
const shiftLeft16: Compute = (a, b) => b << (a & 15);
const shiftRight16: Compute = (a, b) => b >> (a & 15);
const unsigned24 = (a: number, b: number): number => (a & 0xffffff) * (b & 0xffffff);
const signed24 = (a: number, b: number): number => ((a << 8) >> 8) * ((b << 8) >> 8);
const funnel = (high: number, low: number, shift: number): number =>
  shift === 0 ? low : (low >>> shift) | (high << (32 - shift));
const lanesBelow = (count: number): number => (count >= 32 ? -1 : (1 << Math.max(count, 0)) - 1);

function permute(high: number, low: number, selectors: number): number {
  const byteAt = (index: number): number => ((index < 4 ? low : high) >>> (8 * index)) & 0xff;
  let word = 0;
  for (let shift = 0; shift < 32; shift += 8) {
    const selector = (selectors >>> shift) & 0xff;
    const isOnes = selector < 12 ? byteAt(2 * selector - 15) >= 0x80 : selector > 12;
    word |= (selector < 8 ? byteAt(selector) : isOnes ? 0xff : 0) << shift;
  }
  return word;
}

const part = (word: number, shift: number, width: number, isSigned: boolean): number =>
  isSigned ? (word << (32 - width - shift)) >> (32 - width) : (word << (32 - width - shift)) >>> (32 - width);

/** Adds `term` of each pair of `width`-bit parts to the third source. */
export function sumOfParts(width: number, term: (a: number, b: number) => number, aSigned = false, bSigned = aSigned) {
  return (a: number, b: number, sum: number): number => {
    for (let at = 0; at < 32; at += width) sum += term(part(a, at, width, aSigned), part(b, at, width, bSigned));
    return sum;
  };
}

const distance = (a: number, b: number): number => Math.abs(a - b);

function wideMad(a: number, b: number, c: bigint, lane: Lane): bigint {
  const sum = BigInt(a) * BigInt(b) + c;
  lane.flag = Number((sum >> 64n) & 1n);
  return sum;
}

/** Each has its places for signed 16 and 32 bits; the unsigned form is next. */
const THREE_WAY: readonly (readonly [string, Compute, Place[], Place[]])[] = [
  [
    'min3',
    (a, b, c) => Math.min(a, b, c),
    vop3({ gfx9: 501, gfx10: 850, gfx11: 586 }),
    vop3({ gfx8: 465, gfx10: 338, gfx11: 538 }),
  ],
  [
    'max3',
    (a, b, c) => Math.max(a, b, c),
    vop3({ gfx9: 504, gfx10: 853, gfx11: 589 }),
    vop3({ gfx8: 468, gfx10: 341, gfx11: 541 }),
  ],
  [
    'med3',
    (a, b, c) => clamp(c, Math.min(a, b), Math.max(a, b)),
    vop3({ gfx9: 507, gfx10: 856, gfx11: 592 }),
    vop3({ gfx8: 471, gfx10: 344, gfx11: 544 }),
  ],
];
const maxThenMin: Compute = (a, b, c) => Math.min(Math.max(a, b), c);
const minThenMax: Compute = (a, b, c) => Math.max(Math.min(a, b), c);

// prettier-ignore
export const integerOperations = (): Operation[] => [
  unary('v_mov_b32', [...vop1(1), ...dual(8)], same),
  typed('u64', 'u64')('v_mov_b64', vop1({ gfx942: 56 }), same),
  unary('v_pk_mov_b32', vop3p({ gfx90a: 51 }), same, { packsWords: true }),
  typed('u64', 'u64', 'u32', 'u64')('v_lshl_add_u64', vop3({ gfx942: 520 }), (a, b, c) => (a << BigInt(b & 7)) + c),
  ternary.u16('v_bitop3_b16', vop3({ gfx950: 563 }), same, { isBitwiseTable: true, ...KEEPS_HALF }),
  ternary.u32('v_bitop3_b32', vop3({ gfx950: 564 }), same, { isBitwiseTable: true }),
  typed('u16', 'i32', 'i32', 'u32')('v_ashr_pk_i8_i32', vop3({ gfx950: 613 }), (a, b, c) => (clamp(a >> c, -128, 127) & 0xff) | (clamp(b >> c, -128, 127) << 8)),
  typed('u16', 'i32', 'i32', 'u32')('v_ashr_pk_u8_i32', vop3({ gfx950: 614 }), (a, b, c) => clamp(a >> c, 0, 255) | (clamp(b >> c, 0, 255) << 8)),
  typed('u16', 'u16')('v_mov_b16', vop1({ gfx11: 28 }), same),
  unary('v_movreld_b32', vop1({ gfx8: 54, gfx9: null, gfx10: 66 }), same, { indexed: INDEXED_RESULT }),
  unary('v_movrels_b32', vop1({ gfx8: 55, gfx9: null, gfx10: 67 }), same, { indexed: INDEXED_SOURCE }),
  unary('v_movrelsd_b32', vop1({ gfx8: 56, gfx9: null, gfx10: 68 }), same, { indexed: INDEXED_SOURCE | INDEXED_RESULT }),
  u32('v_cndmask_b32', [...vop2({ gfx8: 0, gfx10: 1 }), ...dual(9)], select, { flagIn: 'operand' }),
  u16('v_cndmask_b16', vop3({ gfx11: 605 }), select, { flagIn: 'operand' }),

  u32('v_add_co_u32', moved(25, { gfx10: 783, gfx11: 768 }), (a, b, _c, lane) => carrying(a + b, lane), CARRIES),
  u32('v_sub_co_u32', moved(26, { gfx10: 784, gfx11: 769 }), (a, b, _c, lane) => carrying(a - b, lane), CARRIES),
  u32('v_subrev_co_u32', moved(27, { gfx10: 793, gfx11: 770 }), (a, b, _c, lane) => carrying(b - a, lane), CARRIES),
  u32('v_addc_co_u32', vop2({ gfx8: 28, gfx10: 40, gfx11: 32 }), (a, b, _c, lane) => carrying(a + b + lane.flag, lane), CHAINS),
  u32('v_subb_co_u32', vop2({ gfx8: 29, gfx10: 41, gfx11: 33 }), (a, b, _c, lane) => carrying(a - b - lane.flag, lane), CHAINS),
  u32('v_subbrev_co_u32', vop2({ gfx8: 30, gfx10: 42, gfx11: 34 }), (a, b, _c, lane) => carrying(b - a - lane.flag, lane), CHAINS),
  u32('v_add_u32', [...vop2({ gfx9: 52, gfx10: 37 }), ...dual(16)], add),
  u32('v_sub_u32', vop2({ gfx9: 53, gfx10: 38 }), subtract),
  u32('v_subrev_u32', vop2({ gfx9: 54, gfx10: 39 }), (a, b) => b - a),
  i32('v_add_i32', vop3({ gfx9: 668, gfx10: 895, gfx11: 806 }), add),
  i32('v_sub_i32', vop3({ gfx9: 669, gfx10: 886, gfx11: 805 }), subtract),
  ternary.u32('v_add3_u32', vop3({ gfx9: 511, gfx10: 877, gfx11: 597 }), (a, b, c) => a + b + c),
  ternary.u32('v_xad_u32', vop3({ gfx9: 499, gfx10: 837, gfx11: 581 }), (a, b, c) => (a ^ b) + c),
  ternary.u32('v_lshl_add_u32', vop3({ gfx9: 509, gfx10: 838, gfx11: 582 }), (a, b, c) => (a << b) + c),
  ternary.u32('v_add_lshl_u32', vop3({ gfx9: 510, gfx10: 839, gfx11: 583 }), (a, b, c) => (a + b) << c),

  u32('v_mul_lo_u32', vop3({ gfx8: 645, gfx10: 361, gfx11: 812 }), Math.imul),
  u32('v_mul_hi_u32', vop3({ gfx8: 646, gfx10: 362, gfx11: 813 }), multiplyHigh),
  i32('v_mul_hi_i32', vop3({ gfx8: 647, gfx10: 364, gfx11: 814 }), multiplyHigh),
  i32('v_mul_i32_i24', vop2({ gfx8: 6, gfx10: 9 }), signed24),
  i32('v_mul_hi_i32_i24', vop2({ gfx8: 7, gfx10: 10 }), (a, b) => Math.floor(signed24(a, b) / 2 ** 32)),
  u32('v_mul_u32_u24', vop2({ gfx8: 8, gfx10: 11 }), unsigned24),
  u32('v_mul_hi_u32_u24', vop2({ gfx8: 9, gfx10: 12 }), (a, b) => Math.floor(unsigned24(a, b) / 2 ** 32)),
  ternary.i32('v_mad_i32_i24', vop3({ gfx8: 450, gfx10: 322, gfx11: 522 }), (a, b, c) => signed24(a, b) + c),
  ternary.u32('v_mad_u32_u24', vop3({ gfx8: 451, gfx10: 323, gfx11: 523 }), (a, b, c) => unsigned24(a, b) + c),
  typed('u32', 'u16', 'u16', 'u32')('v_mad_u32_u16', vop3({ gfx9: 497, gfx10: 883, gfx11: 601 }), mad),
  typed('i32', 'i16', 'i16', 'i32')('v_mad_i32_i16', vop3({ gfx9: 498, gfx10: 885, gfx11: 602 }), mad),
  typed('u64', 'u32', 'u32', 'u64')('v_mad_u64_u32', vop3({ gfx8: 488, gfx10: 374, gfx11: 766 }), wideMad, CARRIES),
  typed('i64', 'i32', 'i32', 'i64')('v_mad_i64_i32', vop3({ gfx8: 489, gfx10: 375, gfx11: 767 }), wideMad, CARRIES),

  i32('v_min_i32', vop2({ gfx8: 12, gfx10: 17 }), min),
  i32('v_max_i32', vop2({ gfx8: 13, gfx10: 18 }), max),
  u32('v_min_u32', vop2({ gfx8: 14, gfx10: 19 }), min),
  u32('v_max_u32', vop2({ gfx8: 15, gfx10: 20 }), max),
  ...THREE_WAY.flatMap(([name, compute, narrow, wide]) => [
    ternary.i16(`v_${name}_i16`, narrow, compute, KEEPS_HALF),
    ternary.u16(`v_${name}_u16`, offsetBy(narrow, 1), compute, KEEPS_HALF),
    ternary.i32(`v_${name}_i32`, wide, compute),
    ternary.u32(`v_${name}_u32`, offsetBy(wide, 1), compute),
  ]),
  ternary.u32('v_maxmin_u32', vop3({ gfx11: 610 }), maxThenMin),
  ternary.u32('v_minmax_u32', vop3({ gfx11: 611 }), minThenMax),
  ternary.i32('v_maxmin_i32', vop3({ gfx11: 612 }), maxThenMin),
  ternary.i32('v_minmax_i32', vop3({ gfx11: 613 }), minThenMax),

  u32('v_lshrrev_b32', vop2({ gfx8: 16, gfx10: 22, gfx11: 25 }), (a, b) => b >>> a),
  i32('v_ashrrev_i32', vop2({ gfx8: 17, gfx10: 24, gfx11: 26 }), (a, b) => b >> a),
  u32('v_lshlrev_b32', [...vop2({ gfx8: 18, gfx10: 26, gfx11: 24 }), ...dual(17)], (a, b) => b << a),
  typed('u64', 'u32', 'u64')('v_lshlrev_b64', [...vop3({ gfx8: 655, gfx10: 767, gfx11: 828, gfx12: null }), ...vop2({ gfx12: 31 })], (a, b) => b << BigInt(a & 63)),
  typed('u64', 'u32', 'u64')('v_lshrrev_b64', vop3({ gfx8: 656, gfx10: 768, gfx11: 829 }), (a, b) => b >> BigInt(a & 63)),
  typed('i64', 'u32', 'i64')('v_ashrrev_i64', vop3({ gfx8: 657, gfx10: 769, gfx11: 830 }), (a, b) => b >> BigInt(a & 63)),
  u32('v_and_b32', [...vop2({ gfx8: 19, gfx10: 27 }), ...dual(18)], (a, b) => a & b),
  u32('v_or_b32', vop2({ gfx8: 20, gfx10: 28 }), (a, b) => a | b),
  u32('v_xor_b32', vop2({ gfx8: 21, gfx10: 29 }), (a, b) => a ^ b),
  u32('v_xnor_b32', vop2({ gfx90a: 61, gfx10: 30 }), (a, b) => ~(a ^ b)),
  unary('v_not_b32', vop1({ gfx8: 43, gfx10: 55 }), (a) => ~a),
  ternary.u32('v_lshl_or_b32', vop3({ gfx9: 512, gfx10: 879, gfx11: 598 }), (a, b, c) => (a << b) | c),
  ternary.u32('v_and_or_b32', vop3({ gfx9: 513, gfx10: 881, gfx11: 599 }), (a, b, c) => (a & b) | c),
  ternary.u32('v_or3_b32', vop3({ gfx9: 514, gfx10: 882, gfx11: 600 }), (a, b, c) => a | b | c),
  ternary.u32('v_xor3_b32', vop3({ gfx10: 376, gfx11: 576 }), (a, b, c) => a ^ b ^ c),
  ternary.u32('v_bfe_u32', vop3({ gfx8: 456, gfx10: 328, gfx11: 528 }), (a, b, c) => (a >>> b) & ((1 << c) - 1)),
  ternary.i32('v_bfe_i32', vop3({ gfx8: 457, gfx10: 329, gfx11: 529 }), (a, b, c) => (c & 31 ? part(a >> b, 0, c & 31, true) : 0)),
  ternary.u32('v_bfi_b32', vop3({ gfx8: 458, gfx10: 330, gfx11: 530 }), (a, b, c) => (a & b) | (~a & c)),
  u32('v_bfm_b32', vop3({ gfx8: 659, gfx10: 867, gfx11: 797 }), (a, b) => ((1 << a) - 1) << b),
  ternary.u32('v_alignbit_b32', vop3({ gfx8: 462, gfx10: 334, gfx11: 534 }), (a, b, c) => funnel(a, b, c & 31)),
  ternary.u32('v_alignbyte_b32', vop3({ gfx8: 463, gfx10: 335, gfx11: 535 }), (a, b, c) => funnel(a, b, 8 * (c & 3))),
  ternary.u32('v_perm_b32', vop3({ gfx8: 493, gfx10: 836, gfx11: 580 }), permute),
  unary('v_bfrev_b32', vop1({ gfx8: 44, gfx10: 56 }), reverseBits),
  unary('v_ffbh_u32', vop1({ gfx8: 45, gfx10: 57 }), leadingZeros),
  unary('v_ffbl_b32', vop1({ gfx8: 46, gfx10: 58 }), trailingZeros),
  unary('v_ffbh_i32', vop1({ gfx8: 47, gfx10: 59 }), leadingSigns),
  u32('v_bcnt_u32_b32', vop3({ gfx8: 651, gfx10: 868, gfx11: 798 }), (a, b) => countOnes(a) + b),
  u32('v_mbcnt_lo_u32_b32', vop3({ gfx8: 652, gfx10: 869, gfx11: 799 }), (a, b, _c, lane) => countOnes(a & lanesBelow(lane.index)) + b),
  u32('v_mbcnt_hi_u32_b32', vop3({ gfx8: 653, gfx10: 870, gfx11: 800 }), (a, b, _c, lane) => countOnes(a & lanesBelow(lane.index - 32)) + b),

  u16('v_add_u16', moved(38, { gfx10: 771 }), add),
  u16('v_sub_u16', moved(39, { gfx10: 772 }), subtract),
  u16('v_subrev_u16', vop2({ gfx8: 40, gfx10: null }), (a, b) => b - a),
  i16('v_add_i16', vop3({ gfx9: 670, gfx10: 781 }), add, KEEPS_HALF),
  i16('v_sub_i16', vop3({ gfx9: 671, gfx10: 782 }), subtract, KEEPS_HALF),
  u16('v_mul_lo_u16', moved(41, { gfx10: 773 }), multiply),
  u16('v_lshlrev_b16', moved(42, { gfx10: 788, gfx11: 824 }), shiftLeft16),
  u16('v_lshrrev_b16', moved(43, { gfx10: 775, gfx11: 825 }), shiftRight16),
  i16('v_ashrrev_i16', moved(44, { gfx10: 776, gfx11: 826 }), shiftRight16),
  u16('v_max_u16', moved(47, { gfx10: 777 }), max),
  i16('v_max_i16', moved(48, { gfx10: 778 }), max),
  u16('v_min_u16', moved(49, { gfx10: 779 }), min),
  i16('v_min_i16', moved(50, { gfx10: 780 }), min),
  ternary.u16('v_mad_u16', vop3({ gfx8: 491, gfx9: 516, gfx10: 832, gfx11: 577 }), mad, KEEPS_HALF),
  ternary.i16('v_mad_i16', vop3({ gfx8: 492, gfx9: 517, gfx10: 862, gfx11: 595 }), mad, KEEPS_HALF),
  ternary.u16('v_mad_legacy_u16', vop3({ gfx9: 491, gfx10: null }), mad),
  ternary.i16('v_mad_legacy_i16', vop3({ gfx9: 492, gfx10: null }), mad),
  u16('v_and_b16', vop3({ gfx11: 866 }), (a, b) => a & b),
  u16('v_or_b16', vop3({ gfx11: 867 }), (a, b) => a | b),
  u16('v_xor_b16', vop3({ gfx11: 868 }), (a, b) => a ^ b),
  typed('u16', 'u16')('v_not_b16', vop1({ gfx11: 105 }), (a) => ~a),
  typed('i32', 'i16')('v_cvt_i32_i16', vop1({ gfx11: 106 }), same),
  typed('u32', 'u16')('v_cvt_u32_u16', vop1({ gfx11: 107 }), same),
  u32('v_cvt_pk_u16_u32', vop3({ gfx8: 663, gfx10: 874, gfx11: 803 }), (a, b) => Math.min(a, 0xffff) | (Math.min(b, 0xffff) << 16)),
  i32('v_cvt_pk_i16_i32', vop3({ gfx8: 664, gfx10: 875, gfx11: 804 }),
    (a, b) => (clamp(a, -0x8000, 0x7fff) & 0xffff) | (clamp(b, -0x8000, 0x7fff) << 16)),
  typed('u16', 'i32')('v_sat_pk_u8_i16', vop1({ gfx9: 79, gfx10: 98 }),
    (a) => clamp((a << 16) >> 16, 0, 255) | (clamp(a >> 16, 0, 255) << 8)),

  ternary.i16('v_pk_mad_i16', vop3p({ gfx9: 0 }), mad),
  u16('v_pk_mul_lo_u16', vop3p({ gfx9: 1 }), multiply),
  i16('v_pk_add_i16', vop3p({ gfx9: 2 }), add),
  i16('v_pk_sub_i16', vop3p({ gfx9: 3 }), subtract),
  u16('v_pk_lshlrev_b16', vop3p({ gfx9: 4 }), shiftLeft16),
  u16('v_pk_lshrrev_b16', vop3p({ gfx9: 5 }), shiftRight16),
  i16('v_pk_ashrrev_i16', vop3p({ gfx9: 6 }), shiftRight16),
  i16('v_pk_max_i16', vop3p({ gfx9: 7 }), max),
  i16('v_pk_min_i16', vop3p({ gfx9: 8 }), min),
  ternary.u16('v_pk_mad_u16', vop3p({ gfx9: 9 }), mad),
  u16('v_pk_add_u16', vop3p({ gfx9: 10 }), add),
  u16('v_pk_sub_u16', vop3p({ gfx9: 11 }), subtract),
  u16('v_pk_max_u16', vop3p({ gfx9: 12 }), max),
  u16('v_pk_min_u16', vop3p({ gfx9: 13 }), min),

  ternary.u32('v_sad_u8', vop3({ gfx8: 473, gfx10: 346, gfx11: 546 }), sumOfParts(8, distance)),
  ternary.u32('v_sad_u16', vop3({ gfx8: 475, gfx10: 348, gfx11: 548 }), sumOfParts(16, distance)),
  ternary.u32('v_sad_u32', vop3({ gfx8: 476, gfx10: 349, gfx11: 549 }), sumOfParts(32, distance)),
  ternary.i32('v_dot2_i32_i16', vop3p({ gfx90a: 38, gfx10: 20, gfx11: null }), sumOfParts(16, multiply, true)),
  ternary.u32('v_dot2_u32_u16', vop3p({ gfx90a: 39, gfx10: 21, gfx11: null }), sumOfParts(16, multiply)),
  ternary.i32('v_dot4_i32_i8', vop3p({ gfx90a: 40, gfx10: 22, gfx11: null }), sumOfParts(8, multiply, true)),
  ternary.i32('v_dot2c_i32_i16', vop2({ gfx90a: 56 }), sumOfParts(16, multiply, true), ACCUMULATES),
  ternary.i32('v_dot8c_i32_i4', vop2({ gfx90a: 58 }), sumOfParts(4, multiply, true), ACCUMULATES),
  ternary.i32('v_dot4c_i32_i8', vop2({ gfx90a: 57, gfx10: 13, gfx11: null }), sumOfParts(8, multiply, true), ACCUMULATES),
  ternary.u32('v_dot4_u32_u8', vop3p({ gfx90a: 41, gfx10: 23 }), sumOfParts(8, multiply)),
  ternary.i32('v_dot8_i32_i4', vop3p({ gfx90a: 42, gfx10: 24, gfx11: null }), sumOfParts(4, multiply, true)),
  ternary.u32('v_dot8_u32_u4', vop3p({ gfx90a: 43, gfx10: 25 }), sumOfParts(4, multiply)),
];
