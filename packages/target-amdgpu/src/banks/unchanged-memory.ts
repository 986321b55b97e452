// The scalar unit's cache sees no store, so it may load only what has stayed the same since the kernel started.
import { type Block, G, type Instr, type MachineFunction, MemFlag, type MemOperand, type Pass } from '@gisel/core';
import { AddressSpace } from '../address-spaces.js';
import { infoOf } from '../function-info.js';
import { isGlobal } from '../legalize/access.js';

const NO_CLOBBER = 'amdgpu-noclobber';

export const isUnclobbered = (access: MemOperand): boolean => access.targetFlags?.includes(NO_CLOBBER) === true;

export const isMarkedUnchanged = (access: MemOperand): boolean =>
  access.has(MemFlag.Invariant) || isUnclobbered(access);

const isConstant = ({ addressSpace }: MemOperand): boolean =>
  addressSpace === AddressSpace.Constant || addressSpace === AddressSpace.Constant32Bit;

export function readsUnchangedMemory(load: Instr): boolean {
  const { mem } = load;
  return isConstant(mem) || (mem.isSimple && isGlobal(load.type(1).addressSpace) && isMarkedUnchanged(mem));
}

/** Marks the loads that no write can come before, for bank selection. */
export const markUnclobberedLoads: Pass = {
  name: 'amdgpu-annotate-uniform',
  run(fn) {
    // Only a kernel knows all that has run before it.
    if (infoOf(fn).isKernel && fn.machine.options.settings['amdgpu-scalarize-global-loads'] !== 'false') {
      for (const load of loadsBeforeAnyWrite(fn)) if (load.mem.addressSpace === AddressSpace.Global) mark(load);
    }
    // llc's bank selection wants a mark on loads of constants too.
    if (!fn.machine.options.matchLLVM) return;
    for (const block of fn.blocks()) {
      for (const mi of block.instructions())
        if (isLoad(mi) && (isConstant(mi.mem) || isMarkedUnchanged(mi.mem))) mark(mi);
    }
  },
};

const isLoad = ({ opcode }: Instr): boolean => opcode === G.LOAD || opcode === G.ZEXTLOAD || opcode === G.SEXTLOAD;

function mark(load: Instr): void {
  const { mem } = load;
  if (mem.isSimple && !isUnclobbered(mem))
    load.setMemory(mem.with({ targetFlags: [...(mem.targetFlags ?? []), NO_CLOBBER] }));
}

const UNRELATED: readonly number[] = [AddressSpace.Local, AddressSpace.Region, AddressSpace.Private];

/** It may write global memory, or make the writes of others visible. */
function mayChangeMemory({ opcode, memory }: Instr): boolean {
  if (opcode.isCall || memory.some((access) => access.isAtomic)) return true;
  if (memory.length === 0) return opcode.mayStore || (opcode.hasSideEffects && !opcode.isTerminator);
  return memory.some((access) => access.has(MemFlag.Store) && !UNRELATED.includes(access.addressSpace));
}

function loadsBeforeAnyWrite(fn: MachineFunction): Set<Instr> {
  const loads = new Set<Instr>();
  const written = new Set<Block>();
  for (let block = fn.firstBlock; block; block = block.next) {
    let mi = block.first;
    for (; mi && !mayChangeMemory(mi); mi = mi.next) if (isLoad(mi)) loads.add(mi);
    if (mi) for (const successor of block.successors) written.add(successor);
  }
  for (const block of written) for (const successor of block.successors) written.add(successor);
  for (const load of loads) if (written.has(load.block)) loads.delete(load);
  return loads;
}
