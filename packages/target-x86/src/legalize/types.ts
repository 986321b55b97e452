// Arithmetic is done in 32 or 64 bits, since a narrower write would wait for the rest of its register. Selection finds
// the byte and word instructions again where they pay. A condition is 0 or 1 in 32 bits.
import { type LLT, s32, s64 } from '@gisel/core';

export const INTEGERS: readonly LLT[] = [s32, s64];

/** Of any address space, such as those of `fs` and `gs`. */
export const isAddress = (type: LLT): boolean => type.isPointer && type.bits === 64;

/** What a general register holds. */
export const isWord = (type: LLT): boolean => type === s32 || type === s64 || isAddress(type);
