// The target's passes, and what it tells core's.
import type { CodegenOptions, Pass, PassExtensions } from '@gisel/core';
import {
  type CombineGroup,
  Combines,
  type OptimizeHints,
  combinerPass,
  copyDispatches,
  fitsSigned,
  forwardMoves,
  guessBranches,
  loadCombines,
} from '@gisel/core/target';
import { markBranchTargets } from '../hardening.js';
import { foldVectorLoads } from '../vector/fold-loads.js';
import { v2s64 } from '../vector/legalize.js';
import { lowerVectors } from '../vector/lower.js';
import { padCalls } from '../windows/frame.js';
import { earlyCombines, lateCombines } from './combines.js';
import { dropExtensions } from './extensions.js';
import { finishCode } from './finish.js';
import { foldLoads } from './fold-loads.js';
import { moves } from './moves.js';
import { shortDivision } from './short-division.js';

export const optimizeHints: OptimizeHints = {
  foldsOffset: (_, offset) => fitsSigned(offset, 31),
  largestIndexScale: 8,
  blockMoveVector: v2s64,
};

const preLegalizerCombiner = (...groups: CombineGroup[]): Pass =>
  combinerPass({
    name: 'x86-prelegalizer-combiner',
    stage: 'beforeLegalize',
    groups: [loadCombines(), Combines.blockMemory, ...groups],
    sweep: true,
  });

const postLegalizerCombiner: Pass = combinerPass({
  name: 'x86-postlegalizer-combiner',
  stage: 'afterLegalize',
  groups: [lateCombines],
});

const PLAIN: PassExtensions = {
  beforeLegalize: [preLegalizerCombiner(), lowerVectors],
  beforeEmit: [markBranchTargets, padCalls],
};

const OPTIMISING: PassExtensions = {
  beforeLegalize: [guessBranches, preLegalizerCombiner(earlyCombines), lowerVectors],
  afterLegalize: [postLegalizerCombiner],
  beforeBanks: [shortDivision],
  beforeAllocate: [foldVectorLoads, foldLoads, dropExtensions],
  beforeEmit: [forwardMoves(moves), finishCode, copyDispatches, markBranchTargets, padCalls],
};

export const passes = ({ optLevel }: CodegenOptions): PassExtensions => (optLevel > 0 ? OPTIMISING : PLAIN);
