// Most rules are code, since each operation has many forms that differ only in what they do to one operand.
import type { SelectionRules } from '@gisel/core/target';
import { floatClassOf, generalClassOf, gprBank } from '../registers.js';
import { vectorRules } from '../vector/select/index.js';
import { arithmeticRules } from './arithmetic.js';
import { atomicRules } from './atomics.js';
import { conditionRules } from './conditions.js';
import { floatRules } from './float.js';
import { logicRules } from './logic.js';
import { memoryRules } from './memory.js';
import { symbolRules } from './symbols.js';
import { systemRules } from './system.js';

const SOURCES = [
  vectorRules,
  floatRules,
  arithmeticRules,
  logicRules,
  conditionRules,
  memoryRules,
  atomicRules,
  symbolRules,
  systemRules,
];

export const selection: SelectionRules = {
  rules: (subtarget) => SOURCES.flatMap((source) => source(subtarget)),
  classFor: ({ bits }, bank) => (bank === gprBank ? generalClassOf(bits) : floatClassOf(Math.max(8, bits))),
};
