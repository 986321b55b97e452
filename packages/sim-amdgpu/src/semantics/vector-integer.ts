// Vector integer arithmetic, moves and selects. In these rows the flag is the lane's carry or condition.
import { _, offsetBy, placesIn, type Place } from '../decode/table.js';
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
const dual = (opcode: number): Place[] => vopd(_, _, _, opcode);

/** In VOP2 until GFX9, and then in VOP3 alone. */
const moved = (early: number, ...late: number[]): Place[] => [...vop2(early, early, _), ...vop3(_, _, ...late)];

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
  ['min3', (a, b, c) => Math.min(a, b, c), vop3(_, 501, 850, 586), vop3(465, 465, 338, 538)],
  ['max3', (a, b, c) => Math.max(a, b, c), vop3(_, 504, 853, 589), vop3(468, 468, 341, 541)],
  ['med3', (a, b, c) => clamp(c, Math.min(a, b), Math.max(a, b)), vop3(_, 507, 856, 592), vop3(471, 471, 344, 544)],
];
const maxThenMin: Compute = (a, b, c) => Math.min(Math.max(a, b), c);
const minThenMax: Compute = (a, b, c) => Math.max(Math.min(a, b), c);

// prettier-ignore
export const integerOperations = (): Operation[] => [
  unary('v_mov_b32', [...vop1(1), ...dual(8)], same),
  typed('u16', 'u16')('v_mov_b16', vop1(_, _, _, 28), same),
  unary('v_movreld_b32', vop1(54, _, 66), same, { indexed: INDEXED_RESULT }),
  unary('v_movrels_b32', vop1(55, _, 67), same, { indexed: INDEXED_SOURCE }),
  unary('v_movrelsd_b32', vop1(56, _, 68), same, { indexed: INDEXED_SOURCE | INDEXED_RESULT }),
  u32('v_cndmask_b32', [...vop2(0, 0, 1), ...dual(9)], select, { flagIn: 'operand' }),
  u16('v_cndmask_b16', vop3(_, _, _, 605), select, { flagIn: 'operand' }),

  u32('v_add_co_u32', moved(25, 783, 768), (a, b, _c, lane) => carrying(a + b, lane), CARRIES),
  u32('v_sub_co_u32', moved(26, 784, 769), (a, b, _c, lane) => carrying(a - b, lane), CARRIES),
  u32('v_subrev_co_u32', moved(27, 793, 770), (a, b, _c, lane) => carrying(b - a, lane), CARRIES),
  u32('v_addc_co_u32', vop2(28, 28, 40, 32), (a, b, _c, lane) => carrying(a + b + lane.flag, lane), CHAINS),
  u32('v_subb_co_u32', vop2(29, 29, 41, 33), (a, b, _c, lane) => carrying(a - b - lane.flag, lane), CHAINS),
  u32('v_subbrev_co_u32', vop2(30, 30, 42, 34), (a, b, _c, lane) => carrying(b - a - lane.flag, lane), CHAINS),
  u32('v_add_u32', [...vop2(_, 52, 37), ...dual(16)], add),
  u32('v_sub_u32', vop2(_, 53, 38), subtract),
  u32('v_subrev_u32', vop2(_, 54, 39), (a, b) => b - a),
  i32('v_add_i32', vop3(_, 668, 895, 806), add),
  i32('v_sub_i32', vop3(_, 669, 886, 805), subtract),
  ternary.u32('v_add3_u32', vop3(_, 511, 877, 597), (a, b, c) => a + b + c),
  ternary.u32('v_xad_u32', vop3(_, 499, 837, 581), (a, b, c) => (a ^ b) + c),
  ternary.u32('v_lshl_add_u32', vop3(_, 509, 838, 582), (a, b, c) => (a << b) + c),
  ternary.u32('v_add_lshl_u32', vop3(_, 510, 839, 583), (a, b, c) => (a + b) << c),

  u32('v_mul_lo_u32', vop3(645, 645, 361, 812), Math.imul),
  u32('v_mul_hi_u32', vop3(646, 646, 362, 813), multiplyHigh),
  i32('v_mul_hi_i32', vop3(647, 647, 364, 814), multiplyHigh),
  i32('v_mul_i32_i24', vop2(6, 6, 9), signed24),
  i32('v_mul_hi_i32_i24', vop2(7, 7, 10), (a, b) => Math.floor(signed24(a, b) / 2 ** 32)),
  u32('v_mul_u32_u24', vop2(8, 8, 11), unsigned24),
  u32('v_mul_hi_u32_u24', vop2(9, 9, 12), (a, b) => Math.floor(unsigned24(a, b) / 2 ** 32)),
  ternary.i32('v_mad_i32_i24', vop3(450, 450, 322, 522), (a, b, c) => signed24(a, b) + c),
  ternary.u32('v_mad_u32_u24', vop3(451, 451, 323, 523), (a, b, c) => unsigned24(a, b) + c),
  typed('u32', 'u16', 'u16', 'u32')('v_mad_u32_u16', vop3(_, 497, 883, 601), mad),
  typed('i32', 'i16', 'i16', 'i32')('v_mad_i32_i16', vop3(_, 498, 885, 602), mad),
  typed('u64', 'u32', 'u32', 'u64')('v_mad_u64_u32', vop3(488, 488, 374, 766), wideMad, CARRIES),
  typed('i64', 'i32', 'i32', 'i64')('v_mad_i64_i32', vop3(489, 489, 375, 767), wideMad, CARRIES),

  i32('v_min_i32', vop2(12, 12, 17), min),
  i32('v_max_i32', vop2(13, 13, 18), max),
  u32('v_min_u32', vop2(14, 14, 19), min),
  u32('v_max_u32', vop2(15, 15, 20), max),
  ...THREE_WAY.flatMap(([name, compute, narrow, wide]) => [
    ternary.i16(`v_${name}_i16`, narrow, compute, KEEPS_HALF),
    ternary.u16(`v_${name}_u16`, offsetBy(narrow, 1), compute, KEEPS_HALF),
    ternary.i32(`v_${name}_i32`, wide, compute),
    ternary.u32(`v_${name}_u32`, offsetBy(wide, 1), compute),
  ]),
  ternary.u32('v_maxmin_u32', vop3(_, _, _, 610), maxThenMin),
  ternary.u32('v_minmax_u32', vop3(_, _, _, 611), minThenMax),
  ternary.i32('v_maxmin_i32', vop3(_, _, _, 612), maxThenMin),
  ternary.i32('v_minmax_i32', vop3(_, _, _, 613), minThenMax),

  u32('v_lshrrev_b32', vop2(16, 16, 22, 25), (a, b) => b >>> a),
  i32('v_ashrrev_i32', vop2(17, 17, 24, 26), (a, b) => b >> a),
  u32('v_lshlrev_b32', [...vop2(18, 18, 26, 24), ...dual(17)], (a, b) => b << a),
  typed('u64', 'u32', 'u64')('v_lshlrev_b64', vop3(655, 655, 767, 828), (a, b) => b << BigInt(a & 63)),
  typed('u64', 'u32', 'u64')('v_lshrrev_b64', vop3(656, 656, 768, 829), (a, b) => b >> BigInt(a & 63)),
  typed('i64', 'u32', 'i64')('v_ashrrev_i64', vop3(657, 657, 769, 830), (a, b) => b >> BigInt(a & 63)),
  u32('v_and_b32', [...vop2(19, 19, 27), ...dual(18)], (a, b) => a & b),
  u32('v_or_b32', vop2(20, 20, 28), (a, b) => a | b),
  u32('v_xor_b32', vop2(21, 21, 29), (a, b) => a ^ b),
  u32('v_xnor_b32', vop2(_, _, 30), (a, b) => ~(a ^ b)),
  unary('v_not_b32', vop1(43, 43, 55), (a) => ~a),
  ternary.u32('v_lshl_or_b32', vop3(_, 512, 879, 598), (a, b, c) => (a << b) | c),
  ternary.u32('v_and_or_b32', vop3(_, 513, 881, 599), (a, b, c) => (a & b) | c),
  ternary.u32('v_or3_b32', vop3(_, 514, 882, 600), (a, b, c) => a | b | c),
  ternary.u32('v_xor3_b32', vop3(_, _, 376, 576), (a, b, c) => a ^ b ^ c),
  ternary.u32('v_bfe_u32', vop3(456, 456, 328, 528), (a, b, c) => (a >>> b) & ((1 << c) - 1)),
  ternary.i32('v_bfe_i32', vop3(457, 457, 329, 529), (a, b, c) => (c & 31 ? part(a >> b, 0, c & 31, true) : 0)),
  ternary.u32('v_bfi_b32', vop3(458, 458, 330, 530), (a, b, c) => (a & b) | (~a & c)),
  u32('v_bfm_b32', vop3(659, 659, 867, 797), (a, b) => ((1 << a) - 1) << b),
  ternary.u32('v_alignbit_b32', vop3(462, 462, 334, 534), (a, b, c) => funnel(a, b, c & 31)),
  ternary.u32('v_alignbyte_b32', vop3(463, 463, 335, 535), (a, b, c) => funnel(a, b, 8 * (c & 3))),
  ternary.u32('v_perm_b32', vop3(493, 493, 836, 580), permute),
  unary('v_bfrev_b32', vop1(44, 44, 56), reverseBits),
  unary('v_ffbh_u32', vop1(45, 45, 57), leadingZeros),
  unary('v_ffbl_b32', vop1(46, 46, 58), trailingZeros),
  unary('v_ffbh_i32', vop1(47, 47, 59), leadingSigns),
  u32('v_bcnt_u32_b32', vop3(651, 651, 868, 798), (a, b) => countOnes(a) + b),
  u32('v_mbcnt_lo_u32_b32', vop3(652, 652, 869, 799), (a, b, _c, lane) => countOnes(a & lanesBelow(lane.index)) + b),
  u32('v_mbcnt_hi_u32_b32', vop3(653, 653, 870, 800), (a, b, _c, lane) => countOnes(a & lanesBelow(lane.index - 32)) + b),

  u16('v_add_u16', moved(38, 771), add),
  u16('v_sub_u16', moved(39, 772), subtract),
  u16('v_subrev_u16', vop2(40, 40, _), (a, b) => b - a),
  i16('v_add_i16', vop3(_, 670, 781), add, KEEPS_HALF),
  i16('v_sub_i16', vop3(_, 671, 782), subtract, KEEPS_HALF),
  u16('v_mul_lo_u16', moved(41, 773), multiply),
  u16('v_lshlrev_b16', moved(42, 788, 824), shiftLeft16),
  u16('v_lshrrev_b16', moved(43, 775, 825), shiftRight16),
  i16('v_ashrrev_i16', moved(44, 776, 826), shiftRight16),
  u16('v_max_u16', moved(47, 777), max),
  i16('v_max_i16', moved(48, 778), max),
  u16('v_min_u16', moved(49, 779), min),
  i16('v_min_i16', moved(50, 780), min),
  ternary.u16('v_mad_u16', vop3(491, 516, 832, 577), mad, KEEPS_HALF),
  ternary.i16('v_mad_i16', vop3(492, 517, 862, 595), mad, KEEPS_HALF),
  ternary.u16('v_mad_legacy_u16', vop3(_, 491, _), mad),
  ternary.i16('v_mad_legacy_i16', vop3(_, 492, _), mad),
  u16('v_and_b16', vop3(_, _, _, 866), (a, b) => a & b),
  u16('v_or_b16', vop3(_, _, _, 867), (a, b) => a | b),
  u16('v_xor_b16', vop3(_, _, _, 868), (a, b) => a ^ b),
  typed('u16', 'u16')('v_not_b16', vop1(_, _, _, 105), (a) => ~a),
  typed('i32', 'i16')('v_cvt_i32_i16', vop1(_, _, _, 106), same),
  typed('u32', 'u16')('v_cvt_u32_u16', vop1(_, _, _, 107), same),
  u32('v_cvt_pk_u16_u32', vop3(663, 663, 874, 803), (a, b) => Math.min(a, 0xffff) | (Math.min(b, 0xffff) << 16)),
  i32('v_cvt_pk_i16_i32', vop3(664, 664, 875, 804),
    (a, b) => (clamp(a, -0x8000, 0x7fff) & 0xffff) | (clamp(b, -0x8000, 0x7fff) << 16)),
  typed('u16', 'i32')('v_sat_pk_u8_i16', vop1(_, 79, 98),
    (a) => clamp((a << 16) >> 16, 0, 255) | (clamp(a >> 16, 0, 255) << 8)),

  ternary.i16('v_pk_mad_i16', vop3p(_, 0), mad),
  u16('v_pk_mul_lo_u16', vop3p(_, 1), multiply),
  i16('v_pk_add_i16', vop3p(_, 2), add),
  i16('v_pk_sub_i16', vop3p(_, 3), subtract),
  u16('v_pk_lshlrev_b16', vop3p(_, 4), shiftLeft16),
  u16('v_pk_lshrrev_b16', vop3p(_, 5), shiftRight16),
  i16('v_pk_ashrrev_i16', vop3p(_, 6), shiftRight16),
  i16('v_pk_max_i16', vop3p(_, 7), max),
  i16('v_pk_min_i16', vop3p(_, 8), min),
  ternary.u16('v_pk_mad_u16', vop3p(_, 9), mad),
  u16('v_pk_add_u16', vop3p(_, 10), add),
  u16('v_pk_sub_u16', vop3p(_, 11), subtract),
  u16('v_pk_max_u16', vop3p(_, 12), max),
  u16('v_pk_min_u16', vop3p(_, 13), min),

  ternary.u32('v_sad_u8', vop3(473, 473, 346, 546), sumOfParts(8, distance)),
  ternary.u32('v_sad_u16', vop3(475, 475, 348, 548), sumOfParts(16, distance)),
  ternary.u32('v_sad_u32', vop3(476, 476, 349, 549), sumOfParts(32, distance)),
  ternary.i32('v_dot2_i32_i16', vop3p(_, _, 20, _), sumOfParts(16, multiply, true)),
  ternary.u32('v_dot2_u32_u16', vop3p(_, _, 21, _), sumOfParts(16, multiply)),
  ternary.i32('v_dot4_i32_i8', vop3p(_, _, 22, _), sumOfParts(8, multiply, true)),
  ternary.i32('v_dot4c_i32_i8', vop2(_, _, 13, _), sumOfParts(8, multiply, true), ACCUMULATES),
  ternary.u32('v_dot4_u32_u8', vop3p(_, _, 23), sumOfParts(8, multiply)),
  ternary.i32('v_dot8_i32_i4', vop3p(_, _, 24, _), sumOfParts(4, multiply, true)),
  ternary.u32('v_dot8_u32_u4', vop3p(_, _, 25), sumOfParts(4, multiply)),
];
