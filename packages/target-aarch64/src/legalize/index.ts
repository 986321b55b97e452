// What AArch64 has. The first rule that matches decides, and core's defaults bring everything else down to these.
import { s64 } from '@gisel/core';
import { type LegalityRules, scalarDefaults } from '@gisel/core/target';
import { SP } from '../registers.js';
import { vectorLegality } from '../vector/legalize.js';
import { atomicLegality } from './atomics.js';
import { environmentLegality } from './environment.js';
import { floatLegality } from './float.js';
import { integerLegality } from './integer.js';
import { memoryLegality } from './memory.js';

const PARTS = [vectorLegality, floatLegality, environmentLegality, integerLegality, atomicLegality, memoryLegality];

export const legality: LegalityRules = (rules, subtarget) => {
  for (const part of PARTS) part(rules, subtarget);
  scalarDefaults(rules, { word: s64, stackPointer: SP });
};
