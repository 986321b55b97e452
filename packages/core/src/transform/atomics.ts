import type { Builder } from '../ir/builder.js';
import { G } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import { MemFlag, type MemOperand, Ordering } from '../ir/memory.js';
import type { Opcode } from '../ir/opcode.js';
import type { Reg } from '../ir/register.js';

const releases = (ordering: Ordering): boolean => ordering >= Ordering.Release;
const acquires = (ordering: Ordering): boolean => ordering >= Ordering.Acquire && ordering !== Ordering.Release;

/** For front ends. Builds an atomic instruction, between fences on a target whose accesses order nothing themselves. */
export function buildAtomic(b: Builder, opcode: Opcode, operands: Reg[], access: MemOperand): Instr {
  const { ordering: success, failureOrdering: failure } = access;
  const stronger = failure > success ? failure : success;
  const both = success === Ordering.Release && failure === Ordering.Acquire ? Ordering.AcquireRelease : stronger;
  // What is too wide or misaligned becomes a library call, which takes the ordering as an argument.
  const fenced =
    access.bits <= (b.fn.machine.target.translation?.fencedAtomicBits ?? 0) && access.align >= access.bytes;
  const own = (ordering: Ordering): Ordering =>
    fenced && ordering > Ordering.Monotonic ? Ordering.Monotonic : ordering;
  const fence = (): Instr => b.insert(G.FENCE, [both, b.fn.module.syncScopes.indexOf('')]);
  if (fenced && releases(both) && access.has(MemFlag.Store)) fence();
  const mi = b
    .insert(opcode, operands)
    .setMemory(access.with({ ordering: own(success), failureOrdering: own(failure) }));
  if (fenced && acquires(both)) fence();
  return mi;
}
