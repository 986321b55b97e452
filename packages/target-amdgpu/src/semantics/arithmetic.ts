// What the target's own arithmetic means, for the interpreter. Estimates that the hardware gives to 1 ulp are exact here.
import { type FloatFormat, FloatFormats, Outcome } from '@gisel/core';
import type { OperationKit, OperationRow, Real, Step } from '@gisel/core/check';
import { bitLength } from '@gisel/core/target';
import { AG } from '../instructions/generic.js';
import { intrinsicName } from '../intrinsics.js';

function integerOperations({ signed, unsigned }: OperationKit): OperationRow[] {
  const leadingZeros = (x: bigint, bits: number): bigint => (x === 0n ? -1n : BigInt(bits - bitLength(x)));
  const field =
    (extend: typeof BigInt.asIntN) =>
    ([x, start, width]: readonly bigint[], bits: number): bigint =>
      extend(Number(width & BigInt(bits - 1)), x >> (start & BigInt(bits - 1)));
  return [
    [AG.FFBH_U32, unsigned(([x], bits) => leadingZeros(x, bits))],
    [AG.FFBL_B32, unsigned(([x]) => (x === 0n ? -1n : BigInt(bitLength(x & -x) - 1)))],
    [AG.MAD_U64_U32, unsigned(([x, y, z]) => [x * y + z, (x * y + z) >> 64n])],
    [intrinsicName('sffbh'), signed(([x], bits) => leadingZeros(x < 0n ? ~x : x, bits))],
    [intrinsicName('ubfe'), unsigned(field((bits, value) => BigInt.asUintN(bits, value)))],
    [intrinsicName('sbfe'), signed(field((bits, value) => BigInt.asIntN(bits, value)))],
  ];
}

function formatOf({ results }: Step): FloatFormat {
  const { half, float, double } = FloatFormats;
  return results[0].bits === 16 ? half : results[0].bits === 32 ? float : double;
}

const smallestNormalExponent = ({ bits, fractionBits }: FloatFormat): number => 3 - 2 ** (bits - fractionBits - 2);

const isDenormal = (x: Real, format: FloatFormat): boolean =>
  x.isFinite && !x.isZero && x.exponent < smallestNormalExponent(format);

function floatOperations({ floating, Real }: OperationKit): OperationRow[] {
  const [zero, one] = [Real.of(0), Real.of(1)];
  const flushed = (x: Real, step: Step): Real =>
    step.results[0].bits === 32 && isDenormal(x, FloatFormats.float) ? zero.withSign(x.isNegative) : x;
  /** The 32-bit estimates know no denormals, whatever the mode. */
  const estimate = (compute: (x: Real) => Real): OperationRow[1] =>
    floating('f=f', ([x], step) => flushed(compute(flushed(x, step)), step));
  const inDouble = (compute: (x: number) => number): OperationRow[1] => estimate((x) => Real.of(compute(x.value)));
  const fraction = ([x]: readonly Real[], step: Step): Real => {
    const exact = x.plus(x.integral('down').negated());
    const belowOne = one.plus(one.scaled(-1 - formatOf(step).fractionBits).negated());
    return exact.compare(belowOne) === Outcome.Greater ? belowOne : exact;
  };
  const hasExponent = (x: Real): boolean => x.isFinite && !x.isZero;
  return [
    [AG.RCP_IFLAG, estimate((x) => one.over(x))],
    [intrinsicName('rcp'), estimate((x) => one.over(x))],
    [intrinsicName('rsq'), estimate((x) => one.over(x.squareRoot()))],
    [intrinsicName('sqrt'), estimate((x) => x.squareRoot())],
    [intrinsicName('log'), inDouble(Math.log2)],
    [intrinsicName('exp2'), inDouble((x) => 2 ** x)],
    [intrinsicName('sin'), inDouble((turns) => Math.sin(2 * Math.PI * (turns % 1)))],
    [intrinsicName('cos'), inDouble((turns) => Math.cos(2 * Math.PI * (turns % 1)))],
    [intrinsicName('fract'), floating('f=f', fraction)],
    [intrinsicName('frexp.mant'), floating('f=f', ([x]) => (hasExponent(x) ? x.scaled(-x.exponent) : x))],
    [intrinsicName('frexp.exp'), floating('s=f', ([x]) => (hasExponent(x) ? Real.of(x.exponent) : zero))],
    [intrinsicName('fmul.legacy'), floating('f=ff', ([x, y]) => (x.isZero || y.isZero ? zero : x.times(y)))],
  ];
}

/** The three steps that keep a division by Newton's method away from the ends of the range. */
function divisionOperations({ floating, Real }: OperationKit): OperationRow[] {
  const one = Real.of(1);
  const shiftOf = (format: FloatFormat): number => (format.bits === 32 ? 64 : 128);

  /** In steps of `shiftOf`: how far the dividend and the divisor are each scaled up. */
  function scaling(x: Real, y: Real, format: FloatFormat): [number, number] {
    if (!x.isFinite || !y.isFinite) return [0, 0];
    const isQuotientTiny = isDenormal(x.over(y), format);
    if (x.exponent - y.exponent >= (format.bits === 32 ? 96 : 768)) return [0, 1];
    if (isDenormal(y, format)) return [1, 1];
    if (isDenormal(one.over(y), format)) return [isQuotientTiny ? 0 : -1, -1];
    if (isQuotientTiny) return [1, 0];
    return x.exponent <= smallestNormalExponent(format) + format.fractionBits ? [1, 1] : [0, 0];
  }

  function scale([x, y]: readonly Real[], step: Step): Real[] {
    if (x.isZero || y.isZero) return [Real.NAN, Real.of(0)];
    const format = formatOf(step);
    const [ofDividend, ofDivisor] = scaling(x, y, format);
    const [source, steps] = step.immediate === 0 ? [y, ofDivisor] : [x, ofDividend];
    return [source.scaled(steps * shiftOf(format)), Real.of(Number(ofDividend !== ofDivisor))];
  }

  /** A quotient that was scaled is far from 1, and goes back further that way. */
  function lastStep([rest, inverse, quotient, rescales]: readonly Real[], step: Step): Real {
    const shift = rescales.isZero || !quotient.isFinite ? 0 : shiftOf(formatOf(step));
    return rest
      .times(inverse)
      .plus(quotient)
      .scaled(!quotient.isZero && quotient.exponent > 0 ? shift : -shift);
  }

  /** Only a quotient of two finite numbers that is itself in range comes from the iteration. */
  function fixUp([quotient, y, x]: readonly Real[], step: Step): Real {
    const exact = x.over(y).rounded(formatOf(step));
    const isSpecial = !exact.isFinite || exact.isZero;
    return isSpecial ? exact : quotient.withSign(exact.isNegative);
  }

  return [
    [intrinsicName('div.scale'), floating('fb=ff', scale)],
    [intrinsicName('div.fmas'), floating('f=fffu', lastStep)],
    [intrinsicName('div.fixup'), floating('f=fff', fixUp)],
  ];
}

export const arithmeticOperations = (kit: OperationKit): OperationRow[] => [
  ...integerOperations(kit),
  ...floatOperations(kit),
  ...divisionOperations(kit),
];
