// As in LLVM, the legalizer accepts a merge of any number of words, but tuples of registers come only in some lengths.
import { type LLT, type Pass, s32 } from '@gisel/core';
import { dissolveValues } from '@gisel/core/target';
import { hasTuple } from './types.js';

const isTooLong = ({ bits }: LLT): boolean => bits > 12 * 32 && !hasTuple(bits);

export const dissolveLongValues: Pass = {
  name: 'amdgpu-dissolve-long-values',
  run: (fn) => dissolveValues(fn, s32, isTooLong),
};
