// Conversions between formats, and to and from integers. The hardware's integers have 32 bits, or 16 beside a half.
import { G, IntPredicate, InstrFlag, type Predicate, type Reg, s1, s16, s32, s64 } from '@gisel/core';
import { type Expansion, type RuleBook, convertToIntegerByShifting } from '@gisel/core/target';
import type { Gpu } from '../gpu.js';
import { FloatBuilder, floatExpansion } from './float-builder.js';

const { eq, ne, sgt, slt } = IntPredicate;

export function conversionRules({ on }: RuleBook, gpu: Gpu): void {
  const betweenHalves = gpu.has16BitInsts && { result: s16, source: s16 };
  on(G.FPEXT)
    .legal({ result: s64, source: s32 }, { result: s32, source: s16 })
    .scalarize('result')
    .custom(halfToDouble, { result: s64, source: s16 });
  on(G.FPTRUNC)
    .legal({ result: s32, source: s64 }, { result: s16, source: s32 })
    .scalarize('result')
    .custom(doubleToHalf, { result: s16, source: s64 });
  on(G.INTRINSIC_FPTRUNC_ROUND).legal({ result: s16, source: s32 }).scalarize('result');

  on(G.SITOFP, G.UITOFP)
    .legal({ result: [s16, s32, s64], source: s32 }, betweenHalves)
    .lower({ source: s1 })
    .custom(longToSingle, { result: s32, source: s64 })
    .custom(longToDouble, { result: s64, source: s64 })
    .clamp('source', s32, s64)
    .atLeast('result', s32)
    .scalarize('result')
    .roundToPowerOf2('source');

  on(G.FPTOSI, G.FPTOUI)
    .legal({ result: s32, source: [s16, s32, s64] }, betweenHalves)
    .custom(floatToLong, { result: s64, source: [s32, s64] })
    .custom(halfToLong, { result: s64, source: s16 })
    .atLeast('source', s32, !gpu.has16BitInsts && {})
    .atLeast('result', s32)
    .roundToPowerOf2('result')
    .scalarize('result')
    .custom(convertToIntegerByShifting);
  on(G.FPTOSI_SAT, G.FPTOUI_SAT, G.LROUND, G.LLROUND, G.INTRINSIC_LRINT, G.INTRINSIC_LLRINT).scalarize('result');
  on(G.FPTOSI_SAT, G.FPTOUI_SAT).atLeast('source', s32).lower();
  on(G.LROUND, G.LLROUND, G.INTRINSIC_LRINT, G.INTRINSIC_LLRINT).lower();
}

/** Each half converts exactly, so only their sum rounds. */
const longToDouble: Expansion = (b, mi) => {
  const [low, high] = b.unmerge(s32, mi.reg(1));
  const wordBits = b.constant(s32, 32);
  const [upper, lower] = [b.unary(mi.opcode, s64, high), b.unary(G.UITOFP, s64, low)];
  b.fadd(mi.reg(0), b.binary(G.FLDEXP, s64, upper, wordBits), lower);
};

/** Moves the leading bits into the high word, and converts that. Any bit below sets its lowest, for the rounding. */
const longToSingle: Expansion = (b, mi) => {
  const [low, high] = b.unmerge(s32, mi.reg(1));
  const [wordBits, one] = [b.constant(s32, 32), b.constant(s32, 1)];
  let room: Reg;
  if (mi.opcode === G.UITOFP) room = b.unary(G.CTLZ, s32, high);
  else {
    // One sign bit must stay, and the low word has none to offer if its top bit is the opposite.
    const top = b.constant(s32, 31);
    const most = b.add(s32, wordBits, b.ashr(s32, b.xor(s32, low, high), top));
    room = b.binary(G.UMIN, s32, b.sub(s32, new FloatBuilder(b, s32).call('sffbh', [high]), one), most);
  }
  const [dropped, leading] = b.unmerge(s32, b.shl(s64, mi.reg(1), room));
  const rounded = b.unary(mi.opcode, s32, b.or(s32, leading, b.binary(G.UMIN, s32, one, dropped)));
  b.binary(G.FLDEXP, mi.reg(0), rounded, b.sub(s32, wordBits, room));
};

const halfToDouble: Expansion = (b, mi) => b.convertResult(mi, 0, s32, G.FPEXT);

/** Every half fits a word. */
const halfToLong: Expansion = (b, mi) => b.convertResult(mi, 0, s32, mi.opcode === G.FPTOSI ? G.SEXT : G.ZEXT);

/**
 * The high word is floor(x / 2^32), and the low one what that leaves. For a negative x, that can have more bits than a
 * single holds, so those convert their magnitude.
 */
const floatToLong: Expansion = (b, mi) => {
  const f = new FloatBuilder(b, mi.type(1), mi.flags);
  let whole = f.unary(G.INTRINSIC_TRUNC, mi.reg(1));
  const sign = mi.opcode === G.FPTOSI && f.type === s32 ? b.withConstant(G.ASHR, mi.reg(1), 31) : undefined;
  if (sign !== undefined) whole = f.unary(G.FABS, whole);
  const [down, up] = [f.constant(2 ** -32), f.constant(-(2 ** 32))];
  const upper = f.unary(G.FFLOOR, f.mul(whole, down));
  const lower = f.fma(upper, up, whole);
  const high = b.unary(sign === undefined ? mi.opcode : G.FPTOUI, s32, upper);
  const words = [b.unary(G.FPTOUI, s32, lower), high];
  if (sign === undefined) b.merge(mi.reg(0), words);
  else {
    const signs = b.merge(s64, [sign, sign]);
    b.sub(mi.reg(0), b.xor(s64, b.merge(s64, words), signs), signs);
  }
};

/** Going by way of a single would round twice. So the half is put together as an integer, with two more bits. */
const doubleToHalf = floatExpansion((f, dst, x) => {
  const { b } = f;
  if (f.has(InstrFlag.ApproximateFunctions)) return f.unary(G.FPTRUNC, f.at(s32).unary(G.FPTRUNC, x), dst);
  const REBIAS = 15 - 1023;
  const INFINITY = 0x7c00;
  const k = (value: number): Reg => b.constant(s32, value);
  const field = (word: Reg, shift: number, mask: number): Reg => b.and(s32, b.lshr(s32, word, k(shift)), k(mask));
  const bit = (predicate: Predicate, p: Reg, q: Reg): Reg => b.zext(s32, b.test(predicate, p, q));

  const [low, high] = b.unmerge(s32, x);
  const exponent = b.add(s32, field(high, 20, 0x7ff), k(REBIAS));
  const leading = field(high, 8, 0xffe);
  const dropped = b.or(s32, b.and(s32, high, k(0x1ff)), low);
  const zero = k(0);
  const fraction = b.or(s32, leading, bit(ne, dropped, zero));

  const quiet = k(0x200);
  const notFinite = b.or(s32, b.select(s32, b.test(ne, fraction, zero), quiet, zero), k(INFINITY));
  const normal = b.or(s32, fraction, b.shl(s32, exponent, k(12)));
  const one = k(1);
  const shift = b.binary(G.SMIN, s32, b.binary(G.SMAX, s32, b.sub(s32, one, exponent), zero), k(13));
  const significand = b.or(s32, fraction, k(0x1000));
  const shifted = b.lshr(s32, significand, shift);
  const denormal = b.or(s32, shifted, bit(ne, b.shl(s32, shifted, shift), significand));

  const unrounded = b.select(s32, b.test(slt, exponent, one), denormal, normal);
  const lastBits = b.and(s32, unrounded, k(7));
  const truncated = b.lshr(s32, unrounded, k(2));
  const rounded = b.add(s32, truncated, b.or(s32, bit(eq, lastBits, k(3)), bit(sgt, lastBits, k(5))));
  const inRange = b.select(s32, b.test(sgt, exponent, k(30)), k(INFINITY), rounded);
  const magnitude = b.select(s32, b.test(eq, exponent, k(0x7ff + REBIAS)), notFinite, inRange);
  return b.trunc(dst, b.or(s32, field(high, 16, 0x8000), magnitude));
});
