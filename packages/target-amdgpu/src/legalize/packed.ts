// Sizes of arithmetic, which depend on whether a processor has 16-bit and packed instructions.
import { type LLT, s16, s32 } from '@gisel/core';
import type { RuleChain } from '@gisel/core/target';
import type { Gpu } from '../gpu.js';
import { oneMoreLane, v2s16 } from './types.js';

/** The smallest scalar that it computes on. */
export const smallest = (gpu: Gpu): LLT => (gpu.has16BitInsts ? s16 : s32);

/** The 16-bit types that it computes on: a half, and a pair of them if it has packed instructions. */
export const halves = (gpu: Gpu): LLT[] => (gpu.hasPackedInsts ? [s16, v2s16] : gpu.has16BitInsts ? [s16] : []);

/** Takes 16-bit lanes two at a time, padding an odd one, if `packed`; and all other lanes one by one. */
export function inPairs<Role extends string>(chain: RuleChain<Role | 'value'>, packed = true): typeof chain {
  if (packed) {
    chain
      .pad('value', oneMoreLane('value'), ({ value }) => value.isVector && value.element === s16 && value.lanes % 2 > 0)
      .noLongerThan('value', v2s16);
  }
  return chain.scalarize('value');
}
