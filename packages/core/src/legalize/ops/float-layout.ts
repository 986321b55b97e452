import { floatFormatOfSize } from '../../ir/float.js';
import type { LLT } from '../../ir/llt.js';
import { allOnes } from '../../support/math.js';
import { needs } from '../recipe.js';

/** The fields of an IEEE format, for code that treats a number as its bits. */
export interface FloatLayout {
  readonly fractionBits: number;
  readonly bias: number;
  readonly signBit: bigint;
  /** The bits of infinity, which are also the mask of the exponent. */
  readonly infinity: bigint;
  readonly quietBit: bigint;
  /** The bits of 2^`exponent`. */
  readonly power: (exponent: number) => bigint;
}

export function layoutOf({ elementBits }: LLT): FloatLayout {
  const format = floatFormatOfSize(elementBits);
  needs(format, 'the size of a floating-point format');
  const { fractionBits } = format;
  const exponentBits = elementBits - 1 - fractionBits;
  const bias = 2 ** (exponentBits - 1) - 1;
  return {
    fractionBits,
    bias,
    signBit: 1n << BigInt(elementBits - 1),
    infinity: allOnes(exponentBits) << BigInt(fractionBits),
    quietBit: 1n << BigInt(fractionBits - 1),
    power: (exponent) => BigInt(bias + exponent) << BigInt(fractionBits),
  };
}
