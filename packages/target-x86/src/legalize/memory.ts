// Pointers, loads and stores.
import { type Access, flatMemory, isPowerOf2 } from '@gisel/core/target';
import { INTEGERS } from './types.js';

/** At any alignment, unless it is atomic. */
export const isOneAccess = ({ bits, isAtomic, isAligned }: Access): boolean =>
  bits >= 8 && bits <= 64 && isPowerOf2(bits) && (isAligned || !isAtomic);

export const memoryLegality = flatMemory(INTEGERS, isOneAccess);
