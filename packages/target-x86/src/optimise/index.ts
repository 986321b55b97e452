// The target's passes, and what it tells core's.
import type { CodegenOptions, Pass, PassExtensions } from '@gisel/core';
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
import { dropExtensions } from './extensions.js';
import { finishCode } from './finish.js';
import { shortDivision } from './short-division.js';

export const optimizeHints: OptimizeHints = { foldsOffset: (_, offset) => fitsSigned(offset, 31) };

const loads = combineGroup('load_combines', () => [
  combine(
    'extending_loads',
    extendingLoads(({ mem }) => isPowerOf2(mem.bytes)),
  ),
]);

const preLegalizerCombiner: Pass = combinerPass({
  name: 'x86-prelegalizer-combiner',
  stage: 'beforeLegalize',
  groups: [loads, Combines.memory.only('inline_memcpy')],
  sweep: true,
});

export const passes = ({ optLevel }: CodegenOptions): PassExtensions => ({
  beforeLegalize: [preLegalizerCombiner],
  ...(optLevel > 0 && { beforeBanks: [shortDivision], beforeAllocate: [dropExtensions], beforeEmit: [finishCode] }),
});
