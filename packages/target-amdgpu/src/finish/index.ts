// The passes between the frame and emission, in their order.
import type { Pass } from '@gisel/core';
import { avoidHazards } from './hazards.js';
import { applyMemoryModel } from './memory-model.js';
import { expandReductions } from './reductions.js';
import { shrink } from './shrink.js';
import { insertWaits } from './waits.js';

export const finishingPasses: readonly Pass[] = [expandReductions, applyMemoryModel, shrink, insertWaits, avoidHazards];
