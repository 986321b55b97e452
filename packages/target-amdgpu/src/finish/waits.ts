// Inserts S_WAITCNT: nothing stops an instruction from using a register that a memory operation still holds.
//
// What is pending flows forward over the blocks until nothing changes, and each wait comes as late and allows as much
// as it can. A function that is called waits for everything when it starts, and again before it returns.
import {
  type Block,
  Builder,
  type Instr,
  type MachineFunction,
  MemFlag,
  type MemOperand,
  NO_REG,
  type Pass,
  RegFlag,
} from '@gisel/core';
import { AddressSpace } from '../address-spaces.js';
import { isVectorWord, wordsOf } from '../frame/words.js';
import { infoOf } from '../function-info.js';
import { Gen, type Gpu, gpuOf } from '../gpu.js';
import { Op } from '../instructions/index.js';
import { R } from '../registers.js';
import {
  COUNTERS,
  Counter,
  LOADS,
  type Limits,
  UNLIMITED,
  VECTOR_LOADS,
  buildWait,
  decodeLimits,
  noLimits,
} from './counters.js';
import { Kind, invalidatesCache, kindOf, mayReachLds, reachesGds } from './kinds.js';
import { LoopReads } from './loop-reads.js';
import { Pending, Queue, type Snapshot } from './pending.js';

const COUNTED = Kind.ScalarMemory | Kind.VectorMemory | Kind.DataShare | Kind.Export;
const allLoads = (): Limits => COUNTERS.map((counter) => (counter === Counter.Vs ? UNLIMITED : 0));

/** No instruction writes this register, so it can stand for the memory that a scalar load is still reading. */
const WRITABLE_MEMORY = R.src_execz;

const mayBeOverwritten = (access: MemOperand): boolean =>
  access.addressSpace === AddressSpace.Global && !access.has(MemFlag.Invariant);

interface Wait {
  readonly before: Instr | undefined;
  readonly limits: Limits;
}

class WaitPlanner {
  private readonly gpu: Gpu;
  private readonly pending: Pending;
  private readonly forcesAll: boolean;
  private loopReads: LoopReads | undefined;
  /** What the next wait must achieve. */
  private limits = noLimits();
  private waits: Wait[] = [];
  /** The requests and the waits that were there, which the planned ones replace. */
  readonly replaced = new Set<Instr>();

  constructor(private readonly fn: MachineFunction) {
    this.gpu = gpuOf(fn.subtarget);
    this.pending = new Pending(this.gpu.gen);
    this.forcesAll =
      fn.machine.options.settings['amdgpu-waitcnt-forcezero'] !== undefined || fn.subtarget.has('precise-memory');
  }

  /** By the id of each block. */
  plan(): Wait[][] {
    const { fn, pending } = this;
    const entries = Array.from({ length: fn.blockLimit }, (): Snapshot => new Map());
    const isSettled = new Uint8Array(fn.blockLimit);
    const plans: Wait[][] = [];
    for (let again = true; again;) {
      again = false;
      for (let block = fn.firstBlock; block; block = block.next) {
        if (isSettled[block.id]) continue;
        isSettled[block.id] = 1;
        pending.restore(entries[block.id]);
        plans[block.id] = this.walk(block);
        for (const { id } of block.successors) {
          if (!pending.mergeInto(entries[id]) || !isSettled[id]) continue;
          isSettled[id] = 0;
          again = true;
        }
      }
    }
    return plans;
  }

  private walk(block: Block): Wait[] {
    const { fn, pending } = this;
    this.waits = [];
    if (block === fn.firstBlock && !infoOf(fn).isEntry) {
      this.limits = allLoads();
      this.afterOtherCode();
    }
    for (let mi = block.first; mi; mi = mi.next) {
      const { opcode } = mi;
      if (opcode.isMeta && !opcode.isReturn) continue;
      if (opcode === Op.SI_DRAIN || opcode === Op.S_WAITCNT) {
        this.absorb(mi);
        continue;
      }
      if (this.forcesAll) this.limits.fill(0);
      if (pending.holdsRegisters) this.demand(mi);
      if (opcode.isTerminator) this.finishLoadsBeforeLoop(block);
      this.flush(mi);
      if (opcode.isCall) {
        pending.wait(allLoads());
        this.afterOtherCode();
      } else if (kindOf(opcode) & COUNTED || opcode.hasSideEffects) this.issue(mi);
    }
    if (!block.firstTerminator) this.finishLoadsBeforeLoop(block);
    this.flush(undefined);
    return this.waits;
  }

  /** A wait inside a loop for a load before it would hold up every iteration for the loop's own accesses. */
  private finishLoadsBeforeLoop(block: Block): void {
    const { successors } = block;
    if (successors.length !== 1 || successors[0].predecessors.length < 2 || !this.pending.holdsRegisters) return;
    for (const counter of this.gpu.gen >= Gen.GFX12 ? [Counter.Vm, Counter.Sample, Counter.Lgkm] : [Counter.Vm]) {
      const loading = this.pending.loading(counter);
      if (loading.length === 0) continue;
      this.loopReads ??= new LoopReads(this.fn);
      if (this.loopReads.entersReader(block, successors[0], loading, counter !== Counter.Lgkm))
        this.limits[counter] = 0;
    }
  }

  /** Stores are not waited for at calls and returns. */
  private afterOtherCode(): void {
    if (this.gpu.gen >= Gen.GFX10) this.pending.issue(Queue.Store);
  }

  private absorb(mi: Instr): void {
    const { limits } = this;
    this.replaced.add(mi);
    if (mi.opcode === Op.SI_DRAIN) this.pending.drain(limits, mi.imm(0));
    else decodeLimits(mi.imm(0), this.gpu.gen).forEach((limit, i) => (limits[i] = Math.min(limits[i], limit)));
  }

  private flush(before: Instr | undefined): void {
    const { limits } = this;
    let isNeeded = false;
    for (let i = 0; i < limits.length; i++) isNeeded ||= limits[i] < UNLIMITED;
    if (!isNeeded) return;
    this.waits.push({ before, limits });
    this.pending.wait(limits);
    this.limits = noLimits();
  }

  private demand(mi: Instr): void {
    const { limits, pending, gpu } = this;
    const { opcode } = mi;
    if (opcode === Op.S_ENDPGM) return;
    // Before GFX10 and gfx90a, a wave that waits at a barrier cannot serve a fault of its own accesses.
    if (opcode.isReturn || (opcode === Op.S_BARRIER && gpu.gen < Gen.GFX10 && gpu.cdna < 2))
      pending.drain(limits, LOADS);
    // A load that is under way could fill the cache again with what was to be dropped.
    if (invalidatesCache(opcode)) pending.drain(limits, VECTOR_LOADS);
    // A store could overtake a scalar load of the same bytes.
    if (opcode.mayStore && kindOf(opcode) & Kind.VectorMemory) pending.demand(limits, WRITABLE_MEMORY, true);
    // On GFX6 and GFX7 a scalar load that returns may corrupt VCCZ.
    if (gpu.gen < Gen.GFX8 && opcode.isBranch && mi.reads(R.vcc)) pending.drain(limits, 1 << Counter.Lgkm);
    for (let i = 0; i < mi.numOperands; i++) {
      const reg = mi.reg(i);
      // The callee waits for its arguments.
      if (reg === NO_REG || (opcode.isCall && mi.hasRegFlag(i, RegFlag.Implicit))) continue;
      const isWrite = mi.isDef(i);
      const words = wordsOf(reg);
      for (let n = 0; n < words.length; n++) pending.demand(limits, words[n], isWrite);
    }
  }

  private issue(mi: Instr): void {
    const { opcode } = mi;
    const { gen } = this.gpu;
    const kind = kindOf(opcode);
    if (kind === Kind.ScalarMemory || opcode.name.startsWith('S_SENDMSG')) {
      this.enqueue(Queue.Scalar, mi);
      if (mi.memory.some(mayBeOverwritten)) this.pending.hold(Queue.Scalar, WRITABLE_MEMORY);
    } else if (kind === Kind.DataShare) {
      this.enqueue(reachesGds(mi) ? Queue.Scalar : Queue.Local, mi);
      if (reachesGds(mi)) this.holdSources(mi);
    } else if (kind === Kind.Export) this.holdSources(mi);
    else if (invalidatesCache(opcode)) {
      if (gen >= Gen.GFX12) this.enqueue(Queue.Vector, mi);
    } else if (gen >= Gen.GFX12 && opcode.operandIndex('sampler') >= 0) this.enqueue(Queue.Sample, mi);
    else if (kind & Kind.VectorMemory) {
      const isFlat = mayReachLds(mi);
      const isStore = gen >= Gen.GFX10 && opcode.numDefs === 0;
      this.enqueue(isStore ? Queue.Store : isFlat ? Queue.Flat : Queue.Vector, mi);
      if (isFlat) this.enqueue(Queue.FlatLocal, mi);
      if (gen === Gen.GFX6 && opcode.mayStore) this.holdSources(mi, opcode.operandIndex('data'));
    }
  }

  private enqueue(queue: Queue, mi: Instr): void {
    this.pending.issue(queue);
    for (let i = 0; i < mi.numDefs; i++) for (const word of wordsOf(mi.reg(i))) this.pending.hold(queue, word);
  }

  /** Its vector sources and EXEC, or only operand `only`, are read some time after it is issued. */
  private holdSources(mi: Instr, only = -1): void {
    this.pending.issue(Queue.Export);
    for (let i = mi.numDefs; i < mi.numOperands; i++) {
      if (only >= 0 && i !== only) continue;
      for (const word of wordsOf(mi.reg(i))) {
        if (isVectorWord(word) || word === R.exec_lo || word === R.exec_hi) this.pending.hold(Queue.Export, word);
      }
    }
  }
}

export const insertWaits: Pass = {
  name: 'si-insert-waitcnts',
  run(fn) {
    const planner = new WaitPlanner(fn);
    const plans = planner.plan();
    const { gen } = gpuOf(fn.subtarget);
    const b = new Builder(fn);
    for (let block = fn.firstBlock; block; block = block.next) {
      for (const { before, limits } of plans[block.id]) {
        b.at(block, before?.opcode.isTerminator ? block.firstTerminator : before);
        buildWait(b, limits, gen);
      }
    }
    for (const mi of planner.replaced) mi.erase();
  },
};
