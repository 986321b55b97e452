// Gives atomics, fences and volatile accesses their cache policies, waits and invalidations, as "Memory Model" in LLVM's
// AMDGPU user guide lays down for each generation. It asks for waits with SI_DRAIN, which the wait pass drops where
// nothing can be outstanding.
import { Builder, type Instr, MemFlag, type MemOperand, Ordering, type Pass } from '@gisel/core';
import { AddressSpace } from '../address-spaces.js';
import { Gen, type Gpu, gpuOf } from '../gpu.js';
import { Op } from '../instructions/index.js';
import { CachePolicy } from '../instructions/memory.js';
import { type Access, type CacheControl, Scope, cacheControlOf, crossesCaches } from './cache-controls.js';
import { Counter, VECTOR_LOADS } from './counters.js';
import { Kind, kindOf } from './kinds.js';

const SCOPES: ReadonlyMap<string, Scope> = new Map([
  ['singlethread', Scope.Wave],
  ['wavefront', Scope.Wave],
  ['workgroup', Scope.Group],
  ['cluster', Scope.Device],
  ['agent', Scope.Device],
  ['', Scope.System],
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
  const widest = touched === 0 ? Scope.Wave : isLocal ? Scope.Group : Scope.System;
  // Accesses to LDS are in order among themselves: they are waited for only to order them with others.
  const ordered = name === scopeName ? GLOBAL | SHARED : touched & GLOBAL;
  return { ordering, scope: scope < widest ? scope : widest, touched, ordered };
}

class MemoryModel {
  private readonly stores: Counter;
  private readonly caches: CacheControl;

  constructor(
    private readonly b: Builder,
    private readonly gpu: Gpu,
  ) {
    this.stores = gpu.gen >= Gen.GFX10 ? Counter.Vs : Counter.Vm;
    this.caches = cacheControlOf(gpu);
  }

  fence(mi: Instr): void {
    const ordering = FENCES.find((each: number) => each === mi.imm(0)) ?? Ordering.SequentiallyConsistent;
    const order = orderOf(mi, ordering, mi.fn.module.syncScopes[mi.imm(1)], GLOBAL | SHARED);
    this.b.before(mi);
    if (releases(order.ordering)) this.writeBack(order);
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
    if (order.touched & GLOBAL) addPolicy(mi, this.caches.atomic(accessOf(mi), order.scope, gpu));

    b.before(mi);
    if (mayStore && releases(order.ordering)) this.writeBack(order);
    if (releases(order.ordering)) this.waitForAll(order);
    if (!mayLoad || !acquires(order.ordering)) return;
    b.after(mi);
    const own = order.touched & GLOBAL && this.awaitsMemory(order);
    this.drain((own ? 1 << (numDefs > 0 ? Counter.Vm : this.stores) : 0) | sharedCounter(order, order.touched));
    this.invalidate(order);
  }

  /** A volatile access is complete before the next, so that they are seen in order from outside. */
  plain(mi: Instr, access: MemOperand): void {
    const { b, gpu, caches } = this;
    const kind = accessOf(mi);
    if (kind === 'update' || !(kindOf(mi.opcode) & Kind.VectorMemory)) return;
    if (access.has(MemFlag.Volatile)) {
      addPolicy(mi, caches.volatile(kind, gpu));
      b.after(mi);
      this.drain(kind === 'load' ? VECTOR_LOADS : 1 << this.stores);
    } else if (access.has(MemFlag.NonTemporal)) addPolicy(mi, caches.nonTemporal(kind, gpu));
    // On GFX12 a store at the scope of the system could overtake earlier accesses.
    if (gpu.gen >= Gen.GFX12 && kind === 'store' && hasSystemScope(mi)) {
      b.before(mi);
      this.drain(VECTOR_LOADS | (1 << Counter.Km) | (1 << this.stores));
    }
  }

  /** From GFX10 on, even one compute unit may finish the accesses of different waves out of order. */
  private awaitsMemory({ scope, ordering }: Order): boolean {
    return crossesCaches(scope, this.gpu) || (this.gpu.gen >= Gen.GFX10 && scope === Scope.Group && releases(ordering));
  }

  private waitForAll(order: Order): void {
    const { ordered } = order;
    const waitsForMemory = ordered & GLOBAL && this.awaitsMemory(order);
    this.drain((waitsForMemory ? VECTOR_LOADS | (1 << this.stores) : 0) | sharedCounter(order, ordered));
  }

  private drain(counters: number): void {
    if (counters !== 0) this.b.insert(Op.SI_DRAIN, [counters]);
  }

  private writeBack({ scope, ordered }: Order): void {
    if (ordered & GLOBAL) this.caches.writeBack?.(this.b, scope);
  }

  private invalidate({ scope, ordered }: Order): void {
    if (ordered & GLOBAL && crossesCaches(scope, this.gpu)) this.caches.invalidate(this.b, scope, this.gpu);
  }
}

const accessOf = ({ opcode }: Instr): Access => (!opcode.mayStore ? 'load' : opcode.mayLoad ? 'update' : 'store');

const sharedCounter = ({ scope, ordered }: Order, memory: number): number =>
  scope > Scope.Wave && ordered & memory & SHARED ? 1 << Counter.Lgkm : 0;

/** On GFX12, where that is the greatest value of the field. */
const hasSystemScope = (mi: Instr): boolean => (~mi.imm(mi.opcode.operandIndex('policy')) & CachePolicy.Scope) === 0;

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
        else model.plain(mi, mi.mem);
      }
    }
  },
};
