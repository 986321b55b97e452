// What takes more than one instruction to select. The rest is in the `pattern` column of the instruction table.
import type { LLT, Subtarget } from '@gisel/core';
import type { RegBank, RegClass, SelectionRules } from '@gisel/core/target';
import { optimizingRules } from '../optimise/rules.js';
import { afgr64, fgr32, fgr64, gpr32, gprBank, msa128 } from '../registers.js';
import { isFp64 } from '../subtarget.js';
import { addressRules } from './addresses.js';
import { atomicRules } from './atomics.js';
import { conditionRules } from './conditions.js';
import { floatRules } from './float.js';
import { divisionChecks, integerRules } from './integer.js';
import { memoryRules } from './memory.js';
import { exactSigns } from './signs.js';

const VECTOR_CLASSES: Readonly<Record<number, RegClass>> = { 16: msa128.B, 8: msa128.H, 4: msa128.W, 2: msa128.D };

function classFor(type: LLT, bank: RegBank, subtarget: Subtarget): RegClass | undefined {
  if (type.bits <= 32) return bank === gprBank ? gpr32 : fgr32;
  if (bank === gprBank) return undefined;
  if (type.bits === 64) return isFp64(subtarget) ? fgr64 : afgr64;
  return type.bits === 128 ? VECTOR_CLASSES[type.lanes] : undefined;
}

export const selection: SelectionRules = {
  rules: (subtarget) =>
    [integerRules, conditionRules, floatRules, memoryRules, addressRules, atomicRules].flatMap((of) => of(subtarget)),
  optimizingRules,
  classFor,
  finishers: new Map([...divisionChecks, ...exactSigns]),
};
