// What x86-64 has. The first rule that matches decides, and core's defaults bring everything else down to these.
import { G } from '@gisel/core';
import { type LegalityRules, scalarLegality } from '@gisel/core/target';
import { floatLegality } from '../float/legalize.js';
import { intrinsicLegality } from '../intrinsics/index.js';
import { vectorIntrinsicLegality } from '../vector/intrinsics.js';
import { vectorLegality } from '../vector/legalize.js';
import { atomicLegality } from './atomics.js';
import { integerLegality } from './integer.js';
import { memoryLegality } from './memory.js';
import { pairLegality } from './pairs.js';
import { INTEGERS } from './types.js';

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

export const legality = scalarLegality(INTEGERS, (rules, subtarget) => {
  for (const part of PARTS) part(rules, subtarget);
  // The calling convention lowers `va_start`, since a `va_list` may be more than a pointer.
  rules.on(G.VASTART).unsupported();
});
