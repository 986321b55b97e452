// What core's rules need to know of these processors.
import { G, type LLT, type MachineFunction, s16, s32 } from '@gisel/core';
import type { CombineHints } from '@gisel/core/target';
import { infoOf } from '../function-info.js';
import { gpuOf } from '../gpu.js';

/** V_MAD rounds its product, as V_MUL does, but always flushes denormals. */
function hasExactMad(fn: MachineFunction, type: LLT): boolean {
  const gpu = gpuOf(fn.subtarget);
  return ((type === s32 && gpu.hasMadF32) || (type === s16 && gpu.hasMadF16)) && infoOf(fn).flushesDenormals(type.bits);
}

function hasFastFma(fn: MachineFunction, bits: number): boolean {
  const { hasMadF32, hasFastFmaF32, hasFmacF32, has16BitInsts } = gpuOf(fn.subtarget);
  const flushes = infoOf(fn).flushesDenormals(bits);
  if (bits !== 32) return bits === 64 || (bits === 16 && has16BitInsts && !flushes);
  if (!hasMadF32) return hasFastFmaF32;
  // Where V_MAD can be used, the fused form has to be as fast and as short.
  return flushes ? hasFastFmaF32 && hasFmacF32 : hasFastFmaF32 || hasFmacF32;
}

export const combineHints: CombineHints = {
  shiftAmountType: (fn, value) =>
    value.withElement(value.elementBits <= 16 && gpuOf(fn.subtarget).has16BitInsts ? s16 : s32),
  multiplyAdd: (fn, type) => [
    ...(hasExactMad(fn, type) ? [G.FMAD] : []),
    ...(hasFastFma(fn, type.elementBits) ? [G.FMA] : []),
  ],
};
