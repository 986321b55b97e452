import { floatFormatOfSize } from '../../ir/float.js';
import type { LLT } from '../../ir/llt.js';
import { allOnes } from '../../support/math.js';
import { needs } from '../recipe.js';

/** The fields of a format, for code that treats a number as its bits. */
export interface FloatLayout {
  readonly fractionBits: number;
  /** Where the exponent starts. */
  readonly exponentShift: number;
  /** What a normal number has set between its exponent and its fraction. */
  readonly leadingBit: bigint;
  readonly bias: number;
  readonly signBit: bigint;
  readonly infinity: bigint;
  readonly quietBit: bigint;
  /** The bits of 2^`exponent`. */
  readonly power: (exponent: number) => bigint;
}

export function layoutOf({ elementBits }: LLT): FloatLayout {
  const format = floatFormatOfSize(elementBits);
  needs(format, 'the size of a floating-point format');
  const { fractionBits } = format;
  const exponentShift = fractionBits + (format.hasLeadingBit ? 1 : 0);
  const leadingBit = format.hasLeadingBit ? 1n << BigInt(fractionBits) : 0n;
  const exponentBits = elementBits - 1 - exponentShift;
  const bias = 2 ** (exponentBits - 1) - 1;
  return {
    fractionBits,
    exponentShift,
    leadingBit,
    bias,
    signBit: 1n << BigInt(elementBits - 1),
    infinity: (allOnes(exponentBits) << BigInt(exponentShift)) | leadingBit,
    quietBit: 1n << BigInt(fractionBits - 1),
    power: (exponent) => (BigInt(bias + exponent) << BigInt(exponentShift)) | leadingBit,
  };
}
