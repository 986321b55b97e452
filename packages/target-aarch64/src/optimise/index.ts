// The target's passes, and what it tells core's.
import { type CodegenOptions, type Pass, type PassExtensions } from '@gisel/core';
import {
  Combines,
  type OptimizeHints,
  combine,
  combineGroup,
  combinerPass,
  extendingLoads,
  isPowerOf2,
} from '@gisel/core/target';
import { lengthenBranches } from '../branches.js';
import { offsetForm } from '../select/addresses.js';
import { v2s64 } from '../vector/legalize.js';

export const optimizeHints: OptimizeHints = {
  foldsOffset: ({ mem }, offset) => offsetForm(offset, Math.min(16, mem.bytes)) !== undefined,
  blockMoveVector: v2s64,
};

const loads = combineGroup('load_combines', () => [
  combine(
    'extending_loads',
    extendingLoads(({ mem }) => isPowerOf2(mem.bytes)),
  ),
]);

const preLegalizerCombiner: Pass = combinerPass({
  name: 'aarch64-prelegalizer-combiner',
  stage: 'beforeLegalize',
  groups: [loads, Combines.blockMemory],
  sweep: true,
});

const PLAIN: PassExtensions = {
  beforeLegalize: [preLegalizerCombiner],
  beforeEmit: [lengthenBranches],
};

const OPTIMISING: PassExtensions = {
  beforeLegalize: [preLegalizerCombiner],
  beforeEmit: [lengthenBranches],
};

export const passes = ({ optLevel }: CodegenOptions): PassExtensions => (optLevel > 0 ? OPTIMISING : PLAIN);
