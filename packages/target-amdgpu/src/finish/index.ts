// The passes between the frame and emission, in their order.
import type { Pass } from '@gisel/core';
import { avoidHazards } from './hazards.js';
import { applyMemoryModel } from './memory-model.js';
import { expandReductions } from './reductions.js';
import { waitForSgprs } from './sgpr-hazards.js';
import { shrink } from './shrink.js';
import { haltAfterTraps } from './traps.js';
import { insertWaits } from './waits.js';

export const finishingPasses: readonly Pass[] = [
  haltAfterTraps,
  expandReductions,
  applyMemoryModel,
  shrink,
  insertWaits,
  avoidHazards,
  waitForSgprs,
];
