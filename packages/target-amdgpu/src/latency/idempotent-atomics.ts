// OpenCL C has no atomic load, so programs update with an operand that changes nothing. A load reaches the same cache as
// that update does, and never becomes a loop. Requires generic code.
import { Builder, G, type Instr, MemFlag, type Opcode, Ordering, type Pass } from '@gisel/core';

const UPDATES: readonly Opcode[] = [G.ATOMICRMW_OR, G.ATOMICRMW_XOR, G.ATOMICRMW_ADD, G.ATOMICRMW_SUB];

/** A load cannot release. */
const onlyReads = (mi: Instr): boolean =>
  UPDATES.includes(mi.opcode) &&
  mi.fn.regs.constant(mi.reg(2)) === 0n &&
  (mi.mem.ordering === Ordering.Monotonic || mi.mem.ordering === Ordering.Acquire) &&
  !mi.mem.has(MemFlag.Volatile);

export const readWithoutUpdating: Pass = {
  name: 'amdgpu-idempotent-atomics',
  run(fn) {
    if (!fn.mayContainAny(UPDATES)) return;
    for (const mi of fn.blocks().flatMap((block) => block.instructions().filter(onlyReads))) {
      new Builder(fn).replace(mi, G.LOAD, mi.regs(0, 2));
      mi.setMemory(mi.mem.with({ flags: mi.mem.flags & ~MemFlag.Store, targetFlags: undefined }));
    }
  },
};
