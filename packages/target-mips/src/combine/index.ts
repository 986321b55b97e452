// The combiner passes. Those that run at every level do little, so that an unoptimised compile stays fast.
import type { Instr, Pass } from '@gisel/core';
import { type CombineGroup, Combines, combinerPass, isPowerOf2, loadCombines } from '@gisel/core/target';
import { isR6 } from '../subtarget.js';
import { wideArithmetic } from './wide.js';

/** The legalizer takes any other access apart, and would have to extend its value again. */
const isOneInstruction = ({ mem, fn }: Instr): boolean =>
  isPowerOf2(mem.bytes) && (mem.align >= mem.bytes || isR6(fn.subtarget));

const loads = loadCombines(isOneInstruction);

/** The target's own rules. */
export const mipsCombines: readonly CombineGroup[] = [loads, wideArithmetic];

export const preLegalizerCombiner: Pass = combinerPass({
  name: 'mips-prelegalizer-combiner',
  stage: 'beforeLegalize',
  groups: [loads, Combines.memory.only('inline_memcpy')],
  sweep: true,
});

/** Above -O0, once core's rules have simplified the operands. */
export const wideCombiner: Pass = combinerPass({
  name: 'mips-wide-combiner',
  stage: 'beforeLegalize',
  groups: [wideArithmetic],
});

export const postLegalizerCombiner: Pass = combinerPass({
  name: 'mips-postlegalizer-combiner',
  stage: 'afterLegalize',
  groups: [],
  sweep: true,
});
