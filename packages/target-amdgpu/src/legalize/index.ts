// What the hardware has, and how everything else comes down to that: a file for each family of opcodes.
import type { LegalityRules, RuleBook } from '@gisel/core/target';
import { type Gpu, gpuOf } from '../gpu.js';
import { addressCastRules } from './address-casts.js';
import { atomicLimits, atomicRules } from './atomics.js';
import { bufferRules } from './buffers.js';
import { controlRules } from './control.js';
import { crossLaneRules } from './cross-lane.js';
import { fatPointerRules } from './fat-pointers.js';
import { globalRules } from './globals.js';
import { imageRules } from './images.js';
import { bitRules } from './bits.js';
import { conversionRules } from './conversions.js';
import { floatRules } from './floats.js';
import { integerRules } from './integers.js';
import { laneRules } from './lanes.js';
import { accessRules } from './loads-stores.js';
import { partRules } from './parts.js';
import { pointerRules } from './pointers.js';
import { preloadedRules } from './preloaded.js';
import { refusals } from './refusals.js';
import { valueRules } from './values.js';

const FAMILIES: readonly ((rules: RuleBook, gpu: Gpu) => void)[] = [
  refusals,
  // Shapes and memory
  atomicLimits,
  fatPointerRules,
  valueRules,
  partRules,
  laneRules,
  accessRules,
  atomicRules,
  pointerRules,
  addressCastRules,
  globalRules,
  controlRules,
  bufferRules,
  imageRules,

  // Arithmetic
  integerRules,
  bitRules,
  floatRules,
  conversionRules,

  crossLaneRules,
  preloadedRules,
];

export const legality: LegalityRules = (rules, subtarget) => {
  for (const family of FAMILIES) family(rules, gpuOf(subtarget));
};
