// Rules are made for one root opcode at a time, when a program first has it.
import type { SelectionRules } from '@gisel/core/target';
import { floatRules } from '../float/select.js';
import { integerLines } from '../instructions/index.js';
import { integerClassOf, gprBank, vr128 } from '../registers.js';
import { vectorRules } from '../vector/legalize.js';
import { arithmeticRules } from './arithmetic.js';
import { atomicRules } from './atomics.js';
import { castRules } from './casts.js';
import { conditionRules } from './conditions.js';
import { memoryRules } from './memory.js';
import { type RuleSource, rulesFromTable } from './rule-sources.js';
import { shiftRules } from './shifts.js';
import { symbolRules } from './symbols.js';
import { systemRules } from './system.js';
import { wideRules } from './wide.js';

/** Of two patterns of one size, the earlier wins. */
const SOURCES: readonly RuleSource[] = [
  vectorRules,
  floatRules,
  arithmeticRules,
  shiftRules,
  wideRules,
  castRules,
  conditionRules,
  memoryRules,
  atomicRules,
  systemRules,
  symbolRules,
  rulesFromTable(integerLines),
];

export const selection: SelectionRules = {
  rulesAt: (root, subtarget) => SOURCES.flatMap((source) => source(root, subtarget)),
  classFor: (type, bank) => (bank === gprBank ? integerClassOf(Math.max(8, type.bits)) : vr128),
};
