// The passes between the frame and emission, in their order.
import type { Pass } from '@gisel/core';
import { applyMemoryModel } from './memory-model.js';
import { insertWaits } from './waits.js';

export const finishingPasses: readonly Pass[] = [applyMemoryModel, insertWaits];
