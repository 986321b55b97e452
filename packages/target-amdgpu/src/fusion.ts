import type { LLT, MachineFunction } from '@gisel/core';
import { infoOf } from './function-info.js';
import { gpuOf } from './gpu.js';

/** Where denormals are flushed, an unfused multiply-add is at least as fast, and rounds as the two operations do. */
export function prefersFma(fn: MachineFunction, { elementBits }: LLT): boolean {
  const gpu = gpuOf(fn.subtarget);
  if (elementBits === 64) return true;
  const flushes = infoOf(fn).flushesDenormals(elementBits);
  if (elementBits === 16) return gpu.has16BitInsts && !flushes;
  if (!gpu.hasMadF32) return gpu.hasFastFmaF32;
  return flushes ? gpu.hasFastFmaF32 && gpu.hasFmacF32 : gpu.hasFastFmaF32 || gpu.hasFmacF32;
}
