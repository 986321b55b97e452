// Bit fields and small integer arithmetic.

export const TWO_32 = 2 ** 32;

/** Bits `high` down to `low`, as the manuals write them. */
export const field = (word: number, high: number, low = high): number => (word << (31 - high)) >>> (31 - high + low);
export const signedField = (word: number, high: number, low: number): number =>
  (word << (31 - high)) >> (31 - high + low);
export const bit = (word: number, index: number): boolean => ((word >>> index) & 1) === 1;

export const alignUp = (value: number, alignment: number): number => Math.ceil(value / alignment) * alignment;

export const lowWord = (value: bigint): number => Number(BigInt.asUintN(32, value));
export const highWord = (value: bigint): number => lowWord(value >> 32n);

export function countOnes(word: number): number {
  let count = 0;
  for (let rest = word | 0; rest !== 0; rest &= rest - 1) count++;
  return count;
}

export function reverseBits(word: number): number {
  let reversed = 0;
  for (let i = 0; i < 32; i++) reversed = (reversed << 1) | ((word >>> i) & 1);
  return reversed;
}

// As the hardware's searches do, these give -1 when there is no such bit.
export const leadingZeros = (word: number): number => (word === 0 ? -1 : Math.clz32(word));
export const trailingZeros = (word: number): number => (word === 0 ? -1 : 31 - Math.clz32(word & -word));
export const leadingSigns = (word: number): number => leadingZeros(word ^ (word >> 31));

export function multiplyHigh(a: number, b: number): number {
  const lowPart = Math.floor((a * (b & 0xffff)) / 0x10000);
  return Math.floor((a * Math.floor(b / 0x10000) + lowPart) / 0x10000);
}

export const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);
