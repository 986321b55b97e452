// The target's passes, and what it tells core's.
import { type CodegenOptions, LLT, type Pass, type PassExtensions, s64 } from '@gisel/core';
import {
  Combines,
  type OptimizeHints,
  combine,
  combineGroup,
  combinerPass,
  extendingLoads,
  fitsSigned,
  isPowerOf2,
} from '@gisel/core/target';
import { markBranchTargets } from '../hardening.js';
import { foldVectorLoads } from '../vector/fold-loads.js';
import { lowerVectors } from '../vector/lower.js';
import { x86Combines } from './combines.js';
import { dropExtensions } from './extensions.js';
import { finishCode } from './finish.js';
import { shortDivision } from './short-division.js';
import { joinUpdates } from './updates.js';

export const optimizeHints: OptimizeHints = {
  foldsOffset: (_, offset) => fitsSigned(offset, 31),
  largestIndexScale: 8,
  blockMoveVector: LLT.vector(2, s64),
};

const loads = combineGroup('load_combines', () => [
  combine(
    'extending_loads',
    extendingLoads(({ mem }) => isPowerOf2(mem.bytes)),
  ),
]);

const preLegalizerCombiner: Pass = combinerPass({
  name: 'x86-prelegalizer-combiner',
  stage: 'beforeLegalize',
  groups: [loads, Combines.blockMemory],
  sweep: true,
});

const postLegalizerCombiner: Pass = combinerPass({
  name: 'x86-postlegalizer-combiner',
  stage: 'afterLegalize',
  groups: [x86Combines],
});

export const passes = ({ optLevel }: CodegenOptions): PassExtensions => ({
  beforeLegalize: [preLegalizerCombiner, lowerVectors],
  ...(optLevel > 0 && {
    afterLegalize: [postLegalizerCombiner],
    beforeBanks: [shortDivision],
    beforeAllocate: [foldVectorLoads, joinUpdates, dropExtensions],
  }),
  beforeEmit: optLevel > 0 ? [finishCode, markBranchTargets] : [markBranchTargets],
});
