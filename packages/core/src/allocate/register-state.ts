// Which value each register holds at one point of the fast allocator's walk up a block, and how to make room.
import type { Block } from '../ir/block.js';
import { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { RegClass, RegisterFile, RegisterMask } from '../ir/register-file.js';
import { FIRST_VIRTUAL, NO_REG, type Reg, RegFlag } from '../ir/register.js';
import { SpillSlot } from '../transform/spill-slot.js';

/** A unit holds one of these, or a virtual register. */
const FREE = 0;
/** Code further down reads it by name. */
const PINNED = 1;

/** What it costs to take a register from its holder. */
export enum Cost {
  None = 0,
  Reload = 50,
  SpillAndReload = 100,
  Prohibitive = 1000,
}

enum State {
  /** Code further down loads it from its slot, so its definition must store it. */
  NeedsStore = 1,
  /** An instruction further down reads it. */
  Read = 2,
  Listed = 4,
}

export class RegisterState {
  private readonly file: RegisterFile;
  private readonly b: Builder;
  /** By unit. */
  private readonly holder: Int32Array;
  /** By virtual register: the physical one that it is in. */
  private readonly place: Uint16Array;
  private readonly state: Uint8Array;
  /** Values are ranked as the walk meets them. A rank up to `floor` is from another block. */
  private readonly rank: Int32Array;
  private readonly slots: (SpillSlot | undefined)[];
  private floor = 0;
  private lastRank = 0;
  /** Every value that is in a register, among some that were. */
  private readonly residents: Reg[] = [];
  private residentCount = 0;
  private readonly pinned: Reg[] = [];

  constructor(private readonly fn: MachineFunction) {
    const { count } = fn.regs;
    this.file = fn.machine.target.registers;
    this.b = new Builder(fn);
    this.holder = new Int32Array(this.file.limit);
    this.place = new Uint16Array(count);
    this.state = new Uint8Array(count);
    this.rank = new Int32Array(count);
    this.slots = new Array<SpillSlot | undefined>(count);
  }

  classOf(value: Reg): RegClass {
    const regClass = this.fn.regs.regClass(value);
    if (regClass) return regClass;
    throw this.fn.error(this.fn.regs.def(value), `cannot allocate %${value - FIRST_VIRTUAL}: it has no register class`);
  }

  /** `NO_REG` for a value that is not in a register. */
  placeOf(value: Reg): Reg {
    return this.place[value - FIRST_VIRTUAL];
  }

  /** Returns whether nothing further down the block uses `value`. */
  meet(value: Reg): boolean {
    const index = value - FIRST_VIRTUAL;
    if (this.rank[index] > this.floor) return false;
    this.rank[index] = ++this.lastRank;
    this.state[index] = 0;
    return true;
  }

  noteRead(value: Reg): void {
    this.state[value - FIRST_VIRTUAL] |= State.Read;
  }

  requireStore(value: Reg): void {
    this.state[value - FIRST_VIRTUAL] |= State.NeedsStore;
  }

  /** Of a register that several values share, the lowest speaks for all. */
  cost(reg: Reg): Cost {
    const units = this.file.units(reg);
    let value = FREE;
    for (let i = units.length - 1; i >= 0; i--) {
      const holder = this.holder[units[i]];
      if (holder === PINNED) return Cost.Prohibitive;
      if (holder !== FREE) value = holder;
    }
    if (value === FREE) return Cost.None;
    const index = value - FIRST_VIRTUAL;
    return this.slots[index] || this.state[index] & State.NeedsStore ? Cost.Reload : Cost.SpillAndReload;
  }

  /** `reg` must be free. */
  assign(value: Reg, reg: Reg): void {
    const index = value - FIRST_VIRTUAL;
    this.place[index] = reg;
    this.fill(reg, value);
    if (!(this.state[index] & State.Listed)) this.residents[this.residentCount++] = value;
    this.state[index] |= State.Listed;
  }

  release(value: Reg): void {
    this.fill(this.placeOf(value), FREE);
    this.place[value - FIRST_VIRTUAL] = NO_REG;
  }

  pin(reg: Reg): void {
    this.fill(reg, PINNED);
    this.pinned.push(reg);
  }

  unpin(reg: Reg): void {
    this.fill(reg, FREE);
  }

  /** Empties `reg` above `mi`: the values in it are loaded again after `mi`. Returns whether it was in use. */
  evict(reg: Reg, mi: Instr): boolean {
    const units = this.file.units(reg);
    let wasInUse = false;
    for (let i = 0; i < units.length; i++) {
      const holder = this.holder[units[i]];
      if (holder >= FIRST_VIRTUAL) this.reload(holder, this.b.after(mi));
      wasInUse ||= holder !== FREE;
    }
    return wasInUse;
  }

  evictClobbered(mask: RegisterMask, mi: Instr): void {
    const values = this.rankedResidents();
    for (let i = 0; i < this.residentCount; i++) {
      if (!mask.preserves(this.placeOf(values[i]))) this.reload(values[i], this.b.after(mi));
    }
  }

  /** Moves `value` on from where `mi` now leaves it to where code further down expects it. */
  forward(value: Reg, expected: Reg, mi: Instr): void {
    this.b
      .after(mi)
      .insert(Pseudo.COPY, [expected, this.placeOf(value)])
      .setRegFlag(1, RegFlag.Kill);
  }

  /** Stores what `def` defines, if its slot is read. */
  storeIfNeeded(value: Reg, def: Instr): void {
    const index = value - FIRST_VIRTUAL;
    const state = this.state[index];
    if (!(state & State.NeedsStore)) return;
    this.state[index] &= ~(State.NeedsStore | State.Read);
    if (def.opcode === Pseudo.IMPLICIT_DEF) return;
    if (def.opcode.isTerminator)
      throw this.fn.error(def, `cannot spill the result of ${def.opcode.name}, a terminator`);
    this.slotOf(value).store(this.b.after(def), this.placeOf(value), !(state & State.Read));
  }

  /** Loads at the top of `block` what is still expected in registers, and forgets the block. */
  finishBlock(block: Block): void {
    if (block.first) this.b.before(block.first);
    const values = this.rankedResidents();
    for (let i = 0; i < this.residentCount; i++) this.reload(values[i], this.b);
    for (let reg; (reg = this.pinned.pop()) !== undefined;) this.unpin(reg);
    this.residentCount = 0;
    this.floor = this.lastRank;
  }

  private reload(value: Reg, b: Builder): void {
    this.slotOf(value).load(b, this.placeOf(value));
    this.requireStore(value);
    this.release(value);
  }

  private slotOf(value: Reg): SpillSlot {
    return (this.slots[value - FIRST_VIRTUAL] ??= new SpillSlot(this.fn, this.classOf(value)));
  }

  /** The first `residentCount` are those that are in registers now. */
  private rankedResidents(): readonly Reg[] {
    const { residents, rank } = this;
    let count = 0;
    for (let i = 0; i < this.residentCount; i++) {
      const value = residents[i];
      if (this.placeOf(value) === NO_REG) {
        this.state[value - FIRST_VIRTUAL] &= ~State.Listed;
        continue;
      }
      // There are no more of them than registers, and they come nearly in order.
      let at = count++;
      for (; at > 0 && rank[residents[at - 1] - FIRST_VIRTUAL] > rank[value - FIRST_VIRTUAL]; at--) {
        residents[at] = residents[at - 1];
      }
      residents[at] = value;
    }
    this.residentCount = count;
    return residents;
  }

  private fill(reg: Reg, holder: number): void {
    const units = this.file.units(reg);
    for (let i = 0; i < units.length; i++) this.holder[units[i]] = holder;
  }
}
