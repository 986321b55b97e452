// Gives atomics, fences and volatile accesses their cache policies, waits and invalidations, as "Memory Model" in LLVM's
// AMDGPU user guide lays down for each generation. It asks for waits with SI_DRAIN, which the wait pass drops where
// nothing can be outstanding.
import { Builder, type Instr, MemFlag, type MemOperand, Ordering, type Pass } from '@gisel/core';
import { AddressSpace } from '../address-spaces.js';
import { Gen, type Gpu, gpuOf } from '../gpu.js';
import { Op } from '../instructions/index.js';
import { CachePolicy } from '../instructions/memory.js';
import { Counter } from './counters.js';
import { Kind, kindOf } from './kinds.js';

/** How far apart the threads that must agree may be. One wave sees its own accesses in order. */
enum Scope {
  Wave,
  Group,
  Device,
}

const SCOPES: ReadonlyMap<string, Scope> = new Map([
  ['singlethread', Scope.Wave],
  ['wavefront', Scope.Wave],
  ['workgroup', Scope.Group],
  ['cluster', Scope.Device],
  ['agent', Scope.Device],
  ['', Scope.Device],
]);

const FENCES = [Ordering.Acquire, Ordering.Release, Ordering.AcquireRelease];

/** Kinds of memory, as bits. */
const GLOBAL = 1;
const SHARED = 2;

interface Order {
  readonly ordering: Ordering;
  readonly scope: Scope;
  /** What the instruction may touch, and what it orders. */
  readonly touched: number;
  readonly ordered: number;
}

const acquires = (ordering: Ordering): boolean => ordering === Ordering.Acquire || ordering >= Ordering.AcquireRelease;
const releases = (ordering: Ordering): boolean => ordering >= Ordering.Release;

/** One that serves a compare-and-exchange whether it succeeds or fails. */
function strongestOrdering({ ordering, failureOrdering }: MemOperand): Ordering {
  if (ordering === Ordering.Release && failureOrdering === Ordering.Acquire) return Ordering.AcquireRelease;
  return failureOrdering > ordering ? failureOrdering : ordering;
}

function memoryOf({ addressSpace }: MemOperand): number {
  if (addressSpace === AddressSpace.Flat) return GLOBAL | SHARED;
  if (addressSpace === AddressSpace.Local || addressSpace === AddressSpace.Region) return SHARED;
  return addressSpace === AddressSpace.Private ? 0 : GLOBAL;
}

function orderOf(mi: Instr, ordering: Ordering, scopeName: string, touched: number): Order {
  const name = scopeName.replace(/(^|-)one-as$/, '');
  const scope = SCOPES.get(name);
  if (scope === undefined) throw mi.fn.error(mi, `AMDGPU has no synchronization scope '${scopeName}'`);
  // Nothing outside a work-group sees its LDS, and nothing outside a lane sees its stack.
  const isLocal = touched === SHARED && mi.memory[0].addressSpace === AddressSpace.Local;
  const widest = touched === 0 ? Scope.Wave : isLocal ? Scope.Group : Scope.Device;
  // Accesses to LDS are in order among themselves: they are waited for only to order them with others.
  const ordered = name === scopeName ? GLOBAL | SHARED : touched & GLOBAL;
  return { ordering, scope: scope < widest ? scope : widest, touched, ordered };
}

class MemoryModel {
  private readonly stores: Counter;

  constructor(
    private readonly b: Builder,
    private readonly gpu: Gpu,
  ) {
    this.stores = gpu.gen >= Gen.GFX10 ? Counter.Vs : Counter.Vm;
  }

  fence(mi: Instr): void {
    const ordering = FENCES.find((each: number) => each === mi.imm(0)) ?? Ordering.SequentiallyConsistent;
    const order = orderOf(mi, ordering, mi.fn.module.syncScopes[mi.imm(1)], GLOBAL | SHARED);
    this.b.before(mi);
    this.waitForAll(order);
    if (acquires(order.ordering)) this.invalidate(order);
    mi.erase();
  }

  atomic(mi: Instr, access: MemOperand): void {
    const { b, gpu } = this;
    const { mayLoad, mayStore, numDefs } = mi.opcode;
    const order = orderOf(mi, strongestOrdering(access), access.syncScope, memoryOf(access));
    if (access.bits > 64) throw mi.fn.error(mi, 'an atomic access may have at most 64 bits');
    if (order.ordering === Ordering.Unordered) return;
    if (!mayStore && this.crossesCaches(order.scope)) {
      const skipsSecond = gpu.gen === Gen.GFX10 && order.scope === Scope.Device;
      addPolicy(mi, CachePolicy.Glc | (skipsSecond ? CachePolicy.Dlc : 0));
    }
    b.before(mi);
    if (releases(order.ordering)) this.waitForAll(order);
    if (!mayLoad || !acquires(order.ordering)) return;
    b.after(mi);
    const own = order.touched & GLOBAL && this.awaitsMemory(order);
    this.drain((own ? 1 << (numDefs > 0 ? Counter.Vm : this.stores) : 0) | sharedCounter(order, order.touched));
    this.invalidate(order);
  }

  /** A volatile access is complete before the next, so that they are seen in order from outside. */
  plain(mi: Instr, access: MemOperand): void {
    const { mayLoad, mayStore } = mi.opcode;
    const { gen } = this.gpu;
    const { Glc, Slc, Dlc } = CachePolicy;
    if (mayLoad === mayStore || !(kindOf(mi.opcode) & Kind.VectorMemory)) return;
    const noAllocation = gen >= Gen.GFX11 ? Dlc : 0;
    if (access.has(MemFlag.Volatile)) {
      addPolicy(mi, (mayLoad ? Glc | (gen >= Gen.GFX10 ? Dlc : 0) : 0) | noAllocation);
      this.b.after(mi);
      this.drain(1 << (mayLoad ? Counter.Vm : this.stores));
    } else addPolicy(mi, Slc | (mayStore || gen < Gen.GFX10 ? Glc : 0) | noAllocation);
  }

  private crossesCaches(scope: Scope): boolean {
    return scope === Scope.Device || (scope === Scope.Group && this.gpu.groupSpansUnits);
  }

  /** From GFX10 on, even one compute unit may finish the accesses of different waves out of order. */
  private awaitsMemory({ scope, ordering }: Order): boolean {
    return this.crossesCaches(scope) || (this.gpu.gen >= Gen.GFX10 && scope === Scope.Group && releases(ordering));
  }

  private waitForAll(order: Order): void {
    const { ordered } = order;
    const waitsForMemory = ordered & GLOBAL && this.awaitsMemory(order);
    this.drain((waitsForMemory ? (1 << Counter.Vm) | (1 << this.stores) : 0) | sharedCounter(order, ordered));
  }

  private drain(counters: number): void {
    if (counters !== 0) this.b.insert(Op.SI_DRAIN, [counters]);
  }

  private invalidate({ scope, ordered }: Order): void {
    const { b, gpu } = this;
    if (!(ordered & GLOBAL) || !this.crossesCaches(scope)) return;
    if (gpu.gen >= Gen.GFX10) {
      // From the outside in, or the inner cache could be filled from the stale outer one.
      if (scope === Scope.Device) b.insert(Op.BUFFER_GL1_INV, []);
      b.insert(Op.BUFFER_GL0_INV, []);
    } else {
      const isWhole = gpu.gen === Gen.GFX6 || ['amdpal', 'mesa3d'].includes(b.fn.machine.triple.system);
      b.insert(isWhole ? Op.BUFFER_WBINVL1 : Op.BUFFER_WBINVL1_VOL, []);
    }
  }
}

const sharedCounter = ({ scope, ordered }: Order, memory: number): number =>
  scope > Scope.Wave && ordered & memory & SHARED ? 1 << Counter.Lgkm : 0;

function addPolicy(mi: Instr, bits: number): void {
  const i = mi.opcode.operandIndex('policy');
  if (i >= 0) mi.setImm(i, mi.imm(i) | bits);
}

export const applyMemoryModel: Pass = {
  name: 'si-memory-legalizer',
  run(fn) {
    const model = new MemoryModel(new Builder(fn), gpuOf(fn.subtarget));
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        if (mi.opcode === Op.ATOMIC_FENCE) model.fence(mi);
        else if (mi.memory.length === 0) continue;
        else if (mi.mem.isAtomic) model.atomic(mi, mi.mem);
        else if (mi.mem.flags & (MemFlag.Volatile | MemFlag.NonTemporal)) model.plain(mi, mi.mem);
      }
    }
  },
};
