// Gives each object of a frame its offset from the caller's stack pointer, and the frame its size.
import { frameAttributes } from '../contracts/frame-attributes.js';
import { entryDepthOf, movesStackPointer, needsRealignment } from '../contracts/frame-lowering.js';
import { partOf } from '../contracts/target.js';
import type { FrameObject } from '../ir/frame.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import { NO_REG } from '../ir/register.js';
import { alignUp } from '../support/math.js';

const LARGEST_FRAME = 2 ** 31 - 1;

/**
 * May be repeated after objects are added. In a leaf, nothing but the prologue and epilogue uses the stack pointer for
 * more than an address. The `nearest` go next to the pointer that they are addressed from.
 */
export function layOutFrame(
  fn: MachineFunction,
  isLeaf: boolean,
  objects: readonly FrameObject[],
  nearest: readonly FrameObject[] = [],
): void {
  const { frame } = fn;
  const lowering = partOf(fn.machine.target, 'frame');
  const entryDepth = entryDepthOf(lowering);
  const realigns = needsRealignment(fn);
  const isReachedFromTop = !lowering.framePointerAtBottom && !realigns && movesStackPointer(fn);
  let depth = entryDepth;
  const place = (object: FrameObject): void => {
    depth = alignUp(depth + object.size, object.align);
    object.offset = 0 - depth;
  };
  for (const { offset, size } of frame.fixed) {
    depth = Math.max(depth, -offset);
    if (entryDepth > 0 && offset < 0 && offset + size > -entryDepth && !frame.returnAddressTaken) {
      throw fn.error(undefined, 'the calling convention puts an argument where the call pushes its return address');
    }
  }
  let savesAlign = 1;
  for (const object of frame.objects) {
    if (object.calleeSaved === NO_REG) continue;
    place(object);
    savesAlign = Math.max(savesAlign, object.align);
  }
  const savesDepth = depth;
  const atTop = isReachedFromTop ? nearest : [];
  for (const object of atTop) place(object);
  for (const object of objects) {
    if (object.calleeSaved === NO_REG && !object.removed && !atTop.includes(object)) place(object);
  }

  // Where a call misaligns the stack pointer, only another call needs it aligned again.
  const leafAlign = entryDepth > 0 ? Math.max(entryDepth & -entryDepth, savesAlign) : frame.stackAlign;
  const align = realigns ? Math.max(frame.stackAlign, frame.maxAlign) : isLeaf ? leafAlign : frame.stackAlign;
  let height = movesStackPointer(fn) ? 0 : (frame.maxCallFrameSize ?? 0);
  const bottom = alignUp(depth + height, align);
  for (const object of isReachedFromTop ? [] : nearest.toReversed()) {
    object.offset = alignUp(height, object.align) - bottom;
    height = object.offset + bottom + object.size;
  }
  const redZone = isLeaf && !realigns ? redZoneOf(fn) : 0;
  frame.stackSize = alignUp(Math.max(savesDepth, bottom - redZone), align);
  frame.isLaidOut = true;
  checkSize(fn, bottom);
}

/**
 * The order of `objects` from the top. Where a short offset makes a shorter instruction, those that are named most often
 * for their size go next to the stack pointer. A stack protector counts on the order of all but spill slots.
 */
export function orderObjects(fn: MachineFunction, users: readonly Instr[]): readonly FrameObject[] {
  const { frame, machine, symbol } = fn;
  if (!machine.target.frame?.hasShortOffsets || machine.options.optLevel === 0 || movesStackPointer(fn))
    return frame.objects;
  const uses = new Int32Array(frame.objects.length);
  for (const mi of users) {
    for (let i = 0; i < mi.numOperands; i++) {
      const object = mi.objectIf(i, 'frame-object');
      if (object && !object.isFixed) uses[object.index]++;
    }
  }
  const isGuarded = symbol.mayProtectStack;
  const density = ({ index, size, type }: FrameObject): number =>
    isGuarded && type !== 'spill-slot' ? -1 : uses[index] / (size || 1);
  return frame.objects.toSorted((a, b) => density(a) - density(b));
}

/** Probes follow the stack pointer, and would miss what lies below it. */
function redZoneOf(fn: MachineFunction): number {
  const { mayUseRedZone, probeInterval } = fn.get(frameAttributes);
  return mayUseRedZone && probeInterval === undefined ? (fn.machine.target.frame?.redZone?.(fn) ?? 0) : 0;
}

function checkSize(fn: MachineFunction, size: number): void {
  const largest = Math.min(LARGEST_FRAME, 2 ** fn.machine.dataLayout.allocaPointer.bits - 1);
  if (size <= largest) return;
  const limit = largest === LARGEST_FRAME ? '2 GiB' : largest;
  throw fn.error(undefined, `the stack frame of '${fn.name}' takes ${size} bytes; the limit is ${limit}`);
}

/** From the stack pointer to the end of the furthest incoming argument. */
export function frameExtent({ frame }: MachineFunction): number {
  return frame.fixed.reduce((end, { offset, size }) => Math.max(end, offset + size), 0) + frame.stackSize;
}
