// Gives each object of a frame its offset from the stack pointer on entry.
import type { FrameObject } from '../ir/frame.js';
import type { MachineFunction } from '../ir/function.js';
import { NO_REG } from '../ir/register.js';
import { alignUp } from '../support/math.js';
import { movesStackPointer } from '../contracts/frame-lowering.js';

const LARGEST_FRAME = 2 ** 31 - 1;

/** May be repeated after objects are added. The `nearest` go below any padding, next to the outgoing arguments. */
export function layOutFrame(fn: MachineFunction, nearest: readonly FrameObject[] = []): void {
  const { frame } = fn;
  let depth = 0;
  const place = (object: FrameObject): void => {
    depth = alignUp(depth + object.size, object.align);
    object.offset = 0 - depth;
  };
  for (const object of frame.fixed) depth = Math.max(depth, -object.offset);
  for (const object of frame.objects) if (object.calleeSaved !== NO_REG) place(object);
  for (const object of frame.objects) if (object.calleeSaved === NO_REG && !object.removed) place(object);
  let height = movesStackPointer(fn) ? 0 : (frame.maxCallFrameSize ?? 0);
  frame.stackSize = alignUp(depth + height, Math.max(frame.stackAlign, frame.maxAlign));
  for (const object of nearest.toReversed()) {
    object.offset = alignUp(height, object.align) - frame.stackSize;
    height = object.offset + frame.stackSize + object.size;
  }
  frame.isLaidOut = true;
  if (frame.stackSize > LARGEST_FRAME) {
    throw fn.error(undefined, `the stack frame of '${fn.name}' takes ${frame.stackSize} bytes; the limit is 2 GiB`);
  }
}

/** From the bottom of the frame to the end of the furthest incoming argument. */
export function frameExtent({ frame }: MachineFunction): number {
  return frame.fixed.reduce((end, { offset, size }) => Math.max(end, offset + size), 0) + frame.stackSize;
}
