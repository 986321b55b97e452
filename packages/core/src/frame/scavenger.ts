// Finds physical registers for the short-lived virtual ones that frame lowering makes after allocation. Each lives
// within a few neighbouring instructions. Where no register is free, one is put aside in the frame for that stretch.
import { type Candidates, registerPool } from '../analysis/register-pool.js';
import { usesFramePointer } from '../contracts/frame-lowering.js';
import { partOf } from '../contracts/target.js';
import type { Block } from '../ir/block.js';
import { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import { type Instr, InstrFlag } from '../ir/instr.js';
import type { RegisterFile } from '../ir/register-file.js';
import { FIRST_VIRTUAL, NO_REG, type Reg, RegFlag, isPhysical, isVirtual } from '../ir/register.js';
import type { SpillSlot } from '../transform/spill-slot.js';

export class Scavenger {
  private readonly file: RegisterFile;
  private readonly candidates: Candidates;
  private readonly b: Builder;
  /** By unit, at the present point of the walk up a block. */
  private readonly live: Uint8Array;
  /** The slots in use, by the store that fills them. */
  private readonly borrowed = new Map<Instr, SpillSlot>();

  constructor(
    private readonly fn: MachineFunction,
    private readonly spareSlots: SpillSlot[],
    /** Is given each instruction that names a frame object. */
    private readonly resolve: (mi: Instr) => void,
  ) {
    this.file = fn.machine.target.registers;
    this.candidates = registerPool(fn).candidates(partOf(fn.machine.target, 'frame').pointerClass);
    this.b = new Builder(fn);
    this.live = new Uint8Array(this.file.limit);
  }

  run(): void {
    const { regs } = this.fn;
    const blocks = new Set<Block | undefined>();
    for (let i = 0; i < regs.count; i++) blocks.add(regs.def(FIRST_VIRTUAL + i)?.block);
    for (const block of blocks) if (block) this.walk(block);
    regs.clear();
  }

  private walk(block: Block): void {
    this.live.fill(0);
    for (const successor of block.successors) for (const reg of successor.liveIns) this.mark(reg, 1);
    for (let mi = block.last; mi; mi = mi.prev) {
      if (mi.opcode.isDebug) continue;
      this.stepOver(mi);
      for (let i = 0; i < mi.numOperands; i++) if (isVirtual(mi.reg(i))) this.place(mi.reg(i), mi);
      const slot = this.borrowed.get(mi);
      if (slot) this.spareSlots.push(slot);
    }
  }

  private stepOver(mi: Instr): void {
    // A branch claims what its long form would overwrite. That of a loop of probes is short, and values live across it.
    for (let i = mi.opcode.isBranch ? mi.numExplicit : mi.numOperands; i-- > 0;) {
      if (mi.isDef(i) && isPhysical(mi.reg(i))) this.mark(mi.reg(i), 0);
    }
    for (let i = 0; i < mi.numOperands; i++) {
      if (mi.isUse(i) && isPhysical(mi.reg(i)) && !mi.hasRegFlag(i, RegFlag.Undef)) this.mark(mi.reg(i), 1);
    }
  }

  private place(value: Reg, lastUse: Instr): void {
    const { fn, live } = this;
    const [start] = fn.regs.defs(value);
    const { order, unsaved } = this.candidates;
    let reg = NO_REG;
    for (let i = 0; i < unsaved && reg === NO_REG; i++) {
      const isDead = this.file.units(order[i]).every((unit) => live[unit] === 0);
      if (isDead && !this.isReferenced(order[i], start, lastUse)) reg = order[i];
    }
    if (reg === NO_REG && !this.canReachSlots(lastUse))
      reg = order.find((each) => this.isSavedAround(each, start, lastUse)) ?? NO_REG;
    if (reg === NO_REG) reg = this.borrow(order, start, lastUse);
    for (let mi: Instr | undefined = start; mi && mi !== lastUse.next; mi = mi.next) {
      for (let i = 0; i < mi.numOperands; i++) if (mi.reg(i) === value) mi.assignReg(i, reg, 0);
    }
    if (lastUse.reads(reg)) this.mark(reg, 1);
  }

  /** The prologue has saved it by `first`, or the epilogue restores it after `last`, and it holds nothing meanwhile. */
  private isSavedAround(reg: Reg, first: Instr, last: Instr): boolean {
    if (this.file.units(reg).some((unit) => this.live[unit] === 1) || this.isReferenced(reg, first, last.next))
      return false;
    for (let mi = first.prev; mi?.has(InstrFlag.FrameSetup); mi = mi.prev)
      if (mi.opcode.mayStore && this.isReferenced(reg, mi, mi.next)) return true;
    for (let mi = last.next; mi?.has(InstrFlag.FrameDestroy); mi = mi.next)
      if (mi.opcode.mayLoad && this.isReferenced(reg, mi, mi.next)) return true;
    return false;
  }

  /** Puts one of `regs` aside from before `first` until after `last`. */
  private borrow(regs: readonly Reg[], first: Instr, last: Instr): Reg {
    const reg = regs.find((each) => !this.isReferenced(each, first, last.next));
    const slot = this.spareSlots.pop();
    if (reg === undefined || !slot || !this.canReachSlots(last))
      throw this.fn.error(last, 'no register is left to address the stack frame');
    const store = slot.store(this.b.before(first), reg, true);
    this.borrowed.set(store, slot);
    this.resolve(store);
    this.resolve(slot.load(this.b.after(last), reg));
    return reg;
  }

  /** The pointers into the frame are not where its objects are reckoned from while it is set up or taken down. */
  private canReachSlots(mi: Instr): boolean {
    if (!mi.has(InstrFlag.FrameSetup) && !mi.has(InstrFlag.FrameDestroy)) return true;
    return !usesFramePointer(this.fn) && mi.memory.length > 0;
  }

  /** From `start`, up to `end`. */
  private isReferenced(reg: Reg, start: Instr, end: Instr | undefined): boolean {
    for (let mi: Instr | undefined = start; mi && mi !== end; mi = mi.next) {
      for (let i = 0; i < mi.numOperands; i++)
        if (isPhysical(mi.reg(i)) && this.file.overlap(mi.reg(i), reg)) return true;
    }
    return false;
  }

  private mark(reg: Reg, isLive: number): void {
    for (const unit of this.file.units(reg)) this.live[unit] = isLive;
  }
}
