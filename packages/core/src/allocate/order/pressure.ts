// Estimates by how much a run of SSA code wants more registers than there are.
import type { MachineFunction } from '../../ir/function.js';
import type { Instr } from '../../ir/instr.js';
import type { RegClass } from '../../ir/register-file.js';
import { FIRST_VIRTUAL, type Reg } from '../../ir/register.js';
import { Tuples } from '../global/tuples.js';

/** The registers of one kind. */
class PressureSet {
  live = 0;

  constructor(readonly size: number) {}
}

export class Pressure {
  private readonly tuples: Tuples;
  /** By class of one unit. */
  private readonly sets = new Map<RegClass, PressureSet>();
  private readonly byClass: (PressureSet | undefined)[] = [];
  /** By virtual register: how many operands of the code read it, and `stamp` once it is counted as live. */
  private readonly reads: Int32Array;
  private readonly seen: Int32Array;
  private stamp = 0;
  private excess = 0;

  constructor(private readonly fn: MachineFunction) {
    this.tuples = Tuples.of(fn);
    this.reads = new Int32Array(fn.regs.count);
    this.seen = new Int32Array(fn.regs.count);
  }

  /** How many registers a virtual one takes. */
  sizeOf(reg: Reg): number {
    const regClass = this.fn.regs.regClass(reg);
    return regClass ? this.tuples.widthOf(regClass) : 0;
  }

  /** The registers that are wanted beyond those that need no saving, summed over the instructions. */
  overflowOf(code: readonly Instr[]): number {
    const { reads, seen } = this;
    const stamp = ++this.stamp;
    for (const set of this.sets.values()) set.live = 0;
    this.excess = 0;
    // Walking up, a result that has readers elsewhere turns out to have been live all along. It is counted first.
    for (const mi of code) {
      for (let i = 0; i < mi.numOperands; i++) {
        const index = mi.reg(i) - FIRST_VIRTUAL;
        if (index >= 0) reads[index] = mi.isDef(i) ? 0 : reads[index] + 1;
      }
    }
    for (const mi of code) {
      for (let i = 0; mi.isDef(i); i++) {
        const reg = mi.reg(i);
        if (reg < FIRST_VIRTUAL || reads[reg - FIRST_VIRTUAL] >= this.fn.regs.useCount(reg)) continue;
        seen[reg - FIRST_VIRTUAL] = stamp;
        this.count(reg, 1);
      }
    }
    let total = 0;
    for (let n = code.length - 1; n >= 0; n--) {
      const mi = code[n];
      for (let i = 0; i < mi.numOperands; i++) {
        const index = mi.reg(i) - FIRST_VIRTUAL;
        if (index < 0 || (seen[index] === stamp) !== mi.isDef(i)) continue;
        seen[index] = mi.isDef(i) ? 0 : stamp;
        this.count(mi.reg(i), mi.isDef(i) ? -1 : 1);
      }
      total += this.excess;
    }
    return total;
  }

  private count(reg: Reg, change: number): void {
    const regClass = this.fn.regs.regClass(reg);
    if (!regClass) return;
    const set = (this.byClass[regClass.id] ??= this.setOf(this.tuples.partClass(regClass, 1) ?? regClass));
    this.excess -= Math.max(0, set.live - set.size);
    set.live += change * this.tuples.widthOf(regClass);
    this.excess += Math.max(0, set.live - set.size);
  }

  private setOf(unitClass: RegClass): PressureSet {
    const set = this.sets.get(unitClass) ?? new PressureSet(this.tuples.pool.candidates(unitClass).unsaved);
    this.sets.set(unitClass, set);
    return set;
  }
}
