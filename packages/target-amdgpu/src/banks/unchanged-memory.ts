// The scalar unit's cache sees no store, so it may load only what has stayed the same since the kernel started.
import { type Block, type Instr, type MachineFunction, MemFlag, type MemOperand } from '@gisel/core';
import { AddressSpace } from '../address-spaces.js';
import { infoOf } from '../function-info.js';
import { isGlobal } from '../legalize/access.js';

export const isMarkedUnchanged = (access: MemOperand): boolean =>
  access.has(MemFlag.Invariant) || access.targetFlags?.includes('amdgpu-noclobber') === true;

export function readsUnchangedMemory(load: Instr): boolean {
  const { mem, fn } = load;
  if (mem.addressSpace === AddressSpace.Constant || mem.addressSpace === AddressSpace.Constant32Bit) return true;
  if (!mem.isSimple || !isGlobal(load.type(1).addressSpace)) return false;
  return isMarkedUnchanged(mem) || (mem.addressSpace === AddressSpace.Global && fn.get(loadsBeforeAnyWrite).has(load));
}

const UNRELATED: readonly number[] = [AddressSpace.Local, AddressSpace.Region, AddressSpace.Private];

/** It may write global memory, or make the writes of others visible. */
function mayChangeMemory({ opcode, memory }: Instr): boolean {
  if (opcode.isCall || memory.some((access) => access.isAtomic)) return true;
  if (memory.length === 0) return opcode.mayStore || (opcode.hasSideEffects && !opcode.isTerminator);
  return memory.some((access) => access.has(MemFlag.Store) && !UNRELATED.includes(access.addressSpace));
}

/** Only a kernel knows all that has run before it. MIR says what it knows by marks. */
function loadsBeforeAnyWrite(fn: MachineFunction): Set<Instr> {
  const loads = new Set<Instr>();
  const { isKernel, isFromMir } = infoOf(fn);
  if (!isKernel || isFromMir) return loads;
  const written = new Set<Block>();
  for (let block = fn.firstBlock; block; block = block.next) {
    let mi = block.first;
    for (; mi && !mayChangeMemory(mi); mi = mi.next) if (mi.opcode.mayLoad) loads.add(mi);
    if (mi) for (const successor of block.successors) written.add(successor);
  }
  for (const block of written) for (const successor of block.successors) written.add(successor);
  for (const load of loads) if (written.has(load.block)) loads.delete(load);
  return loads;
}
