// Arithmetic is done in 32 or 64 bits, on integers and floats alike. A condition is 0 or 1.
import { type LLT, s32, s64 } from '@gisel/core';

export const SCALARS: readonly LLT[] = [s32, s64];

export const isAddress = (type: LLT): boolean => type.isPointer && type.bits === 64;

/** What a general register holds. */
export const isWord = (type: LLT): boolean => type === s32 || type === s64 || isAddress(type);
