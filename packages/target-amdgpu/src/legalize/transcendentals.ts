// Logarithms, exponentials, sines and cosines. The hardware has them to base 2 and in turns, to 1 ulp, and its
// 32-bit ones flush denormals whatever the mode: so small values are scaled on the way in, and back on the way out.
import { type Dst, FloatPredicate, G, InstrFlag, type Reg, s16, s32 } from '@gisel/core';
import type { Expansion } from '@gisel/core/target';
import { type FloatBuilder, floatExpansion } from './float-builder.js';

const { ogt, olt } = FloatPredicate;

const SMALLEST_NORMAL = 2 ** -126;
/** Keeps 12 bits of a significand. The product of two such numbers is exact. */
const LEADING_BITS = 0xfffff000;

/** A factor to more than single precision, as a sum of two: for a fused multiply-add, or with a head of 12 bits. */
interface Factor {
  readonly value: number;
  readonly fused: readonly [head: number, tail: number];
  readonly short: readonly [head: number, tail: number];
}

function leadingBits(value: number, count: number): number {
  const unit = 2 ** (Math.floor(Math.log2(value)) + 1 - count);
  return Math.floor(value / unit) * unit;
}

function factor(value: number, shortBits = 12): Factor {
  const split = (bits: number): [number, number] => {
    const head = leadingBits(value, bits);
    return [head, leadingBits(value - head, 24)];
  };
  return { value, fused: split(24), short: split(shortBits) };
}

const isRough = (f: FloatBuilder): boolean => f.has(InstrFlag.ApproximateFunctions);

function mayBeDenormal(f: FloatBuilder, x: Reg): boolean {
  const def = f.b.fn.regs.def(x);
  const isNormal = def?.opcode === G.FPEXT || def?.opcode === G.FFREXP || def?.intrinsic === 'llvm.amdgcn.frexp.mant';
  return f.mode.f32.input && !isNormal;
}

/** Multiplies a denormal by 2^32, and says whether it has. */
function normalized(f: FloatBuilder, x: Reg): { source: Reg; wasScaled?: Reg } {
  if (!mayBeDenormal(f, x)) return { source: x };
  const wasScaled = f.plain.test(olt, x, f.constant(SMALLEST_NORMAL));
  return { source: f.mul(x, f.either(wasScaled, 2 ** 32, 1)), wasScaled };
}

export const binaryLogarithm = floatExpansion((f, dst, x) => {
  if (f.type === s16) return f.inSinglePrecision('log', x, dst);
  const { source, wasScaled } = normalized(f, x);
  if (wasScaled === undefined) return f.call('log', [source], dst);
  return f.sub(f.call('log', [source]), f.either(wasScaled, 32, 0), dst);
});

function timesPrecisely(f: FloatBuilder, x: Reg, by: Factor): Reg {
  const [head, tail] = (f.gpu.hasFastFmaF32 ? by.fused : by.short).map((part) => f.constant(part));
  if (f.gpu.hasFastFmaF32) {
    const product = f.mul(x, head);
    return f.add(product, f.fma(x, tail, f.fma(x, head, f.neg(product))));
  }
  const high = f.b.withConstant(G.AND, x, LEADING_BITS);
  const low = f.sub(x, high);
  return f.mulAdd(high, head, f.mulAdd(low, head, f.mulAdd(high, tail, f.mul(low, tail))));
}

function logarithm32(f: FloatBuilder, dst: Reg, x: Reg, ofTwo: Factor): void {
  const { source, wasScaled } = normalized(f, x);
  const log = f.call('log', [source]);
  let result = isRough(f) ? f.mul(log, f.constant(ofTwo.value)) : timesPrecisely(f, log, ofTwo);
  if (!isRough(f) && !(f.has(InstrFlag.NoNaNs) && f.has(InstrFlag.NoInfs))) {
    const infinity = f.constant(Infinity);
    result = f.select(f.test(olt, f.plain.unary(G.FABS, log), infinity), result, log);
  }
  if (wasScaled === undefined) f.b.copy(dst, result);
  else {
    const zero = f.constant(0);
    f.sub(result, f.select(wasScaled, f.constant(32 * ofTwo.value), zero), dst);
  }
}

/** `ofTwo` is the logarithm of 2 to the base. */
export function logarithm(ofTwo: number): Expansion {
  return floatExpansion((f, dst, x) => {
    if (f.type === s32) logarithm32(f, dst, x, factor(ofTwo));
    else if (f.gpu.has16BitInsts) f.mul(f.unary(G.FLOG2, x), f.constant(ofTwo), dst);
    else {
      const single = f.at(s32);
      const log = single.call('log', [single.plain.unary(G.FPEXT, x)]);
      f.plain.unary(G.FPTRUNC, single.mul(log, single.constant(ofTwo)), dst);
    }
  });
}

export const binaryExponential = floatExpansion((f, dst, x) => {
  if (f.type === s16) return f.inSinglePrecision('exp2', x, dst);
  if (!f.mode.f32.output) return f.call('exp2', [x], dst);
  const isTiny = f.test(olt, x, f.constant(-126));
  return f.mul(f.call('exp2', [f.add(x, f.either(isTiny, 64, 0))]), f.either(isTiny, 2 ** -64, 1), dst);
});

export interface Base {
  readonly log2: Factor;
  /** Beyond these, a 32-bit power is zero or infinite. */
  readonly least: number;
  readonly most: number;
  /** Below this it is a denormal, and adding `shift` to the exponent makes it a normal number. */
  readonly leastNormal: number;
  readonly shift: number;
  readonly value: number;
}

function base(value: number, shortBits: number, shift: number): Base {
  const log2 = Math.log2(value);
  return {
    value,
    shift,
    log2: factor(log2, shortBits),
    least: -149 / log2,
    most: 128 / log2,
    leastNormal: -126 / log2,
  };
}

export const BASE_E = base(Math.E, 11, 64);
export const BASE_10 = base(10, 12, 32);

/** 2^(x log2 base). Larger bases magnify the product's rounding error too much, and take their factor in two parts. */
function roughPower(f: FloatBuilder, x: Reg, { value, log2 }: Base, dst?: Dst): Reg {
  const power = (by: Reg, to?: Dst): Reg =>
    f.type === s16 ? f.unary(G.FEXP2, f.mul(x, by), to) : f.call('exp2', [f.mul(x, by)], to);
  if (value === Math.E) return power(f.constant(log2.value), dst);
  const [head, tail] = log2.short.map((part) => f.constant(part));
  const rest = power(tail);
  return f.mul(power(head), rest, dst);
}

function roughExponential(f: FloatBuilder, dst: Reg, x: Reg, to: Base): Reg {
  if (f.type === s16 || !f.mode.f32.output) return roughPower(f, x, to, dst);
  const isTiny = f.test(olt, x, f.constant(to.leastNormal));
  const power = roughPower(f, f.select(isTiny, f.add(x, f.constant(to.shift)), x), to);
  return f.select(isTiny, f.mul(power, f.constant(to.value ** -to.shift)), power, dst);
}

/** x * by, as a sum of two. */
function productInParts(f: FloatBuilder, x: Reg, by: Factor): [Reg, Reg] {
  if (f.gpu.hasFastFmaF32) {
    const head = f.constant(by.fused[0]);
    const product = f.mul(x, head);
    const error = f.fma(x, head, f.neg(product));
    return [product, f.fma(x, f.constant(by.fused[1]), error)];
  }
  const high = f.b.withConstant(G.AND, x, LEADING_BITS);
  const low = f.sub(x, high);
  const head = f.constant(by.short[0]);
  const product = f.mul(high, head);
  const tail = f.constant(by.short[1]);
  return [product, f.mulAdd(high, tail, f.mulAdd(low, head, f.mul(low, tail)))];
}

/** The whole part of x log2 base goes straight into the exponent, so that the fraction keeps all its bits. */
function exponential32(f: FloatBuilder, dst: Reg, x: Reg, to: Base): Reg {
  const [product, error] = productInParts(f, x, to.log2);
  const whole = f.unary(G.INTRINSIC_ROUNDEVEN, product);
  // Fused with the product, this subtraction would count its rounding error twice.
  const fraction = f.add(f.b.fsub(s32, product, whole, f.flags & ~InstrFlag.Contract), error);
  const exponent = f.plain.unary(G.FPTOSI, whole);
  const power = f.binary(G.FLDEXP, f.call('exp2', [fraction]), exponent);
  const [least, zero] = [f.constant(to.least), f.constant(0)];
  const result = f.plain.select(f.plain.test(olt, x, least), zero, power);
  if (f.has(InstrFlag.NoInfs)) return f.b.copy(dst, result);
  return f.b.copy(dst, f.select(f.plain.test(ogt, x, f.constant(to.most)), f.constant(Infinity), result));
}

export function exponential(to: Base): Expansion {
  return floatExpansion((f, dst, x) => {
    if (isRough(f)) return roughExponential(f, dst, x, to);
    if (f.type === s32) return exponential32(f, dst, x, to);
    const single = f.at(s32);
    const exponent = single.mul(single.unary(G.FPEXT, x), single.constant(to.log2.value));
    return f.unary(G.FPTRUNC, single.call('exp2', [exponent]), dst);
  });
}

export function inTurns(name: 'sin' | 'cos'): Expansion {
  return floatExpansion((f, dst, x) => {
    const turns = f.mul(x, f.constant(0.5 / Math.PI));
    f.call(name, [f.gpu.hasTrigReducedRange ? f.call('fract', [turns]) : turns], dst);
  });
}
