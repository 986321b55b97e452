// The constants that the encoding of a source has a code for. They take no room, and no place on the constant bus.
import type { FloatConstant } from '@gisel/core';
import type { Gpu } from './gpu.js';
import type { ValueType } from './instructions/row.js';

/** In the order of their codes: 0.5, 1, 2 and 4, each with either sign, and then 1/(2 pi). */
export const INLINE_HALVES = [0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400, 0x3118];
export const INLINE_FLOATS = [
  0x3f000000, 0xbf000000, 0x3f800000, 0xbf800000, 0x40000000, 0xc0000000, 0x40800000, 0xc0800000, 0x3e22f983,
];
export const INLINE_DOUBLES = [0x3fen, 0xbfen, 0x3ffn, 0xbffn, 0x400n, 0xc00n, 0x401n, 0xc01n]
  .map((top) => top << 52n)
  .concat(0x3fc45f306dc9c882n);
const INVERSE_2PI = 8;

export const isInlineInteger = (value: number | bigint): boolean => value >= -16 && value <= 64;

/** `place` is in one of those lists, or -1. */
export const isInlineFloat = (place: number, gpu: Gpu): boolean => (place === INVERSE_2PI ? gpu.hasInv2Pi : place >= 0);

/** In a format of any of the three sizes. */
export const isInverse2Pi = ({ format, bits }: FloatConstant): boolean =>
  bits ===
  BigInt((format.bits === 16 ? INLINE_HALVES : format.bits === 32 ? INLINE_FLOATS : INLINE_DOUBLES)[INVERSE_2PI]);

export const isWide = (type: ValueType, gpu: Gpu): boolean =>
  type === 'i64' || type === 'f64' || (type === 'mask' && gpu.waveSize === 64);

const isInlineHalf = (bits: number, gpu: Gpu): boolean => isInlineFloat(INLINE_HALVES.indexOf(bits), gpu);
const isInlineWord = (word: number, gpu: Gpu): boolean =>
  isInlineInteger(word) || isInlineFloat(INLINE_FLOATS.indexOf(word >>> 0), gpu);
const isInlinePair = (pair: bigint, gpu: Gpu): boolean =>
  isInlineInteger(pair) || isInlineFloat(INLINE_DOUBLES.indexOf(BigInt.asUintN(64, pair)), gpu);

export function isInlineConstant(value: bigint, type: ValueType, gpu: Gpu): boolean {
  if (isWide(type, gpu)) return isInlinePair(BigInt.asIntN(64, value), gpu);
  const near = Number(value);
  const word = Number.isSafeInteger(near) ? near | 0 : Number(BigInt.asIntN(32, value));
  switch (type) {
    case 'f16':
      if (!gpu.has16BitInsts || near < -0x8000 || near > 0xffff) return false;
      return isInlineInteger((word << 16) >> 16) || isInlineHalf(word & 0xffff, gpu);
    case 'v2f16':
      return isInlineInteger(word) || isInlineHalf(word, gpu);
    case 'v2f32':
      return isInlineInteger(near) || (near === word >>> 0 && !isInlineInteger(word) && isInlineWord(word, gpu));
    default:
      return isInlineWord(word, gpu);
  }
}
