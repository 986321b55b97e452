// The three float formats. A value of any of them is held exactly in a number; NaNs lose their sign and payload.

export interface Format {
  readonly leastNormal: number;
  readonly bias: number;
}

export const HALF: Format = { leastNormal: 2 ** -14, bias: 15 };
export const SINGLE: Format = { leastNormal: 2 ** -126, bias: 127 };
export const DOUBLE: Format = { leastNormal: 2 ** -1022, bias: 1023 };

const cast = new DataView(new ArrayBuffer(8));

export function singleFromBits(bits: number): number {
  cast.setUint32(0, bits);
  return cast.getFloat32(0);
}

export function bitsOfSingle(value: number): number {
  if (Number.isNaN(value)) return 0x7fc00000;
  cast.setFloat32(0, value);
  return cast.getUint32(0);
}

export function doubleFromWords(low: number, high: number): number {
  cast.setUint32(0, high);
  cast.setUint32(4, low);
  return cast.getFloat64(0);
}

export function highWordOfDouble(value: number): number {
  if (Number.isNaN(value)) return 0x7ff80000;
  cast.setFloat64(0, value);
  return cast.getUint32(0);
}

export function lowWordOfDouble(value: number): number {
  if (Number.isNaN(value)) return 0;
  cast.setFloat64(0, value);
  return cast.getUint32(4);
}

/** For exponents of normal doubles. `2 ** n` is not promised to be exact. */
export const powerOfTwo = (exponent: number): number => doubleFromWords(0, (exponent + 1023) << 20);

/** The floor of the logarithm of a finite value that is not zero. */
export function exponentOf(value: number): number {
  const biased = (highWordOfDouble(value) >>> 20) & 0x7ff;
  return biased === 0 && value !== 0 ? exponentOf(value * powerOfTwo(64)) - 64 : biased - 1023;
}

export const isNegative = (value: number): boolean => value < 0 || Object.is(value, -0);
export const withSignOf = (magnitude: number, value: number): number => (isNegative(value) ? -magnitude : magnitude);

export const flush = (value: number, { leastNormal }: Format): number =>
  Math.abs(value) < leastNormal ? value * 0 : value;

export function roundToEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

export function roundToHalf(value: number, round = roundToEven): number {
  if (value === 0 || !Number.isFinite(value)) return value;
  const unit = powerOfTwo(Math.max(exponentOf(value), -14) - 10);
  const rounded = round(value / unit) * unit;
  return Math.abs(rounded) > 65504 ? rounded * Infinity : rounded;
}

export function halfFromBits(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 0x3ff;
  const sign = bits & 0x8000 ? -1 : 1;
  if (exponent === 31) return fraction === 0 ? sign * Infinity : NaN;
  return sign * (exponent === 0 ? 2 * fraction : fraction + 0x400) * powerOfTwo(exponent - 25);
}

/** The value must be one that a half can hold. */
export function bitsOfHalf(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const sign = isNegative(value) ? 0x8000 : 0;
  if (!Number.isFinite(value)) return sign | 0x7c00;
  const exponent = Math.max(exponentOf(value), -14);
  return sign | (((exponent + 14) << 10) + Math.abs(value) * powerOfTwo(10 - exponent));
}

/** A bfloat is the high half of a single. It is rounded from one, to nearest or even. */
export function bitsOfBfloat(value: number): number {
  const bits = bitsOfSingle(value);
  return (bits + 0x7fff + ((bits >>> 16) & 1)) >>> 16;
}
