// What x86-64 has. The first rule that matches decides, and core's defaults bring everything else down to these.
import { s64 } from '@gisel/core';
import { type LegalityRules, scalarDefaults } from '@gisel/core/target';
import { floatLegality } from '../float/legalize.js';
import { intrinsicLegality } from '../intrinsics/index.js';
import { RSP } from '../registers.js';
import { vectorIntrinsicLegality } from '../vector/intrinsics.js';
import { vectorLegality } from '../vector/legalize.js';
import { atomicLegality } from './atomics.js';
import { integerLegality } from './integer.js';
import { memoryLegality } from './memory.js';
import { pairLegality } from './pairs.js';

const PARTS: readonly LegalityRules[] = [
  // Those for floats and vectors come first.
  vectorLegality,
  floatLegality,
  integerLegality,
  pairLegality,
  atomicLegality,
  memoryLegality,
  intrinsicLegality,
  vectorIntrinsicLegality,
];

export const legality: LegalityRules = (rules, subtarget) => {
  for (const part of PARTS) part(rules, subtarget);
  scalarDefaults(rules, { word: s64, stackPointer: RSP });
};
