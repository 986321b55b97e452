// Integer division, which the hardware lacks. A floating-point reciprocal that errs on the low side is refined by
// Newton's method in fixed point. Multiplying by it gives a quotient that is at most two too small.
import { type Dst, G, IntPredicate, type Opcode, type Reg, s1, s32, s64 } from '@gisel/core';
import type { Expansion, Rewriter } from '@gisel/core/target';
import { AG } from '../instructions/generic.js';

const { eq, ne, uge } = IntPredicate;

/** Where the results go that are wanted. */
interface Results {
  readonly quotient: Reg | undefined;
  readonly remainder: Reg | undefined;
}

type Halves = readonly Reg[];

function divide32(b: Rewriter, x: Reg, y: Reg, results: Results): void {
  const inverse = b.unary(AG.RCP_IFLAG, s32, b.unary(G.UITOFP, s32, y));
  const estimate = b.unary(G.FPTOUI, s32, b.fmul(s32, inverse, b.fconstant(s32, 2 ** 32 - 2 ** 9)));
  const error = b.mul(s32, b.sub(s32, b.constant(s32, 0), y), estimate);
  const reciprocal = b.add(s32, estimate, b.binary(G.UMULH, s32, estimate, error));
  let quotient = b.binary(G.UMULH, s32, x, reciprocal);
  let remainder = b.sub(s32, x, b.mul(s32, quotient, y));
  const one = b.constant(s32, 1);
  const correct = (quotientTo: Dst | undefined, remainderTo: Dst | undefined): void => {
    const fits = b.test(uge, remainder, y);
    if (quotientTo !== undefined) quotient = b.select(quotientTo, fits, b.add(s32, quotient, one), quotient);
    if (remainderTo !== undefined) remainder = b.select(remainderTo, fits, b.sub(s32, remainder, y), remainder);
  };
  correct(results.quotient === undefined ? undefined : s32, s32);
  correct(results.quotient, results.remainder);
}

/** A little less than 2^64 / y. */
function estimateReciprocal(b: Rewriter, y: Reg): Halves {
  const times = (x: Reg, factor: number): Reg => b.fmul(s32, x, b.fconstant(s32, factor));
  const timesPlus = (x: Reg, factor: number, addend: Reg): Reg =>
    b.ternary(G.FMAD, s32, x, b.fconstant(s32, factor), addend);
  const [low, high] = b.unmerge(s32, y).map((half) => b.unary(G.UITOFP, s32, half));
  const whole = times(b.unary(AG.RCP_IFLAG, s32, timesPlus(high, 2 ** 32, low)), 2 ** 64 - 2 ** 42);
  const upper = b.unary(G.INTRINSIC_TRUNC, s32, times(whole, 2 ** -32));
  return [timesPlus(upper, -(2 ** 32), whole), upper].map((half) => b.unary(G.FPTOUI, s32, half));
}

/**
 * What is left of the dividend. The borrow out of the low half is kept apart from the high one, so that subtracting
 * the divisor again can take it in.
 */
interface Rest {
  readonly low: Reg;
  readonly high: Reg;
  readonly whole: Reg;
  readonly borrow: Reg;
  readonly highBeforeBorrow: Reg;
}

function divide64(b: Rewriter, x: Reg, y: Reg, results: Results): void {
  const estimate = estimateReciprocal(b, y);
  const first = b.merge(s64, estimate);
  const negated = b.sub(s64, b.constant(s64, 0), y);
  const newtonStep = (z: Reg): Halves => b.unmerge(s32, b.binary(G.UMULH, s64, z, b.mul(s64, negated, z)));
  const add = (p: Halves, q: Halves): Halves => {
    const [low, carry] = b.pair(G.UADDO, s32, s1, p[0], q[0]);
    return [low, b.pair(G.UADDE, s32, s1, p[1], q[1], carry)[0]];
  };
  const better = add(estimate, newtonStep(first));
  const lastStep = newtonStep(b.merge(s64, better));
  const zero = b.constant(s32, 0);
  const reciprocal = b.merge(s64, add(better, lastStep));

  const [xLow, xHigh] = b.unmerge(s32, x);
  const quotient = b.binary(G.UMULH, s64, x, reciprocal);
  const [takenLow, takenHigh] = b.unmerge(s32, b.mul(s64, y, quotient));
  const [low, borrow] = b.pair(G.USUBO, s32, s1, xLow, takenLow);
  const [high] = b.pair(G.USUBE, s32, s1, xHigh, takenHigh, borrow);
  const rest = { low, high, borrow, highBeforeBorrow: b.sub(s32, xHigh, takenHigh), whole: b.merge(s64, [low, high]) };

  const [yLow, yHigh] = b.unmerge(s32, y);
  const holdsDivisor = (left: Rest): Reg => {
    const byHigh = b.sext(s32, b.test(uge, left.high, yHigh));
    const byLow = b.sext(s32, b.test(uge, left.low, yLow));
    return b.select(s32, b.test(eq, left.high, yHigh), byLow, byHigh);
  };
  const lessDivisor = (left: Rest): Rest => {
    const [low, borrow] = b.pair(G.USUBO, s32, s1, left.low, yLow);
    const [highBeforeBorrow] = b.pair(G.USUBE, s32, s1, left.highBeforeBorrow, yHigh, left.borrow);
    const [high] = b.pair(G.USUBE, s32, s1, highBeforeBorrow, zero, borrow);
    return { low, high, borrow, highBeforeBorrow, whole: b.merge(s64, [low, high]) };
  };
  const isOneShort = holdsDivisor(rest);
  const nextRest = lessDivisor(rest);
  const one = b.constant(s64, 1);
  const nextQuotient = b.add(s64, quotient, one);
  const isTwoShort = holdsDivisor(nextRest);
  const lastQuotient = b.add(s64, nextQuotient, one);
  const lastRest = lessDivisor(nextRest);

  const choose = (dst: Reg | undefined, ifRight: Reg, ifOneShort: Reg, ifTwoShort: Reg): void => {
    if (dst === undefined) return;
    const corrected = b.select(s64, b.test(ne, isTwoShort, zero), ifTwoShort, ifOneShort);
    b.select(dst, b.test(ne, isOneShort, zero), corrected, ifRight);
  };
  choose(results.quotient, quotient, nextQuotient, lastQuotient);
  choose(results.remainder, rest.whole, nextRest.whole, lastRest.whole);
}

function divideUnsigned(b: Rewriter, x: Reg, y: Reg, results: Results): void {
  (b.typeOf(x) === s32 ? divide32 : divide64)(b, x, y, results);
}

/** Divides the magnitudes. The remainder has the sign of the dividend. */
function divideSigned(b: Rewriter, x: Reg, y: Reg, { quotient, remainder }: Results): void {
  const type = b.typeOf(x);
  const top = b.constant(s32, type.bits - 1);
  const signs = [x, y].map((value) => b.ashr(type, value, top));
  const [p, q] = [x, y].map((value, i) => b.add(type, value, signs[i])).map((sum, i) => b.xor(type, sum, signs[i]));
  const unsigned = { quotient: b.regOf(type), remainder: b.regOf(type) };
  divideUnsigned(b, p, q, {
    quotient: quotient === undefined ? undefined : unsigned.quotient,
    remainder: remainder === undefined ? undefined : unsigned.remainder,
  });
  const giveSign = (dst: Reg, magnitude: Reg, sign: Reg): Reg => b.sub(dst, b.xor(type, magnitude, sign), sign);
  if (quotient !== undefined) giveSign(quotient, unsigned.quotient, b.xor(type, signs[0], signs[1]));
  if (remainder !== undefined) giveSign(remainder, unsigned.remainder, signs[0]);
}

const SIGNED: readonly Opcode[] = [G.SDIV, G.SREM, G.SDIVREM];

/** Any of the six opcodes, on 32 or 64 bits. */
export const divide: Expansion = (b, mi) => {
  const { opcode, numDefs } = mi;
  (SIGNED.includes(opcode) ? divideSigned : divideUnsigned)(b, mi.reg(numDefs), mi.reg(numDefs + 1), {
    quotient: opcode === G.SREM || opcode === G.UREM ? undefined : mi.reg(0),
    remainder: opcode === G.SDIV || opcode === G.UDIV ? undefined : mi.reg(numDefs - 1),
  });
};
