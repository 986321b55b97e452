export const isPowerOf2 = (value: number): boolean =>
  Number.isSafeInteger(value) && value > 0 && 2 ** Math.round(Math.log2(value)) === value;

/** Rounded down. For values below 2^32. */
export const log2 = (value: number): number => 31 - Math.clz32(value);

/** The least power of two that is at least `value`. */
export const ceilPowerOf2 = (value: number): number => (value <= 1 ? 1 : powerOf2(log2(value - 1) + 1));

export const alignUp = (value: number, align: number): number => value + ((align - (value % align)) % align);

/** The alignment that remains `offset` bytes from an address aligned to `align`. */
export function alignmentAt(align: number, offset: number): number {
  const lowestBit = offset & -offset;
  return lowestBit === 0 ? align : Math.min(align, Math.abs(lowestBit));
}

/** `**` is a library call, even with a base of 2. */
const powerOf2 = (exponent: number): number => (exponent < 30 ? 1 << exponent : 2 ** exponent);

export const fitsSigned = (value: number, bits: number): boolean =>
  value >= -powerOf2(bits - 1) && value < powerOf2(bits - 1);

export const fitsUnsigned = (value: number, bits: number): boolean => value >= 0 && value < powerOf2(bits);

const MASKS = Array.from({ length: 65 }, (_, bits) => (1n << BigInt(bits)) - 1n);

export const allOnes = (bits: number): bigint => (bits >= 0 && bits <= 64 ? MASKS[bits] : (1n << BigInt(bits)) - 1n);

/** The number of bits that a value of zero or more needs. */
export function bitLength(value: bigint): number {
  if (value < 0n || value > 0xffff_ffff_ffff_ffffn) return value.toString(2).length;
  return value <= 0xffff_ffffn ? 32 - Math.clz32(Number(value)) : 64 - Math.clz32(Number(value >> 32n));
}

/** How many of the lowest bits are 0; of 0 itself, none. */
export const trailingZeros = (value: bigint): number => Math.max(0, bitLength(value & -value) - 1);

/** How many bits of a value of zero or more are set. */
export function popCount(value: bigint): number {
  if (value < 0n || value > 0xffff_ffffn) return value.toString(2).replaceAll('0', '').length;
  let count = 0;
  for (let rest = Number(value) | 0; rest !== 0; rest &= rest - 1) count++;
  return count;
}

export const repeatedByte = (byte: number, bits: number): bigint => (allOnes(bits) / 255n) * BigInt(byte);
