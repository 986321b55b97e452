// The scalar unit's cache sees no store, so it may load only what has stayed the same since the kernel started.
import {
  ANY_OBJECT,
  G,
  type Instr,
  type MachineFunction,
  MemFlag,
  type MemOperand,
  Ordering,
  type Pass,
} from '@gisel/core';
import { AddressSpace, isConstantSpace } from '../address-spaces.js';
import { isPlainLoad } from '../divergence/variance.js';
import { infoOf } from '../function-info.js';
import { aliasing } from '../latency/aliasing.js';
import { isGlobal } from '../legalize/access.js';

const NO_CLOBBER = 'amdgpu-noclobber';

export const isUnclobbered = (access: MemOperand): boolean => access.targetFlags?.includes(NO_CLOBBER) === true;

export const isMarkedUnchanged = (access: MemOperand): boolean =>
  access.has(MemFlag.Invariant) || isUnclobbered(access);

export function readsUnchangedMemory(load: Instr): boolean {
  const { mem } = load;
  return (
    isConstantSpace(mem.addressSpace) || (mem.isSimple && isGlobal(load.type(1).addressSpace) && isMarkedUnchanged(mem))
  );
}

/** Marks the loads that no write to their objects can come before, for bank selection. */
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
        if (isPlainLoad(mi) && (isConstantSpace(mi.mem.addressSpace) || isMarkedUnchanged(mi.mem))) mark(mi);
    }
  },
};

function mark(load: Instr): void {
  const { mem } = load;
  if (mem.isSimple && !isUnclobbered(mem))
    load.setMemory(mem.with({ targetFlags: [...(mem.targetFlags ?? []), NO_CLOBBER] }));
}

/** In place of a set of objects: whatever the other waves of the group may have written. */
const SHOWS_GROUP_WRITES = -1;

const BARRIER = /^llvm\.amdgcn\.(s|wave|sched|sched\.group)\.barrier(\.signal|\.wait)?$/;
const WITHIN_GROUP = /^(singlethread|wavefront|workgroup)/;

const acquiredAt = (scope: string): number => (WITHIN_GROUP.test(scope) ? SHOWS_GROUP_WRITES : ANY_OBJECT);

const acquires = ({ ordering, failureOrdering }: MemOperand): boolean =>
  [ordering, failureOrdering].some((each) => each >= Ordering.Acquire && each !== Ordering.Release);

function writtenBy({ memory }: Instr): number {
  let objects = 0;
  for (const access of memory) {
    const space = access.addressSpace;
    if (access.has(MemFlag.Store) && aliasing.spacesOverlap(space, AddressSpace.Global)) objects |= access.objects;
  }
  return objects;
}

/** What else it may change, or make visible of the writes of others. */
function revealedBy(mi: Instr): number {
  const { opcode, memory } = mi;
  if (opcode.isCall) return ANY_OBJECT;
  if (opcode === G.FENCE) return acquiredAt(mi.fn.module.syncScopes[mi.imm(1)]);
  if (memory.length > 0) return memory[0].isAtomic && acquires(memory[0]) ? acquiredAt(memory[0].syncScope) : 0;
  if (!opcode.mayStore && (!opcode.hasSideEffects || opcode.isTerminator)) return 0;
  return BARRIER.test(mi.intrinsic ?? '') ? SHOWS_GROUP_WRITES : ANY_OBJECT;
}

/** The other waves of a group run the same kernel, so a barrier shows nothing that the kernel does not write somewhere. */
function loadsBeforeAnyWrite(fn: MachineFunction): Instr[] {
  const blocks = fn.blocks();
  const effects = blocks.map((block) =>
    block.instructions().filter(({ opcode }) => opcode.mayLoad || !opcode.isRemovable),
  );
  const anywhere = effects.flat().reduce((objects, mi) => objects | writtenBy(mi) | Math.max(0, revealedBy(mi)), 0);
  const changedBy = (mi: Instr): number =>
    writtenBy(mi) | (revealedBy(mi) === SHOWS_GROUP_WRITES ? anywhere : revealedBy(mi));

  // By block id. Each set can only grow, and has few bits.
  const [atStart, within] = [new Int32Array(fn.blockLimit), new Int32Array(fn.blockLimit)];
  blocks.forEach(({ id }, i) => (within[id] = effects[i].reduce((objects, mi) => objects | changedBy(mi), 0)));
  const pending = blocks.toReversed();
  for (let block = pending.pop(); block; block = pending.pop()) {
    const atEnd = atStart[block.id] | within[block.id];
    for (const successor of block.successors) {
      if ((atEnd & ~atStart[successor.id]) !== 0) pending.push(successor);
      atStart[successor.id] |= atEnd;
    }
  }

  const loads: Instr[] = [];
  blocks.forEach(({ id }, i) => {
    let changed = atStart[id];
    for (const mi of effects[i]) {
      if (isPlainLoad(mi) && (mi.mem.objects & changed) === 0) loads.push(mi);
      changed |= changedBy(mi);
    }
  });
  return loads;
}
