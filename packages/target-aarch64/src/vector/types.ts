// The vectors that NEON computes on: integers or floats that fill a D or a Q register.
import { LLT, s64 } from '@gisel/core';

export const v2s64 = LLT.vector(2, s64);

export const isLaneWidth = (bits: number): boolean => bits === 8 || bits === 16 || bits === 32 || bits === 64;

export const isNative = ({ isVector, element, bits }: LLT): boolean =>
  isVector && element.isScalar && (bits === 64 || bits === 128) && isLaneWidth(element.bits);

/** A test for the native vectors whose lanes have one of these widths. */
export const withLanesOf =
  (...widths: number[]) =>
  (type: LLT): boolean =>
    isNative(type) && widths.includes(type.elementBits);

/** The vector of `bits` in all. */
export const filling = (bits: number, laneBits: number): LLT => LLT.vector(bits / laneBits, LLT.scalar(laneBits));
