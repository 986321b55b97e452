// Float functions that JavaScript lacks: exact fused multiply-add, and the steps of division and of range reduction.
import {
  doubleFromWords,
  exponentOf,
  highWordOfDouble,
  isNegative,
  lowWordOfDouble,
  powerOfTwo,
  SINGLE,
  withSignOf,
  type Format,
} from '../machine/floats.js';
import type { Lane } from '../machine/operand.js';
import { Mode } from '../machine/wave.js';

const isOrdinary = (value: number): boolean => value !== 0 && Number.isFinite(value);

/** `value` times two to the `power`, rounded once. */
export function ldexp(value: number, power: number): number {
  if (!isOrdinary(value)) return value;
  const exponent = exponentOf(value);
  const half = exponent >> 1;
  const significand = value * powerOfTwo(-half) * powerOfTwo(half - exponent);
  const wanted = exponent + power;
  if (wanted > 1023) return significand * Infinity;
  if (wanted >= -1022) return significand * powerOfTwo(wanted);
  return significand * powerOfTwo(Math.max(wanted + 1022, -100)) * powerOfTwo(-1022);
}

export const frexpExponent = (value: number): number => (isOrdinary(value) ? exponentOf(value) + 1 : 0);
export const frexpMantissa = (value: number): number => ldexp(value, -frexpExponent(value));

/**
 * For singles and halves. Their product is exact in a double, and the sum is rounded to odd, so that rounding it again
 * to the narrow format gives what one rounding would.
 */
export function narrowFma(a: number, b: number, c: number): number {
  const product = a * b;
  const sum = product + c;
  const fromC = sum - product;
  const error = product - (sum - fromC) + (c - fromC);
  if (!isOrdinary(error) || lowWordOfDouble(sum) & 1) return sum;
  const isAway = error > 0 === sum > 0;
  const low = lowWordOfDouble(sum);
  return doubleFromWords(low + (isAway ? 1 : -1), highWordOfDouble(sum) - Number(!isAway && low === 0));
}

/** A finite value is the first times two to the second. */
function split(value: number): [bigint, number] {
  const power = exponentOf(value) - 52;
  return [BigInt(ldexp(value, -power)), power];
}

function roundToDouble(significand: bigint, power: number): number {
  if (significand < 0n) return -roundToDouble(-significand, power);
  const digits = significand.toString(16);
  const length = 4 * digits.length + 28 - Math.clz32(parseInt(digits[0], 16));
  const dropped = Math.max(length - 53, -1074 - power, 0);
  if (dropped === 0) return ldexp(Number(significand), power);
  const kept = significand >> BigInt(dropped);
  const excess = significand - (kept << BigInt(dropped)) - (1n << BigInt(dropped - 1));
  return ldexp(Number(excess > 0n ? kept + 1n : excess < 0n ? kept : kept + (kept & 1n)), power + dropped);
}

/** (a * b + c) times two to the `power`, rounded once. */
export function doubleFma(a: number, b: number, c: number, power = 0): number {
  if (!isOrdinary(a) || !isOrdinary(b)) return ldexp(a * b + c, power);
  if (!Number.isFinite(c)) return c;
  const [[x, xPower], [y, yPower]] = [split(a), split(b)];
  const productPower = xPower + yPower;
  const [z, zPower] = c === 0 ? [0n, productPower] : split(c);
  const least = Math.min(productPower, zPower);
  return roundToDouble(((x * y) << BigInt(productPower - least)) + (z << BigInt(zPower - least)), least + power);
}

/** `signalling` has a bit for each of the two that is a signalling NaN. */
export function pick(choose: typeof Math.min, a: number, b: number, signalling: number, lane: Lane): number {
  if (signalling && lane.mode & Mode.ieee) return NaN;
  return Number.isNaN(a) ? b : Number.isNaN(b) ? a : choose(a, b);
}

const divisionShift = (format: Format): number => (format === SINGLE ? 64 : 128);

/** Scales `value`, which is one of the other two, so that a division's steps stay normal. The flag asks to undo it. */
export function divisionScale(format: Format, value: number, divisor: number, dividend: number, lane: Lane): number {
  const shift = divisionShift(format);
  const isTiny = (x: number): boolean => Math.abs(x) < format.leastNormal;
  const scaleOnly = (operand: number, power: number): number => {
    lane.flag = 1;
    return value === operand ? ldexp(value, power) : value;
  };
  if (divisor === 0 || dividend === 0) return NaN;
  if (exponentOf(dividend) - exponentOf(divisor) >= (format === SINGLE ? 96 : 768)) return scaleOnly(divisor, shift);
  if (isTiny(divisor)) return ldexp(value, shift);
  if (isTiny(1 / divisor)) return isTiny(dividend / divisor) ? scaleOnly(divisor, -shift) : ldexp(value, -shift);
  if (isTiny(dividend / divisor)) return scaleOnly(dividend, shift);
  return exponentOf(dividend) + format.bias <= (format === SINGLE ? 24 : 53) ? ldexp(value, shift) : value;
}

/** The power of two that undoes `divisionScale` for this estimate of the quotient. */
export const divisionUnscale = (format: Format, quotient: number, { flag }: Lane): number =>
  flag * (Math.abs(quotient) >= 1 ? 1 : -1) * divisionShift(format);

/** Gives a quotient its sign, and replaces it in the cases that a division's steps get wrong. */
export function divisionFixup(format: Format, quotient: number, divisor: number, dividend: number): number {
  if (!isOrdinary(divisor) || !isOrdinary(dividend)) return dividend / divisor;
  const sign = isNegative(divisor) === isNegative(dividend) ? 1 : -1;
  if (exponentOf(dividend) - exponentOf(divisor) < (format === SINGLE ? -150 : -1075)) return sign * 0;
  return sign * (Number.isNaN(quotient) ? Infinity : Math.abs(quotient));
}

const FRACTION_BITS = 1200;
let twoOverPi: bigint | undefined;

/** By Machin's formula, pi = 16 atan(1/5) - 4 atan(1/239), in fixed point. */
function computeTwoOverPi(): bigint {
  const one = 1n << BigInt(FRACTION_BITS + 64);
  const arccot = (x: bigint): bigint => {
    let sum = 0n;
    for (let term = one / x, n = 1n; term !== 0n; term /= -x * x, n += 2n) sum += term / n;
    return sum;
  };
  return (one << BigInt(FRACTION_BITS + 1)) / (16n * arccot(5n) - 4n * arccot(239n));
}

/** The `segment`th 53 bits of 2/pi, counted from the first that matters for an angle of this size. */
export function trigPreop(angle: number, segment: number): number {
  const exponent = exponentOf(angle);
  const end = 53 * ((segment & 31) + 1) + Math.max(0, exponent - 54);
  const bits = BigInt.asUintN(53, (twoOverPi ??= computeTwoOverPi()) >> BigInt(FRACTION_BITS - end));
  return ldexp(Number(bits), (exponent >= 945 ? 128 : 0) - end);
}

/** The angle is in turns. It is folded into a quarter turn first, so that the zeros are exact. */
export function sineOfTurns(turns: number): number {
  if (turns === 0) return turns;
  const angle = turns - Math.round(turns);
  return Math.sin(2 * Math.PI * (Math.abs(angle) > 0.25 ? withSignOf(0.5, angle) - angle : angle));
}

export const cosineOfTurns = (turns: number): number => sineOfTurns(0.25 - Math.abs(turns - Math.round(turns)));
