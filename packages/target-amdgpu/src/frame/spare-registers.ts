// Hands the frame registers that no instruction of the function names, so that it needs no liveness.
import { type MachineFunction, NO_REG, type Reg } from '@gisel/core';
import { AGPRS, CallMask, registers, sgpr, vgpr } from '../registers.js';
import { type Budget, budgetOf } from './budget.js';
import { wordsOf } from './words.js';

/** The scalar temporaries, by their place among four SGPRs. EXEC takes two. */
export enum Temporary {
  Exec = 0,
  Address = 2,
  /** SCC in the body, and the caller's frame pointer in the prologue and the epilogue. */
  Kept = 3,
}

export class SpareRegisters {
  private readonly budget: Budget;
  private scalars = NO_REG;
  private readonly vectors: Reg[] = [];

  constructor(
    private readonly fn: MachineFunction,
    /** By word: not 0 if it is in use. */
    private readonly taken: Uint8Array,
  ) {
    this.budget = budgetOf(fn);
  }

  scalar(which: Temporary, length = 1): Reg {
    if (this.scalars === NO_REG) this.scalars = this.require(this.take(sgpr, this.budget.sgprs, 4, this.needsNoSaving));
    return registers.tuple(wordsOf(this.scalars)[which], length);
  }

  /** The first is always there. */
  vector(which = 0): Reg {
    return (this.vectors[which] ??= this.require(this.take(vgpr, this.budget.vgprs, 1, this.needsNoSaving)));
  }

  /** Four SGPRs for the whole of an entry function that makes no call. */
  takeLasting(): Reg {
    return this.require(this.take(sgpr, this.budget.sgprs, 4, (quad) => quad !== this.budget.spareSgprs));
  }

  /** A VGPR whose lanes last for the whole function, or `NO_REG`. The caller sees to it that it is saved. */
  takeLanes(): Reg {
    const { fn, budget } = this;
    const lasts = (reg: Reg): boolean => !fn.frame.hasCalls || CallMask.standard.preserves(reg);
    return this.take(vgpr, budget.vgprs, 1, (reg) => reg !== budget.spareVgpr && lasts(reg));
  }

  /** So many AGPRs for the whole of an entry function, or none.
   */
  takeAccumulators(count: number): Reg[] {
    const found: Reg[] = [];
    for (let i = 0; i < this.budget.spillAgprs && found.length < count; i++) {
      if (!this.taken[AGPRS.base + i]) found.push(AGPRS.base + i);
    }
    if (found.length < count) return [];
    for (const word of found) this.taken[word] = 1;
    return found;
  }

  private readonly needsNoSaving = (reg: Reg): boolean =>
    !wordsOf(reg).some((word) => this.budget.calleeSaved.includes(word));

  private take(make: typeof sgpr, limit: number, length: number, suits: (reg: Reg) => boolean): Reg {
    for (let index = 0; index + length <= limit; index += length) {
      const reg = make(index, length);
      if (wordsOf(reg).some((word) => this.taken[word]) || !suits(reg)) continue;
      for (const word of wordsOf(reg)) this.taken[word] = 1;
      return reg;
    }
    return NO_REG;
  }

  private require(reg: Reg): Reg {
    if (reg === NO_REG) throw this.fn.error(undefined, `'${this.fn.name}' has no register left to reach its stack`);
    return reg;
  }
}
