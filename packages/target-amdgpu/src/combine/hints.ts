// What core's rules need to know of these processors.
import { G, type LLT, type MachineFunction, s16, s32 } from '@gisel/core';
import type { CombineHints } from '@gisel/core/target';
import { infoOf } from '../function-info.js';
import { prefersFma } from '../fusion.js';
import { gpuOf } from '../gpu.js';

/** V_MAD rounds its product, as V_MUL does, but always flushes denormals. */
function hasExactMad(fn: MachineFunction, type: LLT): boolean {
  const gpu = gpuOf(fn.subtarget);
  return ((type === s32 && gpu.hasMadF32) || (type === s16 && gpu.hasMadF16)) && infoOf(fn).flushesDenormals(type.bits);
}

export const combineHints: CombineHints = {
  shiftAmountType: (fn, value) =>
    value.withElement(value.elementBits <= 16 && gpuOf(fn.subtarget).has16BitInsts ? s16 : s32),
  multiplyAdd: (fn, type) => [
    ...(hasExactMad(fn, type) ? [G.FMAD] : []),
    ...(type.elementBits <= 64 && prefersFma(fn, type) ? [G.FMA] : []),
  ],
};
