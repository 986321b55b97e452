// Allocates registers as code is emitted, with no knowledge of what follows but each value's count of uses. It takes only
// registers that need no saving: few values outlive a call here, and the frame's pointers are not settled yet.
import { type RegisterPool, registerPool } from '../analysis/register-pool.js';
import type { Block } from '../ir/block.js';
import type { Builder } from '../ir/builder.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import type { Machine } from '../ir/machine.js';
import type { RegClass, RegisterFile, RegisterMask } from '../ir/register-file.js';
import { NO_REG, type Reg } from '../ir/register.js';
import { SpillSlot } from '../transform/spill-slot.js';
import { Unstampable } from './operation.js';
import type { Value } from './value.js';

/** One function after another uses them. */
const unitTables = ({ target: { registers } }: Machine): { holders: (Value | undefined)[]; busyUntil: number[] } => ({
  holders: Array.from({ length: registers.unitLimit }, () => undefined),
  busyUntil: Array.from({ length: registers.unitLimit }, () => -1),
});

export class Registers {
  /** An instruction reads its sources at this time, and writes its results at the next. */
  now = 0;
  /** The stencil that is being stamped. */
  stencil = 0;
  private readonly file: RegisterFile;
  private readonly pool: RegisterPool;
  /** These two are by unit. A unit is in use up to and at its time, and cannot be had even by eviction. */
  private readonly holders: (Value | undefined)[];
  private readonly busyUntil: number[];
  /** The values that are in registers. */
  private readonly residents: Value[] = [];
  /** By class. */
  private readonly freeSlots: (SpillSlot[] | undefined)[] = [];

  constructor(private readonly b: Builder) {
    this.file = b.fn.machine.target.registers;
    this.pool = registerPool(b.fn);
    const { holders, busyUntil } = b.fn.machine.get(unitTables);
    this.holders = holders.fill(undefined);
    this.busyUntil = busyUntil.fill(-1);
  }

  allows(regClass: RegClass, reg: Reg): boolean {
    return this.pool.candidates(regClass).allowed[reg] === 1;
  }

  occupy(reg: Reg, until: number): void {
    const units = this.file.units(reg);
    for (let i = 0; i < units.length; i++) if (this.busyUntil[units[i]] < until) this.busyUntil[units[i]] = until;
  }

  /** Replaces an earlier `occupy`. */
  occupyOnly(reg: Reg, until: number): void {
    for (const unit of this.file.units(reg)) this.busyUntil[unit] = until;
  }

  /** It holds no value but `owner`, and is not in use from `time` on. */
  isFree(reg: Reg, time: number, owner?: Value): boolean {
    const units = this.file.units(reg);
    for (let i = 0; i < units.length; i++) {
      const holder = this.holders[units[i]];
      if ((holder !== undefined && holder !== owner) || this.busyUntil[units[i]] >= time) return false;
    }
    return true;
  }

  assign(value: Value, reg: Reg): void {
    if (value.reg === NO_REG) this.residents.push(value);
    else this.fill(value.reg, undefined);
    this.fill((value.reg = reg), value);
  }

  /** Gives up its register. */
  drop(value: Value): void {
    const { residents } = this;
    this.fill(value.reg, undefined);
    value.reg = NO_REG;
    value.def = undefined;
    const last = residents.pop() as Value;
    if (last !== value) residents[residents.indexOf(value)] = last;
  }

  /** Counts one use. */
  release(value: Value): void {
    value.neededBy = 0;
    if (--value.uses > 0) return;
    if (value.reg !== NO_REG) this.drop(value);
    if (value.slot && !value.leavesBlock) (this.freeSlots[value.slot.regClass.id] ??= []).push(value.slot);
  }

  /** Puts it in a register of that class, for the present instruction to read. */
  read(value: Value, regClass: RegClass): Reg {
    if (value.reg === NO_REG) this.load(value, this.take(regClass, this.now));
    else if (!this.allows(regClass, value.reg)) this.move(value, this.take(regClass, this.now));
    value.def = undefined;
    this.occupy(value.reg, this.now);
    return value.reg;
  }

  /** A register that is free from `time` on. If there is none, that which was used longest ago is emptied. */
  take(regClass: RegClass, time: number): Reg {
    const free = this.findFree(regClass, time);
    if (free !== NO_REG) return free;
    const { order, unsaved } = this.pool.candidates(regClass);
    let best = NO_REG;
    for (let i = 0, oldest = time; i < unsaved; i++) {
      const used = this.lastUse(order[i]);
      if (used < oldest) [best, oldest] = [order[i], used];
    }
    if (best === NO_REG) throw new Unstampable();
    for (const unit of this.file.units(best)) if (this.holders[unit]) this.spill(this.holders[unit]);
    return best;
  }

  /** Empties a register that an instruction names, and which must be occupied already. */
  vacate(reg: Reg, isBeforeCall: boolean): void {
    const units = this.file.units(reg);
    for (let i = 0; i < units.length; i++) {
      const value = this.holders[units[i]];
      if (value === undefined) continue;
      const isWanted = value.neededBy === this.stencil || !(isBeforeCall || value.isStored);
      const spare = isWanted ? this.findFree(value.regClass, this.now) : NO_REG;
      if (spare === NO_REG) this.spill(value);
      else this.move(value, spare);
    }
  }

  spillClobbered(mask: RegisterMask): void {
    const { residents } = this;
    for (let i = residents.length - 1; i >= 0; i--) if (!mask.preserves(residents[i].reg)) this.spill(residents[i]);
  }

  /** Where it can, it has the definition write there in the first place. */
  move(value: Value, to: Reg): void {
    if (!this.redirect(value, to)) {
      this.b.insert(Pseudo.COPY, [to, value.reg]);
      this.occupy(value.reg, this.now - 1);
      value.def = undefined;
    }
    this.assign(value, to);
    this.occupy(to, this.now - 1);
  }

  /** Succeeds if nothing has read the value, or used `to`, since its definition. */
  redirect({ def, defHole, defTime }: Value, to: Reg): boolean {
    if (!def || !defHole || !this.allows(defHole.regClass, to) || !this.isFree(to, defTime)) return false;
    def.assignReg(defHole.operand, to, 0);
    return true;
  }

  load(value: Value, reg: Reg): void {
    (value.slot as SpillSlot).load(this.b, reg);
    this.assign(value, reg);
  }

  store(value: Value): void {
    if (value.isStored) return;
    const { regClass } = value;
    value.slot ??= this.freeSlots[regClass.id]?.pop() ?? new SpillSlot(this.b.fn, regClass);
    value.slot.store(this.b, value.reg, false);
    value.isStored = true;
    value.def = undefined;
    this.occupy(value.reg, this.now - 1);
  }

  /** Starts a block. Only one that the last block alone leads to can count on what is in registers. */
  enter(block: Block, keepsRegisters: boolean): void {
    const { residents } = this;
    for (let i = residents.length - 1; i >= 0; i--) {
      residents[i].def = undefined;
      if (keepsRegisters) block.liveIns.push(residents[i].reg);
      else this.drop(residents[i]);
    }
  }

  private spill(value: Value): void {
    this.store(value);
    this.drop(value);
  }

  private findFree(regClass: RegClass, time: number): Reg {
    const { order, unsaved } = this.pool.candidates(regClass);
    for (let i = 0; i < unsaved; i++) if (this.isFree(order[i], time)) return order[i];
    return NO_REG;
  }

  private lastUse(reg: Reg): number {
    const units = this.file.units(reg);
    let time = -1;
    for (let i = 0; i < units.length; i++) time = Math.max(time, this.busyUntil[units[i]]);
    return time;
  }

  private fill(reg: Reg, holder: Value | undefined): void {
    const units = this.file.units(reg);
    for (let i = 0; i < units.length; i++) this.holders[units[i]] = holder;
  }
}
