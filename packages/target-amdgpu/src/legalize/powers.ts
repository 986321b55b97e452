// Powers go through a logarithm, which a negative base does not have and a half holds too roughly. So they are computed
// on the magnitude, as singles, and then given their sign.
import { FloatPredicate, G, InstrFlag, type Predicate, type Reg, s1, s32 } from '@gisel/core';
import { type Expansion, needs } from '@gisel/core/target';
import { FloatBuilder, builderFor, floatExpansion } from './float-builder.js';

const { oeq, ogt, olt, une } = FloatPredicate;

/** The logarithm of 0 is infinite, whatever the flags say of the sources and the result. */
const singles = ({ b, flags }: FloatBuilder): FloatBuilder =>
  new FloatBuilder(b, s32, flags & InstrFlag.ApproximateFunctions);

const toSingle = (f: FloatBuilder, x: Reg): Reg => (f.b.typeOf(x) === s32 ? x : f.unary(G.FPEXT, x));

const finish = ({ b, type }: FloatBuilder, dst: Reg, single: Reg): Reg =>
  b.unary(type === s32 ? G.COPY : G.FPTRUNC, dst, single);

/** 2^(y log2 |x|). In the legacy product, zero times anything is zero, as x^0 and 1^y need. */
function signedPower(f: FloatBuilder, x: Reg, y: Reg, isOdd: Reg): Reg {
  const magnitude = f.unary(G.FEXP2, f.call('fmul.legacy', [f.unary(G.FLOG2, f.unary(G.FABS, x)), y]));
  return f.select(isOdd, f.binary(G.FCOPYSIGN, magnitude, x), magnitude);
}

export const power = floatExpansion((original, dst, base, exponent) => {
  const f = singles(original);
  const [x, y] = [toSingle(f, base), toSingle(f, exponent)];
  const both = (p: Reg, q: Reg): Reg => f.b.and(s1, p, q);
  const testWhole = (predicate: Predicate, value: Reg): Reg =>
    f.test(predicate, f.unary(G.INTRINSIC_TRUNC, value), value);
  const isOdd = both(testWhole(oeq, y), testWhole(une, f.mul(y, f.constant(0.5))));
  const isFiniteBelowZero = both(f.test(olt, x, f.constant(0)), f.test(ogt, x, f.constant(-Infinity)));
  const isComplex = both(isFiniteBelowZero, testWhole(une, y));
  finish(original, dst, f.select(isComplex, f.constant(NaN), signedPower(f, x, y, isOdd)));
});

/** A known exponent takes a square for each of its bits. */
export const integerPower: Expansion = (b, mi) => {
  const [dst, x, exponent] = mi.regs(0);
  const f = builderFor(b, mi);
  const known = b.unsignedConstant(exponent);
  if (known === undefined) {
    needs(f.type.bits <= 32, 'a constant exponent');
    const single = singles(f);
    const y = single.unary(G.SITOFP, exponent);
    return finish(f, dst, signedPower(single, toSingle(single, x), y, b.resize(G.ANYEXT, s1, exponent)));
  }
  if (known === 0n) return b.fconstant(dst, 1);
  const n = BigInt.asIntN(mi.type(2).bits, known);
  let product = x;
  for (const bit of (n < 0n ? -n : n).toString(2).slice(1)) {
    product = f.mul(product, product);
    if (bit === '1') product = f.mul(product, x);
  }
  return n < 0n ? f.binary(G.FDIV, f.constant(1), product, dst) : b.copy(dst, product);
};
