// What AArch64 has. The first rule that matches decides, and core's defaults bring everything else down to these.
import { G } from '@gisel/core';
import { scalarLegality } from '@gisel/core/target';
import { vectorLegality } from '../vector/legalize.js';
import { atomicLegality } from './atomics.js';
import { environmentLegality } from './environment.js';
import { floatLegality } from './float.js';
import { integerLegality } from './integer.js';
import { memoryLegality } from './memory.js';
import { SCALARS } from './types.js';

const PARTS = [vectorLegality, floatLegality, environmentLegality, integerLegality, atomicLegality, memoryLegality];

export const legality = scalarLegality(SCALARS, (rules, subtarget) => {
  for (const part of PARTS) part(rules, subtarget);
  // The calling convention lowers `va_start`, since a `va_list` may be more than a pointer.
  rules.on(G.VASTART).unsupported();
});
