// Lowers the stack pointer so that no two accesses to the stack are more than an interval apart, and a guard of that
// size cannot be stepped over. A function may leave a quarter of the interval unprobed at a call, and assumes that its
// caller has. Requires physical registers; the legalizer probes dynamic allocations.
import { registerPool } from '../analysis/register-pool.js';
import { frameAttributes } from '../contracts/frame-attributes.js';
import type { FrameLowering, StackProbes } from '../contracts/frame-lowering.js';
import { partOf } from '../contracts/target.js';
import type { Block } from '../ir/block.js';
import type { Builder } from '../ir/builder.js';
import type { Reg } from '../ir/register.js';
import { findLiveIns } from '../transform/live-ins.js';

/** More intervals than this take a loop. */
const MOST_UNROLLED = 4;

/** Is told that `reg` holds what the stack pointer did at first, less `bytes`. */
type Progress = (reg: Reg, bytes: number) => void;

/** In a function that wants no probes, it just moves the stack pointer. */
export class StackProber {
  /** The bytes between the lowest access and the stack pointer. */
  unprobed = 0;
  /** How many of those a callee must reckon with. */
  readonly allowedAtCall: number;
  private readonly interval: number;
  private readonly lowering: FrameLowering;

  constructor(
    private readonly b: Builder,
    /** Live, although no instruction after the builder's place reads them yet. */
    private readonly alsoLive: readonly Reg[] = [],
  ) {
    this.interval = b.fn.get(frameAttributes).probeInterval ?? Infinity;
    this.allowedAtCall = this.interval / 4;
    this.lowering = partOf(b.fn.machine.target, 'frame');
  }

  lower(bytes: number, progress?: Progress): void {
    const { b, interval, lowering } = this;
    const { stackPointer } = lowering;
    if (this.unprobed + bytes > interval) this.leaveAtMost(0);
    let done = 0;
    if (bytes > MOST_UNROLLED * interval) {
      done = bytes - (bytes % interval);
      this.loop((limit) => {
        lowering.addImmediate(b, limit, stackPointer, -done);
        progress?.(limit, done);
      });
      progress?.(stackPointer, done);
    }
    while (done < bytes) {
      const step = Math.min(interval, bytes - done);
      lowering.addImmediate(b, stackPointer, stackPointer, -step);
      done += step;
      progress?.(stackPointer, done);
      this.unprobed += step;
      if (step === interval) this.leaveAtMost(0);
    }
  }

  /** Likewise in a prologue. */
  allocate(bytes: number, progress: Progress): void {
    const { b, interval, lowering } = this;
    if (bytes < interval || !this.probes.touchAhead) {
      this.lower(bytes, progress);
      return;
    }
    this.leaveAtMost(0);
    this.probes.touchAhead(b, bytes, interval);
    lowering.addImmediate(b, lowering.stackPointer, lowering.stackPointer, -bytes);
    progress(lowering.stackPointer, bytes);
    this.unprobed = bytes % interval;
  }

  alignDown(align: number): void {
    const { b, interval, lowering } = this;
    if (this.unprobed + align > interval) this.leaveAtMost(0);
    lowering.alignDown(b, lowering.stackPointer, Math.min(align, interval));
    this.unprobed += Math.min(align, interval);
    if (align <= interval) return;
    this.leaveAtMost(0);
    this.loop((limit) => {
      lowering.addImmediate(b, limit, lowering.stackPointer, -interval);
      lowering.alignDown(b, limit, align);
    });
  }

  /** Probes, if more than `bytes` are unprobed. */
  leaveAtMost(bytes: number): void {
    if (this.unprobed <= bytes || this.interval === Infinity) return;
    this.probes.touch(this.b);
    this.unprobed = 0;
  }

  private get probes(): StackProbes {
    return this.lowering.probes as StackProbes;
  }

  /** Goes down by whole intervals, one at least, to the address that `setLimit` computes. */
  private loop(setLimit: (limit: Reg) => void): void {
    const { b, lowering, probes } = this;
    const head = b.block;
    const exit = head.splitAt(b.cursor);
    findLiveIns(exit);
    for (const reg of this.alsoLive) exit.addLiveIn(reg);
    const limit = freeScratchRegisters(exit).at(0);
    if (limit === undefined) throw b.fn.error(exit.first, 'no register is left to probe the stack');
    b.at(head);
    setLimit(limit);

    const loop = b.fn.createBlock(head);
    loop.name = head.name;
    loop.liveIns.push(...exit.liveIns, limit);
    head.addSuccessor(loop);
    loop.addSuccessor(loop);
    loop.addSuccessor(exit);
    lowering.addImmediate(b.at(loop), lowering.stackPointer, lowering.stackPointer, -this.interval);
    probes.touch(b);
    probes.branchUnlessAt(b, limit, loop);
    b.at(exit, exit.first);
  }
}

/** The registers of the pointer class that need no saving, and hold nothing on entry to `block`. */
export function freeScratchRegisters({ fn, liveIns }: Block): Reg[] {
  const { target } = fn.machine;
  const { order, unsaved } = registerPool(fn).candidates(partOf(target, 'frame').pointerClass);
  return order.slice(0, unsaved).filter((reg) => !liveIns.some((live) => target.registers.overlap(live, reg)));
}
