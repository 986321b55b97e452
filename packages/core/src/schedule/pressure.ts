// Estimates by how much a run of SSA code wants more registers than there are.
import { type RegisterPool, registerPool } from '../analysis/register-pool.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import type { RegClass } from '../ir/register-file.js';
import { FIRST_VIRTUAL, type Reg } from '../ir/register.js';

interface Weight {
  readonly set: number;
  readonly size: number;
}

const WEIGHTLESS: Weight = { set: 0, size: 0 };

/** Values compete for registers if their classes have the same class of one unit. Sets are numbered as they are met. */
export class PressureSets {
  readonly unitClasses: RegClass[] = [];
  /** By set: how many of its registers need no saving. */
  readonly capacities: number[] = [];
  private readonly pool: RegisterPool;
  private readonly byClass: (Weight | undefined)[] = [];

  constructor(private readonly fn: MachineFunction) {
    this.pool = registerPool(fn);
  }

  setOf(reg: Reg): number {
    return this.weightOf(reg).set;
  }

  /** How many registers a virtual one takes. */
  sizeOf(reg: Reg): number {
    return this.weightOf(reg).size;
  }

  private weightOf(reg: Reg): Weight {
    const regClass = this.fn.regs.regClass(reg);
    return regClass ? (this.byClass[regClass.id] ??= this.weigh(regClass)) : WEIGHTLESS;
  }

  private weigh(regClass: RegClass): Weight {
    const unit = this.fn.machine.target.registerUsage?.partClass?.(regClass, 1) ?? regClass;
    if (!this.unitClasses.includes(unit)) {
      this.unitClasses.push(unit);
      this.capacities.push(this.pool.candidates(unit).unsaved);
    }
    return { set: this.unitClasses.indexOf(unit), size: Math.ceil(regClass.bits / unit.bits) };
  }
}

export class Pressure {
  readonly sets: PressureSets;
  /** By set. */
  private readonly live: (number | undefined)[] = [];
  /** By virtual register: how many operands of the code read it, and `stamp` once it is counted as live. */
  private readonly reads: Int32Array;
  private readonly seen: Int32Array;
  private stamp = 0;
  private excess = 0;

  constructor(private readonly fn: MachineFunction) {
    this.sets = new PressureSets(fn);
    this.reads = new Int32Array(fn.regs.count);
    this.seen = new Int32Array(fn.regs.count);
  }

  /** The registers that are wanted beyond those that need no saving, summed over the instructions. */
  excessOf(code: readonly Instr[]): number {
    const { reads, seen } = this;
    const stamp = ++this.stamp;
    this.live.length = 0;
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
    const { sets, live } = this;
    const set = sets.setOf(reg);
    const size = sets.sizeOf(reg);
    if (size === 0) return;
    const before = live[set] ?? 0;
    const after = (live[set] = before + change * size);
    this.excess += Math.max(0, after - sets.capacities[set]) - Math.max(0, before - sets.capacities[set]);
  }
}
