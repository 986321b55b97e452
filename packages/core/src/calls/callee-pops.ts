// Under `tailcc` a callee releases the stack area of its arguments. So a tail call may need more or less of it than its
// caller was given: the two areas end at the same address, and the stack pointer moves by the difference.
import { entryDepthOf } from '../contracts/frame-lowering.js';
import { partOf } from '../contracts/target.js';
import type { Builder } from '../ir/builder.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import { MemFlag } from '../ir/memory.js';
import { frameAccess } from './transfer.js';

/**
 * Makes ready to leave with the stack pointer `bytes` higher than on entry. It must come before the arguments are stored,
 * and `popArguments` right before the exit.
 */
export function moveReturnAddress(b: Builder, bytes: number): void {
  const { frame, machine } = b.fn;
  const pushed = entryDepthOf(partOf(machine.target, 'frame'));
  const type = machine.dataLayout.allocaPointer;
  for (const slot of frame.fixed) slot.immutable = false;
  if (bytes === 0) return;
  // This also keeps the frame below what is overwritten.
  const to = frame.createFixedObject(pushed || type.bytes, bytes - pushed, 'mutable');
  if (pushed === 0) return;
  const from = frame.createFixedObject(pushed, -pushed, 'mutable');
  frame.returnAddressTaken = true;
  const address = b.load(type, b.frameIndex(type, from), frameAccess(b, MemFlag.Load, type, from));
  b.store(address, b.frameIndex(type, to), frameAccess(b, MemFlag.Store, type, to));
}

export function popArguments(b: Builder, bytes: number): void {
  if (bytes !== 0) b.insert(Pseudo.POP_ARGUMENTS, [bytes]);
}
