// Gives each object of a frame its offset. The stack grows upwards, from the incoming arguments.
import type { MachineFunction } from '@gisel/core';
import { alignUp } from '@gisel/core/target';
import { Gen, type Gpu, gpuOf } from '../gpu.js';
import { infoOf } from '../function-info.js';

/** Of the stack pointer at a call, in the bytes of one lane. */
export const STACK_ALIGN = 16;

/** What the stack pointer counts for each byte of a lane. */
export const stackScale = ({ usesFlatScratch, waveSize }: Gpu): number => (usesFlatScratch ? 1 : waveSize);

/** What the field for a wave's scratch can ask for, in bytes. */
const largestScratch = (gen: Gen): number =>
  gen >= Gen.GFX11 ? 256 * (2 ** (gen >= Gen.GFX12 ? 18 : 15) - 1) : 1024 * (2 ** 13 - 1);

export function layOutFrame(fn: MachineFunction): void {
  const { frame } = fn;
  const { gen, waveSize } = gpuOf(fn.subtarget);
  let end = 0;
  for (const { offset, size } of frame.fixed) end = Math.max(end, offset + size);
  // Spill slots come first, where an access's own offset reaches them.
  for (const type of ['spill-slot', 'default']) {
    for (const object of frame.objects) {
      if (object.type !== type || object.removed) continue;
      object.offset = alignUp(end, Math.max(object.align, type === 'spill-slot' ? 4 : 1));
      end = object.offset + Math.max(object.size, 1);
    }
  }
  const slack = frame.maxAlign > STACK_ALIGN && !infoOf(fn).isEntry ? frame.maxAlign : 0;
  frame.stackSize = alignUp(end + slack, frame.hasCalls || frame.hasVariableSizedObjects ? STACK_ALIGN : 4);
  frame.isLaidOut = true;
  const limit = Math.floor(largestScratch(gen) / waveSize);
  if (frame.stackSize > limit) {
    throw fn.error(undefined, `the stack frame of '${fn.name}' takes ${frame.stackSize} bytes; the limit is ${limit}`);
  }
}
