// Allocates one block at a time, from its last instruction to its first: a value takes a register at its last use and
// gives it up at its definition. Between blocks, values live in the frame. Its choices are those of `llc -O0`.
import { type RegisterPool, registerPool } from '../analysis/register-pool.js';
import type { RegisterAllocator } from '../contracts/services.js';
import type { Block } from '../ir/block.js';
import type { MachineFunction } from '../ir/function.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { RegisterFile, RegisterMask } from '../ir/register-file.js';
import { FIRST_VIRTUAL, NO_REG, type Reg, RegFlag } from '../ir/register.js';
import { Cost, RegisterState } from './register-state.js';
import { ValueSummary } from './value-summary.js';

export const fastAllocator: RegisterAllocator = {
  allocate(fn) {
    const walk = new Walk(fn);
    for (let block = fn.firstBlock; block; block = block.next) walk.allocateBlock(block);
  },
};

/** How much cheaper it looks to empty a register when that saves a copy. */
const COPY_SAVED = 20;

/** From when a result occupies its register. */
enum Span {
  /** The operand is no result. */
  None,
  AfterSources,
  /** It is written before the sources are read. */
  WithSources,
  /** What the register held before matters: it is tied to a source, or only a part is written. */
  Before,
}

class Walk {
  private readonly file: RegisterFile;
  private readonly pool: RegisterPool;
  private readonly summary: ValueSummary;
  private readonly state: RegisterState;
  /** By unit: `step` if an operand of the present instruction has it. */
  private readonly claims: Int32Array;
  private step = 0;
  /** By operand of the present instruction: the register that it named before allocation, or `NO_REG` if reserved. */
  private readonly named: Reg[] = [];
  private readonly spans: Span[] = [];
  private count = 0;
  private clobbers: RegisterMask | undefined = undefined;

  constructor(private readonly fn: MachineFunction) {
    this.file = fn.machine.target.registers;
    this.pool = registerPool(fn);
    this.summary = new ValueSummary(fn);
    this.state = new RegisterState(fn);
    this.claims = new Int32Array(this.file.limit);
  }

  allocateBlock(block: Block): void {
    for (let i = 0; i < block.successors.length; i++) {
      const { liveIns } = block.successors[i];
      for (let j = 0; j < liveIns.length; j++) this.state.pin(liveIns[j]);
    }
    for (let mi = block.last; mi; mi = mi.prev) {
      if (mi.opcode.isDebug) this.describe(mi);
      else this.allocate(mi);
      if (mi.opcode === Pseudo.COPY && mi.reg(0) === mi.reg(1) && mi.numOperands === 2) mi.erase();
    }
    this.state.finishBlock(block);
  }

  /** Debug instructions see a value while it happens to be in a register. */
  private describe(mi: Instr): void {
    for (let i = 0; i < mi.numOperands; i++) {
      if (mi.reg(i) < FIRST_VIRTUAL) continue;
      mi.assignReg(i, mi.subReg(i) ? NO_REG : this.state.placeOf(mi.reg(i)), 0);
      mi.setSubReg(i, undefined);
    }
  }

  /** Results first, since the walk goes against time; and named registers before those that are ours to choose. */
  private allocate(mi: Instr): void {
    const { named, spans, state } = this;
    const count = (this.count = mi.numOperands);
    let lastDef = -1;
    let hasUndefinedUse = false;
    let hasFixedUse = false;
    let hasValueUse = false;
    this.step++;
    this.clobbers = undefined;
    for (let i = 0; i < count; i++) {
      const reg = mi.reg(i);
      named[i] = reg < FIRST_VIRTUAL && this.pool.isReserved(reg) ? NO_REG : reg;
      if (reg === NO_REG) this.clobbers ??= mi.objectIf(i, 'register-mask');
      spans[i] = named[i] !== NO_REG && mi.isDef(i) ? spanOf(mi, i) : Span.None;
      if (spans[i] === Span.None) {
        if (reg >= FIRST_VIRTUAL) hasValueUse = true;
        else if (named[i] !== NO_REG) hasFixedUse = true;
        continue;
      }
      lastDef = i;
      if (reg < FIRST_VIRTUAL) this.takeFixed(mi, i, RegFlag.Dead);
    }
    for (let i = 0; i <= lastDef; i++) if (named[i] >= FIRST_VIRTUAL && spans[i] !== Span.None) this.define(mi, i);
    for (let i = 0; i <= lastDef; i++) if (spans[i] === Span.AfterSources) this.free(i);
    if (this.clobbers) state.evictClobbered(this.clobbers, mi);

    for (let i = 0; hasFixedUse && i < count; i++) {
      if (named[i] === NO_REG || named[i] >= FIRST_VIRTUAL || !readsValue(mi, i)) continue;
      this.takeFixed(mi, i, RegFlag.Kill);
      this.claim(named[i], this.step);
    }
    for (let i = 0; hasValueUse && i < count; i++) {
      if (named[i] < FIRST_VIRTUAL || mi.isDef(i)) continue;
      if (readsValue(mi, i)) this.use(mi, i);
      else hasUndefinedUse = true;
    }
    if (hasUndefinedUse) this.fillUndefinedUses(mi);
    for (let i = 0; i <= lastDef; i++) if (spans[i] === Span.WithSources) this.free(i);
  }

  /** Makes way for the physical register of operand `i`, which gets `unwanted` if nothing further down needs it. */
  private takeFixed(mi: Instr, i: number, unwanted: RegFlag): void {
    if (!this.state.evict(this.named[i], mi)) mi.setRegFlag(i, unwanted);
    this.state.pin(this.named[i]);
  }

  private define(mi: Instr, i: number): void {
    const { state } = this;
    const value = this.named[i];
    const flags = this.meet(mi, i, RegFlag.Dead);
    const early = this.spans[i] !== Span.AfterSources;
    const expected = state.placeOf(value);
    if (expected === NO_REG) this.choose(mi, value, NO_REG, early);
    else if (early && this.isTaken(mi, expected, true)) {
      state.release(value);
      this.choose(mi, value, NO_REG, true);
      state.forward(value, expected, mi);
      state.noteRead(value);
    }
    // Later writes to other parts keep the register alive.
    if (mi.subReg(i) && expected !== NO_REG) state.noteRead(value);
    state.storeIfNeeded(value, mi);
    this.summary.defAllocated(value);
    this.rewrite(mi, i, state.placeOf(value), flags);
  }

  private use(mi: Instr, i: number): void {
    const { state } = this;
    const value = this.named[i];
    const flags = this.meet(mi, i, RegFlag.Kill);
    if (state.placeOf(value) === NO_REG) {
      this.choose(mi, value, mi.opcode === Pseudo.COPY && !mi.subReg(1) ? mi.reg(0) : NO_REG, false);
    }
    state.noteRead(value);
    this.rewrite(mi, i, state.placeOf(value), flags);
  }

  /** Returns the flag `ending` if the value's life ends at this operand. */
  private meet(mi: Instr, i: number, ending: RegFlag): number {
    const value = this.named[i];
    if (!this.state.meet(value) || mi.hasRegFlag(i, ending)) return 0;
    if (!this.summary.isShared(value) || mi.block.successors.length === 0) return ending;
    this.state.requireStore(value);
    return 0;
  }

  /** Any register will do for a source whose value does not matter. */
  private fillUndefinedUses(mi: Instr): void {
    for (let i = 0; i < this.count; i++) {
      const value = mi.reg(i);
      if (value < FIRST_VIRTUAL) continue;
      const tied = mi.tiedDef(i);
      const present = tied >= 0 ? mi.reg(tied) : this.state.placeOf(value);
      this.rewrite(mi, i, present || this.pool.candidates(this.state.classOf(value)).order[0], 0);
    }
  }

  private free(i: number): void {
    const { state } = this;
    const reg = this.named[i];
    if (reg < FIRST_VIRTUAL) state.unpin(reg);
    else {
      this.claim(state.placeOf(reg), 0);
      state.release(reg);
    }
  }

  /** Takes a register that saves a copy if it is free; else the first that is free; else the cheapest to empty. */
  private choose(mi: Instr, value: Reg, destination: Reg, early: boolean): void {
    const { state } = this;
    const regClass = state.classOf(value);
    const { order, allowed } = this.pool.candidates(regClass);
    if (allowed[destination] && this.takeIfFree(mi, value, destination, early)) return;
    const origin = this.summary.origin(value);
    if (allowed[origin] && this.takeIfFree(mi, value, origin, early)) return;

    let best = NO_REG;
    let lowest = Cost.Prohibitive - COPY_SAVED;
    for (let i = 0; i < order.length && lowest > 0; i++) {
      const reg = order[i];
      const cost = state.cost(reg) - (reg === destination || reg === origin ? COPY_SAVED : 0);
      if (cost >= lowest || this.isTaken(mi, reg, early)) continue;
      best = reg;
      lowest = cost;
    }
    if (best === NO_REG) {
      throw this.fn.error(mi, `${mi.opcode.name} needs more registers of class ${regClass.name} than there are`);
    }
    if (lowest > 0) state.evict(best, mi);
    state.assign(value, best);
  }

  private takeIfFree(mi: Instr, value: Reg, reg: Reg, early: boolean): boolean {
    if (this.state.cost(reg) !== Cost.None || this.isTaken(mi, reg, early)) return false;
    this.state.assign(value, reg);
    return true;
  }

  /** Whether the instruction needs `reg` for something else. An `early` result must also keep clear of its sources. */
  private isTaken(mi: Instr, reg: Reg, early: boolean): boolean {
    const units = this.file.units(reg);
    for (let i = 0; i < units.length; i++) if (this.claims[units[i]] === this.step) return true;
    if (!early) return false;
    for (let i = 0; i < this.count; i++) {
      const source = this.named[i];
      if (source < FIRST_VIRTUAL && readsValue(mi, i) && this.file.overlap(source, reg)) return true;
    }
    return this.clobbers?.preserves(reg) === false;
  }

  private claim(reg: Reg, step: number): void {
    const units = this.file.units(reg);
    for (let i = 0; i < units.length; i++) this.claims[units[i]] = step;
  }

  private rewrite(mi: Instr, i: number, reg: Reg, flags: number): void {
    this.claim(reg, this.step);
    const part = mi.subReg(i);
    mi.assignReg(i, part ? this.file.subRegister(reg, part) : reg, flags | RegFlag.Renamable);
    if (!part) return;
    mi.setSubReg(i, undefined);
    // The whole register's life begins or ends here, which an operand that names a part of it cannot say.
    const all = mi.regFlags(i);
    if (all & RegFlag.Kill) mi.setRegFlag(i, RegFlag.Kill, false).addReg(reg, RegFlag.Implicit | RegFlag.Kill);
    if (all & RegFlag.Def && all & RegFlag.Undef) {
      mi.setRegFlag(i, RegFlag.Undef, false).addReg(reg, RegFlag.Implicit | RegFlag.Def | (all & RegFlag.Dead));
    }
  }
}

const readsValue = (mi: Instr, i: number): boolean => mi.isUse(i) && !mi.hasRegFlag(i, RegFlag.Undef);

function spanOf(mi: Instr, def: number): Span {
  if (mi.subReg(def) && !mi.hasRegFlag(def, RegFlag.Undef)) return Span.Before;
  if (mi.mayHaveTies) {
    for (let i = 0; i < mi.numOperands; i++) if (readsValue(mi, i) && mi.tiedDef(i) === def) return Span.Before;
  }
  return mi.hasRegFlag(def, RegFlag.EarlyClobber) ? Span.WithSources : Span.AfterSources;
}
