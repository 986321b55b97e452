// Scalar arithmetic. In these rows the flag is SCC.
import { offsetBy, placesIn, type Place } from '../decode/table.js';
import type { Lane, Value } from '../machine/operand.js';
import {
  countOnes,
  highWord,
  leadingSigns,
  leadingZeros,
  lowWord,
  multiplyHigh,
  reverseBits,
  trailingZeros,
} from '../numbers.js';
import {
  ACCUMULATES,
  carrying,
  INDEXED_RESULT,
  INDEXED_SOURCE,
  predicate,
  same,
  typed,
  type Operation,
} from './operation.js';

const [sop1, sop2, sopk, sopc] = [placesIn('sop1'), placesIn('sop2'), placesIn('sopk'), placesIn('sopc')];

const NONZERO = { flagOut: 'nonzero' } as const;
const SETS = { flagOut: 'operand' } as const;

const u32 = typed('u32', 'u32', 'u32');
const i32 = typed('i32', 'i32', 'i32');
const u64 = typed('u64', 'u64', 'u64');
const unary32 = typed('u32', 'u32');
const unary64 = typed('u64', 'u64');
const count64 = typed('i32', 'u64');
const shift64 = typed('u64', 'u64', 'u32');
const signedShift64 = typed('i64', 'i64', 'u32');

type Bitwise = (a: number, b: number) => number;

/** Each has its place in SOP2 for 32 bits (64 is next), and those of its saveexec forms for 32 and 64 bits. */
const BITWISE: readonly (readonly [string, Bitwise, Place[], Place[], Place[]])[] = [
  [
    'and',
    (a, b) => a & b,
    sop2({ gfx8: 12, gfx10: 14, gfx11: 22 }),
    sop1({ gfx10: 60, gfx11: 32 }),
    sop1({ gfx8: 32, gfx10: 36, gfx11: 33 }),
  ],
  [
    'or',
    (a, b) => a | b,
    sop2({ gfx8: 14, gfx10: 16, gfx11: 24 }),
    sop1({ gfx10: 61, gfx11: 34 }),
    sop1({ gfx8: 33, gfx10: 37, gfx11: 35 }),
  ],
  [
    'xor',
    (a, b) => a ^ b,
    sop2({ gfx8: 16, gfx10: 18, gfx11: 26 }),
    sop1({ gfx10: 62, gfx11: 36 }),
    sop1({ gfx8: 34, gfx10: 38, gfx11: 37 }),
  ],
  [
    'andn2',
    (a, b) => a & ~b,
    sop2({ gfx8: 18, gfx10: 20, gfx11: 34 }),
    sop1({ gfx10: 63, gfx11: 48 }),
    sop1({ gfx8: 35, gfx10: 39, gfx11: 49 }),
  ],
  [
    'orn2',
    (a, b) => a | ~b,
    sop2({ gfx8: 20, gfx10: 22, gfx11: 36 }),
    sop1({ gfx10: 64, gfx11: 50 }),
    sop1({ gfx8: 36, gfx10: 40, gfx11: 51 }),
  ],
  [
    'nand',
    (a, b) => ~(a & b),
    sop2({ gfx8: 22, gfx10: 24, gfx11: 28 }),
    sop1({ gfx10: 65, gfx11: 38 }),
    sop1({ gfx8: 37, gfx10: 41, gfx11: 39 }),
  ],
  [
    'nor',
    (a, b) => ~(a | b),
    sop2({ gfx8: 24, gfx10: 26, gfx11: 30 }),
    sop1({ gfx10: 66, gfx11: 40 }),
    sop1({ gfx8: 38, gfx10: 42, gfx11: 41 }),
  ],
  [
    'xnor',
    (a, b) => ~(a ^ b),
    sop2({ gfx8: 26, gfx10: 28, gfx11: 32 }),
    sop1({ gfx10: 67, gfx11: 42 }),
    sop1({ gfx8: 39, gfx10: 43 }),
  ],
  ['andn1', (a, b) => ~a & b, [], sop1({ gfx10: 68, gfx11: 44 }), sop1({ gfx9: 51, gfx10: 55, gfx11: 45 })],
  ['orn1', (a, b) => ~a | b, [], sop1({ gfx10: 69, gfx11: 46 }), sop1({ gfx9: 52, gfx10: 56, gfx11: 47 })],
];

const join = (low: number, high: number): bigint => (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0);

function bitwiseRows(): Operation[] {
  return BITWISE.flatMap(([name, apply, plain, saving32, saving64]) => {
    const wide = (a: bigint, b: bigint): bigint => join(apply(lowWord(a), lowWord(b)), apply(highWord(a), highWord(b)));
    return [
      u32(`s_${name}_b32`, plain, apply, NONZERO),
      u64(`s_${name}_b64`, offsetBy(plain, 1), wide, NONZERO),
      u32(`s_${name}_saveexec_b32`, saving32, apply, { flagOut: 'exec' }),
      u64(`s_${name}_saveexec_b64`, saving64, wide, { flagOut: 'exec' }),
    ];
  });
}

const RELATIONS: readonly (readonly [string, (a: Value, b: Value) => boolean])[] = [
  ['eq', (a, b) => a === b],
  ['lg', (a, b) => a !== b],
  ['gt', (a, b) => a > b],
  ['ge', (a, b) => a >= b],
  ['lt', (a, b) => a < b],
  ['le', (a, b) => a <= b],
];

function compareRows(): Operation[] {
  return RELATIONS.flatMap(([name, holds], i) => [
    predicate('i32', 'i32')(`s_cmp_${name}_i32`, sopc(i), holds),
    predicate('u32', 'u32')(`s_cmp_${name}_u32`, sopc(6 + i), holds),
    predicate('u64', 'u64')(`s_cmp_${name}_u64`, i < 2 ? offsetBy(sopc({ gfx8: 18, gfx11: 16 }), i) : [], holds),
    // SOPK's first source is its immediate.
    predicate('i16', 'i32')(`s_cmpk_${name}_i32`, offsetBy(sopk({ gfx8: 2, gfx10: 3, gfx12: null }), i), (k, a) =>
      holds(a, k),
    ),
    predicate('u16', 'u32')(`s_cmpk_${name}_u32`, offsetBy(sopk({ gfx8: 8, gfx10: 9, gfx12: null }), i), (k, a) =>
      holds(a, k),
    ),
  ]);
}

function overflowing(sum: number, lane: Lane): number {
  lane.flag = Number(sum !== (sum | 0));
  return sum;
}

function choose(takesFirst: boolean, a: number, b: number, lane: Lane): number {
  lane.flag = Number(takesFirst);
  return takesFirst ? a : b;
}

const signed = (width: number, value: bigint): bigint => BigInt.asIntN(width, value);
const unsigned = (width: number, value: bigint): bigint => BigInt.asUintN(width, value);

/** `place` has the offset in its low bits and the width from bit 16. */
const extract = (value: bigint, place: number, offsetMask: number, extend: typeof signed): bigint =>
  extend((place >>> 16) & 0x7f, value >> BigInt(place & offsetMask));

function search64(first: number, second: number): number {
  return first >= 0 ? first : second >= 0 ? 32 + second : -1;
}

const leadingZeros64 = (a: bigint): number => search64(leadingZeros(highWord(a)), leadingZeros(lowWord(a)));
const trailingZeros64 = (a: bigint): number => search64(trailingZeros(lowWord(a)), trailingZeros(highWord(a)));
const countOnes64 = (a: bigint): number => countOnes(lowWord(a)) + countOnes(highWord(a));
const wholeQuads = (a: number): number => ((a | (a >>> 1) | (a >>> 2) | (a >>> 3)) & 0x11111111) * 15;
const bit64 = (index: number): bigint => 1n << BigInt(index & 63);

// prettier-ignore
export const scalarOperations = (): Operation[] => [
  ...bitwiseRows(),
  ...compareRows(),
  u32('s_add_u32', sop2(0), (a, b, _c, lane) => carrying(a + b, lane), SETS),
  u32('s_sub_u32', sop2(1), (a, b, _c, lane) => carrying(a - b, lane), SETS),
  i32('s_add_i32', sop2(2), (a, b, _c, lane) => overflowing(a + b, lane), SETS),
  i32('s_sub_i32', sop2(3), (a, b, _c, lane) => overflowing(a - b, lane), SETS),
  u32('s_addc_u32', sop2(4), (a, b, _c, lane) => carrying(a + b + lane.flag, lane), SETS),
  u32('s_subb_u32', sop2(5), (a, b, _c, lane) => carrying(a - b - lane.flag, lane), SETS),
  ...[1, 2, 3, 4].map((n) =>
    u32(`s_lshl${n}_add_u32`, offsetBy(sop2({ gfx9: 45, gfx11: 13 }), n), (a, b, _c, lane) => carrying(a * (1 << n) + b, lane), SETS)),
  i32('s_min_i32', sop2({ gfx8: 6, gfx11: 18 }), (a, b, _c, lane) => choose(a < b, a, b, lane), SETS),
  u32('s_min_u32', sop2({ gfx8: 7, gfx11: 19 }), (a, b, _c, lane) => choose(a < b, a, b, lane), SETS),
  i32('s_max_i32', sop2({ gfx8: 8, gfx11: 20 }), (a, b, _c, lane) => choose(a > b, a, b, lane), SETS),
  u32('s_max_u32', sop2({ gfx8: 9, gfx11: 21 }), (a, b, _c, lane) => choose(a > b, a, b, lane), SETS),
  u64('s_add_nc_u64', sop2({ gfx12: 83 }), (a, b) => a + b),
  u64('s_sub_nc_u64', sop2({ gfx12: 84 }), (a, b) => a - b),
  u64('s_mul_u64', sop2({ gfx12: 85 }), (a, b) => a * b),
  i32('s_mul_i32', sop2({ gfx8: 36, gfx10: 38, gfx11: 44 }), Math.imul),
  u32('s_mul_hi_u32', sop2({ gfx9: 44, gfx10: 53, gfx11: 45 }), multiplyHigh),
  i32('s_mul_hi_i32', sop2({ gfx9: 45, gfx10: 54, gfx11: 46 }), multiplyHigh),
  i32('s_absdiff_i32', sop2({ gfx8: 42, gfx10: 44, gfx11: 6 }), (a, b) => Math.abs((a - b) | 0), NONZERO),
  typed('i32', 'i32')('s_abs_i32', sop1({ gfx8: 48, gfx10: 52, gfx11: 21 }), Math.abs, NONZERO),

  u32('s_lshl_b32', sop2({ gfx8: 28, gfx10: 30, gfx11: 8 }), (a, b) => a << b, NONZERO),
  u32('s_lshr_b32', sop2({ gfx8: 30, gfx10: 32, gfx11: 10 }), (a, b) => a >>> b, NONZERO),
  i32('s_ashr_i32', sop2({ gfx8: 32, gfx10: 34, gfx11: 12 }), (a, b) => a >> b, NONZERO),
  shift64('s_lshl_b64', sop2({ gfx8: 29, gfx10: 31, gfx11: 9 }), (a, b) => a << BigInt(b & 63), NONZERO),
  shift64('s_lshr_b64', sop2({ gfx8: 31, gfx10: 33, gfx11: 11 }), (a, b) => a >> BigInt(b & 63), NONZERO),
  signedShift64('s_ashr_i64', sop2({ gfx8: 33, gfx10: 35, gfx11: 13 }), (a, b) => a >> BigInt(b & 63), NONZERO),
  u32('s_bfm_b32', sop2({ gfx8: 34, gfx10: 36, gfx11: 42 }), (a, b) => ((1 << a) - 1) << b),
  typed('u64', 'u32', 'u32')('s_bfm_b64', sop2({ gfx8: 35, gfx10: 37, gfx11: 43 }), (a, b) => (bit64(a) - 1n) * bit64(b)),
  u32('s_bfe_u32', sop2({ gfx8: 37, gfx10: 39, gfx11: 38 }), (a, b) => lowWord(extract(BigInt(a), b, 31, unsigned)), NONZERO),
  i32('s_bfe_i32', sop2({ gfx8: 38, gfx10: 40, gfx11: 39 }), (a, b) => lowWord(extract(BigInt(a), b, 31, signed)), NONZERO),
  shift64('s_bfe_u64', sop2({ gfx8: 39, gfx10: 41, gfx11: 40 }), (a, b) => extract(a, b, 63, unsigned), NONZERO),
  signedShift64('s_bfe_i64', sop2({ gfx8: 40, gfx10: 42, gfx11: 41 }), (a, b) => extract(a, b, 63, signed), NONZERO),
  u32('s_pack_ll_b32_b16', sop2({ gfx9: 50 }), (a, b) => (a & 0xffff) | (b << 16)),
  u32('s_pack_lh_b32_b16', sop2({ gfx9: 51 }), (a, b) => (a & 0xffff) | (b & ~0xffff)),
  u32('s_pack_hh_b32_b16', sop2({ gfx9: 52 }), (a, b) => (a >>> 16) | (b & ~0xffff)),
  u32('s_pack_hl_b32_b16', sop2({ gfx11: 53 }), (a, b) => (a >>> 16) | (b << 16)),

  unary32('s_mov_b32', sop1({ gfx8: 0, gfx10: 3, gfx11: 0 }), same),
  unary64('s_mov_b64', sop1({ gfx8: 1, gfx10: 4, gfx11: 1 }), same),
  u32('s_cmov_b32', sop1({ gfx8: 2, gfx10: 5, gfx11: 2 }), (a, old, _c, lane) => (lane.flag ? a : old), ACCUMULATES),
  u64('s_cmov_b64', sop1({ gfx8: 3, gfx10: 6, gfx11: 3 }), (a, old, _c, lane) => (lane.flag ? a : old), ACCUMULATES),
  u32('s_cselect_b32', sop2({ gfx8: 10, gfx11: 48 }), (a, b, _c, lane) => (lane.flag ? a : b)),
  u64('s_cselect_b64', sop2({ gfx8: 11, gfx11: 49 }), (a, b, _c, lane) => (lane.flag ? a : b)),
  unary32('s_movrels_b32', sop1({ gfx8: 42, gfx10: 46, gfx11: 64 }), same, { indexed: INDEXED_SOURCE }),
  unary64('s_movrels_b64', sop1({ gfx8: 43, gfx10: 47, gfx11: 65 }), same, { indexed: INDEXED_SOURCE }),
  unary32('s_movreld_b32', sop1({ gfx8: 44, gfx10: 48, gfx11: 66 }), same, { indexed: INDEXED_RESULT }),
  unary64('s_movreld_b64', sop1({ gfx8: 45, gfx10: 49, gfx11: 67 }), same, { indexed: INDEXED_RESULT }),
  typed('i32', 'i16')('s_movk_i32', sopk(0), same),
  typed('i32', 'i16', 'i32')('s_cmovk_i32', sopk({ gfx8: 1, gfx10: 2 }), (k, old, _c, lane) => (lane.flag ? k : old)),
  typed('i32', 'i16', 'i32')('s_addk_i32', sopk({ gfx8: 14, gfx10: 15 }), (k, old, _c, lane) => overflowing(old + k, lane), SETS),
  typed('i32', 'i16', 'i32')('s_mulk_i32', sopk({ gfx8: 15, gfx10: 16 }), Math.imul),

  unary32('s_not_b32', sop1({ gfx8: 4, gfx10: 7, gfx11: 30 }), (a) => ~a, NONZERO),
  unary64('s_not_b64', sop1({ gfx8: 5, gfx10: 8, gfx11: 31 }), (a) => ~a, NONZERO),
  unary32('s_wqm_b32', sop1({ gfx8: 6, gfx10: 9, gfx11: 28 }), wholeQuads, NONZERO),
  unary64('s_wqm_b64', sop1({ gfx8: 7, gfx10: 10, gfx11: 29 }), (a) => join(wholeQuads(lowWord(a)), wholeQuads(highWord(a))), NONZERO),
  unary32('s_brev_b32', sop1({ gfx8: 8, gfx10: 11, gfx11: 4 }), reverseBits),
  unary64('s_brev_b64', sop1({ gfx8: 9, gfx10: 12, gfx11: 5 }), (a) => join(reverseBits(highWord(a)), reverseBits(lowWord(a)))),
  unary32('s_bcnt0_i32_b32', sop1({ gfx8: 10, gfx10: 13, gfx11: 22 }), (a) => countOnes(~a), NONZERO),
  count64('s_bcnt0_i32_b64', sop1({ gfx8: 11, gfx10: 14, gfx11: 23 }), (a) => countOnes64(~a), NONZERO),
  unary32('s_bcnt1_i32_b32', sop1({ gfx8: 12, gfx10: 15, gfx11: 24 }), countOnes, NONZERO),
  count64('s_bcnt1_i32_b64', sop1({ gfx8: 13, gfx10: 16, gfx11: 25 }), countOnes64, NONZERO),
  unary32('s_ff0_i32_b32', sop1({ gfx8: 14, gfx10: 17, gfx11: null }), (a) => trailingZeros(~a)),
  count64('s_ff0_i32_b64', sop1({ gfx8: 15, gfx10: 18, gfx11: null }), (a) => trailingZeros64(~a)),
  unary32('s_ff1_i32_b32', sop1({ gfx8: 16, gfx10: 19, gfx11: 8 }), trailingZeros),
  count64('s_ff1_i32_b64', sop1({ gfx8: 17, gfx10: 20, gfx11: 9 }), trailingZeros64),
  unary32('s_flbit_i32_b32', sop1({ gfx8: 18, gfx10: 21, gfx11: 10 }), leadingZeros),
  count64('s_flbit_i32_b64', sop1({ gfx8: 19, gfx10: 22, gfx11: 11 }), leadingZeros64),
  unary32('s_flbit_i32', sop1({ gfx8: 20, gfx10: 23, gfx11: 12 }), leadingSigns),
  typed('i32', 'i64')('s_flbit_i32_i64', sop1({ gfx8: 21, gfx10: 24, gfx11: 13 }), (a) => leadingZeros64(a < 0n ? ~a : a)),
  unary32('s_sext_i32_i8', sop1({ gfx8: 22, gfx10: 25, gfx11: 14 }), (a) => (a << 24) >> 24),
  unary32('s_sext_i32_i16', sop1({ gfx8: 23, gfx10: 26, gfx11: 15 }), (a) => (a << 16) >> 16),
  u32('s_bitset0_b32', sop1({ gfx8: 24, gfx10: 27, gfx11: 16 }), (a, old) => old & ~(1 << a), ACCUMULATES),
  u32('s_bitset1_b32', sop1({ gfx8: 26, gfx10: 29, gfx11: 18 }), (a, old) => old | (1 << a), ACCUMULATES),
  typed('u64', 'u32', 'u64')('s_bitset0_b64', sop1({ gfx8: 25, gfx10: 28, gfx11: 17 }), (a, old) => old & ~bit64(a), ACCUMULATES),
  typed('u64', 'u32', 'u64')('s_bitset1_b64', sop1({ gfx8: 27, gfx10: 30, gfx11: 19 }), (a, old) => old | bit64(a), ACCUMULATES),
  predicate('u32', 'u32')('s_bitcmp0_b32', sopc(12), (a, b) => ((a >>> b) & 1) === 0),
  predicate('u32', 'u32')('s_bitcmp1_b32', sopc(13), (a, b) => ((a >>> b) & 1) === 1),
  predicate('u64', 'u32')('s_bitcmp0_b64', sopc(14), (a, b) => (a & bit64(b)) === 0n),
  predicate('u64', 'u32')('s_bitcmp1_b64', sopc(15), (a, b) => (a & bit64(b)) !== 0n),
];
