// Pointers, loads and stores.
import type { Subtarget } from '@gisel/core';
import { type Access, type LegalityRules, flatMemory, isPowerOf2 } from '@gisel/core/target';
import { SCALARS } from './types.js';

export const isAlignedEnough = ({ isAtomic, isAligned }: Access, subtarget: Subtarget): boolean =>
  isAligned || !(isAtomic || subtarget.has('strict-align'));

export const fitsRegister = ({ bits }: Access): boolean => bits >= 8 && bits <= 64 && isPowerOf2(bits);

export const memoryLegality: LegalityRules = (rules, subtarget) =>
  flatMemory(SCALARS, (access) => fitsRegister(access) && isAlignedEnough(access, subtarget))(rules, subtarget);
