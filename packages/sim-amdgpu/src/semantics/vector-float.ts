// Vector float arithmetic and conversions. Sums, products, quotients and roots of singles and halves are computed in
// doubles, which are wide enough for the second rounding to change nothing.
import { type ByGeneration, type Place, offsetBy, placesIn } from '../decode/table.js';
import {
  DOUBLE,
  HALF,
  SINGLE,
  bitsOfBfloat,
  bitsOfHalf,
  flush,
  halfFromBits,
  roundToEven,
  roundToHalf,
  singleFromBits,
} from '../machine/floats.js';
import { clamp } from '../numbers.js';
import { ACCUMULATES, type Compute, KEEPS_HALF, type Operation, type Traits, same, typed } from './operation.js';
import * as math from './float-math.js';

const [vop1, vop2, vop3] = [placesIn('vop1'), placesIn('vop2'), placesIn('vop3')];
const [vop3p, vopd] = [placesIn('vop3p'), placesIn('vopd')];
const dual = (opcode: number): Place[] => vopd({ gfx11: opcode });

/** GFX12 has moved it from VOP3 to VOP2. */
const shortened = (early: ByGeneration, gfx12: number): Place[] => [
  ...vop3({ ...early, gfx12: null }),
  ...vop2({ gfx12 }),
];

const unary = { f16: typed('f16', 'f16'), f32: typed('f32', 'f32'), f64: typed('f64', 'f64') };
const binary = { f16: typed('f16', 'f16', 'f16'), f32: typed('f32', 'f32', 'f32'), f64: typed('f64', 'f64', 'f64') };
const ternary = {
  f16: typed('f16', 'f16', 'f16', 'f16'),
  f32: typed('f32', 'f32', 'f32', 'f32'),
  f64: typed('f64', 'f64', 'f64', 'f64'),
};

const FLUSHES: Traits = { denormals: 'flushedInSingles' };
const COMPARES: Traits = { denormals: 'keptOnGfx8' };

const add: Compute = (a, b) => a + b;
const multiply: Compute = (a, b) => a * b;
const multiplyLegacy = (a: number, b: number): number => (a === 0 || b === 0 ? 0 : a * b);
const fmaLegacy: Compute = (a, b, c) => (a === 0 || b === 0 ? c + 0 : math.narrowFma(a, b, c));
const singleMad = (a: number, b: number, c: number): number => flush(Math.fround(a * b), SINGLE) + c;
const halfMad: Compute = (a, b, c) => flush(roundToHalf(a * b), HALF) + c;
const min: Compute = (a, b, _c, lane) => math.pick(Math.min, a, b, lane.signalling & 3, lane);
const max: Compute = (a, b, _c, lane) => math.pick(Math.max, a, b, lane.signalling & 3, lane);
const then =
  (first: Compute, choose: typeof Math.min): Compute =>
  (a, b, c, lane) =>
    math.pick(choose, first(a, b, c, lane), c, lane.signalling & 4, lane);
const min3 = then(min, Math.min);
const median: Compute = (a, b, c, lane) =>
  [a, b, c].some(Number.isNaN) ? min3(a, b, c, lane) : clamp(c, Math.min(a, b), Math.max(a, b));
/** These give a NaN if any source is one. */
const minimum: Compute = (a, b) => Math.min(a, b);
const maximum: Compute = (a, b) => Math.max(a, b);
const halfFixup: Compute = (a, b, c) => math.divisionFixup(HALF, a, b, c);
const halfDot: Compute = (a, b, c) =>
  math.narrowFma(halfFromBits(a), halfFromBits(b), halfFromBits(a >>> 16) * halfFromBits(b >>> 16) + c);
const bfloatDot: Compute = (a, b, c) =>
  singleFromBits(a << 16) * singleFromBits(b << 16) + (singleFromBits(a & ~0xffff) * singleFromBits(b & ~0xffff) + c);
const fraction = (most: number) => (a: number) => Math.min(a - Math.floor(a), most);

const toInteger =
  (least: number, most: number, round = Math.trunc) =>
  (a: number) =>
    clamp(round(a), least, most) || 0;
const toI32 = (round?: typeof Math.trunc): ((a: number) => number) => toInteger(-(2 ** 31), 2 ** 31 - 1, round);
const toU32 = toInteger(0, 2 ** 32 - 1);
const truncateToHalf = (a: number): number =>
  bitsOfHalf(roundToHalf(Number.isFinite(a) ? clamp(a, -65504, 65504) : a, Math.trunc));

/** An operation of one source, with its places for halves, singles and doubles. */
// prettier-ignore
const UNARY: readonly (readonly [string, (a: number) => number, Place[], Place[], Place[], Traits?])[] = [
  ['floor', Math.floor, vop1({ gfx8: 68, gfx10: 91 }), vop1({ gfx8: 31, gfx10: 36 }), vop1(26)],
  ['ceil', Math.ceil, vop1({ gfx8: 69, gfx10: 92 }), vop1({ gfx8: 29, gfx10: 34 }), vop1(24)],
  ['trunc', Math.trunc, vop1({ gfx8: 70, gfx10: 93 }), vop1({ gfx8: 28, gfx10: 33 }), vop1(23)],
  ['rndne', roundToEven, vop1({ gfx8: 71, gfx10: 94 }), vop1({ gfx8: 30, gfx10: 35 }), vop1(25)],
  ['frexp_mant', math.frexpMantissa, vop1({ gfx8: 66, gfx10: 89 }), vop1({ gfx8: 52, gfx10: 64 }), vop1({ gfx8: 49, gfx10: 61 })],
  ['rcp', (a) => 1 / a, vop1({ gfx8: 61, gfx10: 84 }), vop1({ gfx8: 34, gfx10: 42 }), vop1({ gfx8: 37, gfx10: 47 }), FLUSHES],
  ['rcp_iflag', (a) => 1 / a, [], vop1({ gfx8: 35, gfx10: 43 }), [], FLUSHES],
  ['sqrt', Math.sqrt, vop1({ gfx8: 62, gfx10: 85 }), vop1({ gfx8: 39, gfx10: 51 }), vop1({ gfx8: 40, gfx10: 52 }), FLUSHES],
  ['rsq', (a) => 1 / Math.sqrt(a), vop1({ gfx8: 63, gfx10: 86 }), vop1({ gfx8: 36, gfx10: 46 }), vop1({ gfx8: 38, gfx10: 49 }), FLUSHES],
  ['log', Math.log2, vop1({ gfx8: 64, gfx10: 87 }), vop1({ gfx8: 33, gfx10: 39 }), [], FLUSHES],
  ['exp', (a) => 2 ** a, vop1({ gfx8: 65, gfx10: 88 }), vop1({ gfx8: 32, gfx10: 37 }), [], FLUSHES],
  ['sin', math.sineOfTurns, vop1({ gfx8: 73, gfx10: 96 }), vop1({ gfx8: 41, gfx10: 53 }), []],
  ['cos', math.cosineOfTurns, vop1({ gfx8: 74, gfx10: 97 }), vop1({ gfx8: 42, gfx10: 54 }), []],
];

// prettier-ignore
const BINARY: readonly (readonly [string, Compute, Place[], Place[], Place[], Traits?])[] = [
  ['add', add, vop2({ gfx8: 31, gfx10: 50 }), [...vop2({ gfx8: 1, gfx10: 3 }), ...dual(4)], shortened({ gfx8: 640, gfx10: 356, gfx11: 807 }, 2)],
  ['sub', (a, b) => a - b, vop2({ gfx8: 32, gfx10: 51 }), [...vop2({ gfx8: 2, gfx10: 4 }), ...dual(5)], []],
  ['subrev', (a, b) => b - a, vop2({ gfx8: 33, gfx10: 52 }), [...vop2({ gfx8: 3, gfx10: 5 }), ...dual(6)], []],
  ['mul', multiply, vop2({ gfx8: 34, gfx10: 53 }), [...vop2({ gfx8: 5, gfx10: 8 }), ...dual(3)], shortened({ gfx8: 641, gfx10: 357, gfx11: 808 }, 6)],
  ['min', min, vop2({ gfx8: 46, gfx10: 58, gfx12: 48 }), [...vop2({ gfx8: 10, gfx10: 15, gfx12: 21 }), ...dual(11)], shortened({ gfx8: 642, gfx10: 358, gfx11: 809 }, 13), COMPARES],
  ['max', max, vop2({ gfx8: 45, gfx10: 57, gfx12: 49 }), [...vop2({ gfx8: 11, gfx10: 16, gfx12: 22 }), ...dual(10)], shortened({ gfx8: 643, gfx10: 359, gfx11: 810 }, 14), COMPARES],
  ['minimum', minimum, vop3({ gfx12: 871 }), vop3({ gfx12: 869 }), vop3({ gfx12: 833 })],
  ['maximum', maximum, vop3({ gfx12: 872 }), vop3({ gfx12: 870 }), vop3({ gfx12: 834 })],
];

// prettier-ignore
const TERNARY: readonly (readonly [string, Compute, Place[], Place[], Traits])[] = [
  ['fma', math.narrowFma, vop3({ gfx8: 494, gfx9: 518, gfx10: 843, gfx11: 584 }), vop3({ gfx8: 459, gfx10: 331, gfx11: 531 }), {}],
  ['fmac', math.narrowFma, vop2({ gfx10: 54 }), [...vop2({ gfx90a: 59, gfx10: 43 }), ...dual(0)], ACCUMULATES],
  ['fmamk', math.narrowFma, vop2({ gfx10: 55 }), [...vop2({ gfx942: 23, gfx10: 44 }), ...dual(2)], { literalAt: 1 }],
  ['fmaak', math.narrowFma, vop2({ gfx10: 56 }), [...vop2({ gfx942: 24, gfx10: 45 }), ...dual(1)], { literalAt: 2 }],
  ['min3', min3, vop3({ gfx9: 500, gfx10: 849, gfx11: 585, gfx12: 555 }), vop3({ gfx8: 464, gfx10: 337, gfx11: 537, gfx12: 553 }), COMPARES],
  ['max3', then(max, Math.max), vop3({ gfx9: 503, gfx10: 852, gfx11: 588, gfx12: 556 }), vop3({ gfx8: 467, gfx10: 340, gfx11: 540, gfx12: 554 }), COMPARES],
  ['med3', median, vop3({ gfx9: 506, gfx10: 855, gfx11: 591, gfx12: 562 }), vop3({ gfx8: 470, gfx10: 343, gfx11: 543, gfx12: 561 }), COMPARES],
  ['maxmin', then(max, Math.min), vop3({ gfx11: 608, gfx12: 619 }), vop3({ gfx11: 606, gfx12: 617 }), {}],
  ['minmax', then(min, Math.max), vop3({ gfx11: 609, gfx12: 618 }), vop3({ gfx11: 607, gfx12: 616 }), {}],
  ['minimum3', (a, b, c) => Math.min(a, b, c), vop3({ gfx12: 559 }), vop3({ gfx950: 680, gfx12: 557 }), {}],
  ['maximum3', (a, b, c) => Math.max(a, b, c), vop3({ gfx12: 560 }), vop3({ gfx950: 681, gfx12: 558 }), {}],
  ['minimummaximum', (a, b, c) => Math.max(Math.min(a, b), c), vop3({ gfx12: 622 }), vop3({ gfx12: 620 }), {}],
  ['maximumminimum', (a, b, c) => Math.min(Math.max(a, b), c), vop3({ gfx12: 623 }), vop3({ gfx12: 621 }), {}],
];

/** These round their product. */
const UNFUSED: readonly (readonly [string, Place[], Place[], Traits])[] = [
  ['mad', vop3({ gfx8: 490, gfx9: 515, gfx10: null }), vop3({ gfx8: 449, gfx942: null, gfx10: null }), {}],
  ['mac', vop2({ gfx8: 35, gfx10: null }), vop2({ gfx8: 22, gfx942: null, gfx10: null }), ACCUMULATES],
  ['madmk', vop2({ gfx8: 36, gfx10: null }), vop2({ gfx8: 23, gfx942: null, gfx10: null }), { literalAt: 1 }],
  ['madak', vop2({ gfx8: 37, gfx10: null }), vop2({ gfx8: 24, gfx942: null, gfx10: null }), { literalAt: 2 }],
];

function mixRows(name: string, first: Place[], compute: typeof singleMad, traits: Traits = {}): Operation[] {
  const narrowing = typed('f16', 'f32', 'f32', 'f32');
  const inSingle: Compute = (a, b, c) => Math.fround(compute(a, b, c));
  return [
    ternary.f32(`v_${name}_mix_f32`, first, compute, { ...traits, mixesInto: 0 }),
    narrowing(`v_${name}_mixlo_f16`, offsetBy(first, 1), inSingle, { ...traits, mixesInto: 0 }),
    narrowing(`v_${name}_mixhi_f16`, offsetBy(first, 2), inSingle, { ...traits, mixesInto: 16 }),
  ];
}

// prettier-ignore
export const floatOperations = (): Operation[] => [
  ...UNARY.flatMap(([name, compute, half, single, double, traits]) => [
    unary.f16(`v_${name}_f16`, half, compute, traits),
    unary.f32(`v_${name}_f32`, single, compute, traits),
    unary.f64(`v_${name}_f64`, double, compute, traits),
  ]),
  ...BINARY.flatMap(([name, compute, half, single, double, traits]) => [
    binary.f16(`v_${name}_f16`, half, compute, traits),
    binary.f32(`v_${name}_f32`, single, compute, traits),
    binary.f64(`v_${name}_f64`, double, compute, traits),
  ]),
  ...TERNARY.flatMap(([name, compute, half, single, traits]) => [
    ternary.f16(`v_${name}_f16`, half, compute, { ...traits, ...KEEPS_HALF }),
    ternary.f32(`v_${name}_f32`, single, compute, traits),
  ]),
  ...UNFUSED.flatMap(([name, half, single, traits]) => [
    ternary.f16(`v_${name}_f16`, half, halfMad, { ...traits, ...KEEPS_HALF }),
    ternary.f32(`v_${name}_f32`, single, singleMad, { ...traits, ...FLUSHES }),
  ]),
  ...mixRows('mad', vop3p({ gfx9: 32, gfx90a: null, gfx10: null }), singleMad, FLUSHES),
  ...mixRows('fma', vop3p({ gfx90a: 32, gfx10: 32 }), math.narrowFma),
  ternary.f64('v_fma_f64', vop3({ gfx8: 460, gfx10: 332, gfx11: 532 }), (a, b, c) => math.doubleFma(a, b, c)),
  ternary.f16('v_mad_legacy_f16', vop3({ gfx9: 490, gfx10: null }), halfMad),
  ternary.f16('v_fma_legacy_f16', vop3({ gfx9: 494, gfx10: null }), math.narrowFma),
  binary.f32('v_mul_legacy_f32', [...vop2({ gfx8: 4, gfx90a: null, gfx10: 7 }), ...vop3({ gfx90a: 673 }), ...dual(7)], multiplyLegacy),
  ternary.f32('v_mad_legacy_f32', vop3({ gfx8: 448, gfx942: null, gfx10: null }), (a, b, c) => singleMad(multiplyLegacy(a, b), 1, c), FLUSHES),
  ternary.f32('v_fma_legacy_f32', vop3({ gfx10: 320, gfx11: 521 }), fmaLegacy),
  ternary.f32('v_fmac_legacy_f32', vop2({ gfx10: 6, gfx12: null }), fmaLegacy, ACCUMULATES),
  typed('f32', 'u32', 'u32', 'f32')('v_dot2_f32_f16', vop3p({ gfx90a: 35, gfx10: 19 }), halfDot, FLUSHES),
  typed('f32', 'u32', 'u32', 'f32')('v_dot2c_f32_f16', [...vop2({ gfx90a: 55, gfx10: 2, gfx12: null }), ...dual(12)], halfDot, { ...FLUSHES, ...ACCUMULATES }),
  typed('f32', 'u32', 'u32', 'f32')('v_dot2_f32_bf16', vop3p({ gfx950: 26, gfx11: 26 }), bfloatDot, FLUSHES),
  typed('f32', 'u32', 'u32', 'f32')('v_dot2c_f32_bf16', vop2({ gfx950: 22 }), bfloatDot, { ...FLUSHES, ...ACCUMULATES }),
  ternary.f16('v_pk_fma_f16', vop3p({ gfx9: 14 }), math.narrowFma),
  binary.f16('v_pk_add_f16', vop3p({ gfx9: 15 }), add),
  binary.f16('v_pk_mul_f16', vop3p({ gfx9: 16 }), multiply),
  binary.f16('v_pk_min_f16', vop3p({ gfx9: 17, gfx12: 27 }), min),
  binary.f16('v_pk_max_f16', vop3p({ gfx9: 18, gfx12: 28 }), max),
  binary.f16('v_pk_minimum_f16', vop3p({ gfx12: 29 }), minimum),
  binary.f16('v_pk_maximum_f16', vop3p({ gfx12: 30 }), maximum),
  ternary.f16('v_pk_minimum3_f16', vop3p({ gfx950: 27 }), (a, b, c) => Math.min(a, b, c)),
  ternary.f16('v_pk_maximum3_f16', vop3p({ gfx950: 28 }), (a, b, c) => Math.max(a, b, c)),
  ternary.f32('v_pk_fma_f32', vop3p({ gfx90a: 48 }), math.narrowFma, { packsWords: true }),
  binary.f32('v_pk_mul_f32', vop3p({ gfx90a: 49 }), multiply, { packsWords: true }),
  binary.f32('v_pk_add_f32', vop3p({ gfx90a: 50 }), add, { packsWords: true }),
  ternary.f64('v_fmac_f64', vop2({ gfx90a: 4 }), (a, b, c) => math.doubleFma(a, b, c), ACCUMULATES),
  ...UNARY.flatMap(([name, compute, , , , traits]) => {
    const place = ['exp', 'log', 'rcp', 'rsq', 'sqrt'].indexOf(name);
    return place < 0 ? [] : (['f32', 'f16'] as const).map((type, i) =>
      unary[type](`v_s_${name}_${type}`, vop3({ gfx12: 640 + 2 * place + i }), compute, { ...traits, isScalar: true }));
  }),

  unary.f16('v_fract_f16', vop1({ gfx8: 72, gfx10: 95 }), fraction(1 - 2 ** -11)),
  unary.f32('v_fract_f32', vop1({ gfx8: 27, gfx10: 32 }), fraction(1 - 2 ** -24)),
  unary.f64('v_fract_f64', vop1({ gfx8: 50, gfx10: 62 }), fraction(1 - 2 ** -53)),
  typed('i16', 'f16')('v_frexp_exp_i16_f16', vop1({ gfx8: 67, gfx10: 90 }), math.frexpExponent),
  typed('i32', 'f32')('v_frexp_exp_i32_f32', vop1({ gfx8: 51, gfx10: 63 }), math.frexpExponent),
  typed('i32', 'f64')('v_frexp_exp_i32_f64', vop1({ gfx8: 48, gfx10: 60 }), math.frexpExponent),
  typed('f16', 'f16', 'i16')('v_ldexp_f16', vop2({ gfx8: 51, gfx10: 59 }), math.ldexp),
  typed('f32', 'f32', 'i32')('v_ldexp_f32', vop3({ gfx8: 648, gfx10: 866, gfx11: 796 }), math.ldexp),
  typed('f64', 'f64', 'i32')('v_ldexp_f64', vop3({ gfx8: 644, gfx10: 360, gfx11: 811 }), math.ldexp),
  typed('f64', 'f64', 'u32')('v_trig_preop_f64', vop3({ gfx8: 658, gfx10: 372, gfx11: 815 }), math.trigPreop),

  ternary.f32('v_div_scale_f32', vop3({ gfx8: 480, gfx10: 365, gfx11: 764 }),
    (a, b, c, lane) => math.divisionScale(SINGLE, a, b, c, lane), { flagOut: 'operand' }),
  ternary.f64('v_div_scale_f64', vop3({ gfx8: 481, gfx10: 366, gfx11: 765 }),
    (a, b, c, lane) => math.divisionScale(DOUBLE, a, b, c, lane), { flagOut: 'operand' }),
  ternary.f32('v_div_fmas_f32', vop3({ gfx8: 482, gfx10: 367, gfx11: 567 }),
    (a, b, c, lane) => math.ldexp(math.narrowFma(a, b, c), math.divisionUnscale(SINGLE, c, lane)),
    { flagIn: 'vcc', denormals: 'kept' }),
  ternary.f64('v_div_fmas_f64', vop3({ gfx8: 483, gfx10: 368, gfx11: 568 }),
    (a, b, c, lane) => math.doubleFma(a, b, c, math.divisionUnscale(DOUBLE, c, lane)),
    { flagIn: 'vcc', denormals: 'kept' }),
  ternary.f16('v_div_fixup_f16', vop3({ gfx8: 495, gfx9: 519, gfx10: 863, gfx11: 596 }), halfFixup, KEEPS_HALF),
  ternary.f16('v_div_fixup_legacy_f16', vop3({ gfx9: 495, gfx10: null }), halfFixup),
  ternary.f32('v_div_fixup_f32', vop3({ gfx8: 478, gfx10: 351, gfx11: 551 }), (a, b, c) => math.divisionFixup(SINGLE, a, b, c)),
  ternary.f64('v_div_fixup_f64', vop3({ gfx8: 479, gfx10: 352, gfx11: 552 }), (a, b, c) => math.divisionFixup(DOUBLE, a, b, c)),

  typed('i32', 'f64')('v_cvt_i32_f64', vop1(3), toI32()),
  typed('f64', 'i32')('v_cvt_f64_i32', vop1(4), same),
  typed('f32', 'i32')('v_cvt_f32_i32', vop1(5), same),
  typed('f32', 'u32')('v_cvt_f32_u32', vop1(6), same),
  typed('u32', 'f32')('v_cvt_u32_f32', vop1(7), toU32),
  typed('i32', 'f32')('v_cvt_i32_f32', vop1(8), toI32()),
  typed('f16', 'f32')('v_cvt_f16_f32', vop1(10), same),
  typed('f32', 'f16')('v_cvt_f32_f16', vop1(11), same),
  typed('i32', 'f32')('v_cvt_rpi_i32_f32', vop1(12), toI32(Math.round)),
  typed('i32', 'f32')('v_cvt_flr_i32_f32', vop1(13), toI32(Math.floor)),
  typed('f32', 'i32')('v_cvt_off_f32_i4', vop1(14), (a) => ((a << 28) >> 28) / 16),
  typed('f32', 'f64')('v_cvt_f32_f64', vop1(15), same),
  typed('f64', 'f32')('v_cvt_f64_f32', vop1(16), same),
  ...[0, 1, 2, 3].map((n) => typed('f32', 'u32')(`v_cvt_f32_ubyte${n}`, vop1(17 + n), (a) => (a >>> (8 * n)) & 0xff)),
  typed('u32', 'f64')('v_cvt_u32_f64', vop1(21), toU32),
  typed('f64', 'u32')('v_cvt_f64_u32', vop1(22), same),
  typed('f16', 'u16')('v_cvt_f16_u16', vop1({ gfx8: 57, gfx10: 80 }), same),
  typed('f16', 'i16')('v_cvt_f16_i16', vop1({ gfx8: 58, gfx10: 81 }), same),
  typed('u16', 'f16')('v_cvt_u16_f16', vop1({ gfx8: 59, gfx10: 82 }), toInteger(0, 0xffff)),
  typed('i16', 'f16')('v_cvt_i16_f16', vop1({ gfx8: 60, gfx10: 83 }), toInteger(-0x8000, 0x7fff)),
  typed('u32', 'f32', 'f32')('v_cvt_pkrtz_f16_f32', [...vop3({ gfx8: 662, gfx10: null }), ...vop2({ gfx10: 47 })],
    (a, b) => truncateToHalf(a) | (truncateToHalf(b) << 16)),
  typed('u32', 'f32', 'f32')('v_cvt_pk_f16_f32', vop3({ gfx950: 615 }), (a, b) => bitsOfHalf(roundToHalf(a)) | (bitsOfHalf(roundToHalf(b)) << 16)),
  typed('u32', 'f32', 'f32')('v_cvt_pk_bf16_f32', vop3({ gfx950: 616 }), (a, b) => bitsOfBfloat(a) | (bitsOfBfloat(b) << 16)),
  typed('u32', 'u16')('v_cvt_f32_bf16', vop1({ gfx950: 91 }), (a) => a << 16),
  ...[toInteger(-0x8000, 0x7fff), toInteger(0, 0xffff)].map((convert, i) =>
    typed('u32', 'f32', 'f32')(`v_cvt_pk_${'iu'[i]}16_f32`, vop3({ gfx11: 774 + i }), (a, b) => (convert(a) & 0xffff) | (convert(b) << 16))),
  typed('u32', 'h16', 'h16')('v_pack_b32_f16', vop3({ gfx9: 672, gfx10: 785 }), (a, b) => a | (b << 16)),
];
