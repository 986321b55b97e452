// The target's passes, and what it tells core's.
import type { CodegenOptions, Pass, PassExtensions } from '@gisel/core';
import {
  Combines,
  type OptimizeHints,
  combineGroup,
  combinerPass,
  copyDispatches,
  forwardMoves,
  guessBranches,
  loadCombines,
  narrowMaskedOperation,
} from '@gisel/core/target';
import { markBranchTargets } from '../branch-protection.js';
import { lengthenBranches } from '../branches.js';
import { separateMultiplyAdds } from '../errata.js';
import { formAt } from '../instructions/memory.js';
import { fitVectors } from '../vector/fit/index.js';
import { VECTOR_CONSTANT } from '../vector/opcodes.js';
import { v2s64 } from '../vector/types.js';
import { dropExtensions } from './extensions.js';
import { indexAccesses } from './index-accesses.js';
import { moves } from './moves.js';
import { pairAccesses } from './pair-accesses.js';

export const optimizeHints: OptimizeHints = {
  largestIndexScale: 8,
  foldsOffset: ({ mem }, offset) => formAt({ bytes: Math.min(16, mem.bytes) }, offset) !== undefined,
  blockMoveVector: v2s64,
  vectorConstant: VECTOR_CONSTANT,
};

const preLegalizerCombiner: Pass = combinerPass({
  name: 'aarch64-prelegalizer-combiner',
  stage: 'beforeLegalize',
  groups: [loadCombines(), Combines.blockMemory],
  sweep: true,
});

const postLegalizerCombiner: Pass = combinerPass({
  name: 'aarch64-postlegalizer-combiner',
  stage: 'afterLegalize',
  groups: [combineGroup('aarch64_late_combines', () => [narrowMaskedOperation()])],
});

const LAST = [markBranchTargets, separateMultiplyAdds, lengthenBranches];

const PLAIN: PassExtensions = {
  beforeLegalize: [preLegalizerCombiner, fitVectors],
  beforeEmit: LAST,
};

const OPTIMISING: PassExtensions = {
  beforeLegalize: [guessBranches, preLegalizerCombiner, fitVectors],
  afterLegalize: [postLegalizerCombiner],
  beforeAllocate: [dropExtensions, pairAccesses('aarch64-pair-accesses')],
  beforeEmit: [forwardMoves(moves), pairAccesses('aarch64-pair-spills'), indexAccesses, copyDispatches, ...LAST],
};

export const passes = ({ optLevel }: CodegenOptions): PassExtensions => (optLevel > 0 ? OPTIMISING : PLAIN);
