// Puts an assignment into the code: physical registers, spills, reloads, constants, and the live-ins of blocks.
import { Builder } from '../../ir/builder.js';
import type { MachineFunction } from '../../ir/function.js';
import type { Instr } from '../../ir/instr.js';
import type { RegClass } from '../../ir/register-file.js';
import { FIRST_VIRTUAL, NO_REG, type Reg, RegFlag } from '../../ir/register.js';
import { rematerialize } from '../../transform/rematerialize.js';
import type { SpillSlot } from '../../transform/spill-slot.js';
import { type LiveRange, type Subrange, indexOf } from './live-range.js';
import type { Liveness } from './liveness.js';
import { STRIDE, overlaps } from './segments.js';
import { Phase, type SlotIndexes, indexAt, positionOf } from './slot-indexes.js';
import { placeStores } from './spill-placement.js';
import { assignSlots } from './stack-coloring.js';
import type { Tuples } from './tuples.js';

export class Rewriter {
  private readonly b: Builder;

  constructor(
    private readonly fn: MachineFunction,
    private readonly indexes: SlotIndexes,
    private readonly liveness: Liveness,
    private readonly tuples: Tuples,
  ) {
    this.b = new Builder(fn);
  }

  /** The operands of `folded` pieces get any register, and their values a slot. */
  run(ranges: readonly LiveRange[], folded: readonly LiveRange[]): void {
    const { indexes } = this;
    if (indexes.hasDebugCode) this.describeValues();
    const moves = this.liveness.moves.map((index) => indexes.instr(index)).filter((move) => this.mayVanish(move));
    const pieces = ranges.filter((range) => range.reg !== NO_REG && range.whole !== range);
    if (pieces.length + folded.length > 0) this.connect(pieces, folded);
    for (const range of ranges) {
      for (let k = 0; k < range.subranges.length; k++) {
        const subrange = range.subranges[k];
        if (range.reg === NO_REG) subrange.constant?.erase();
        else this.addLiveIns(subrange, this.registerOf(range, k));
      }
    }
    for (const piece of pieces) for (const subrange of piece.subranges) this.renamePiece(piece, subrange);
    this.renameRest();
    for (const move of moves) if (move.reg(0) === move.reg(1) && move.numOperands === 2) move.erase();
  }

  /** A move to or from less than a unit says more than its registers do. */
  private mayVanish(move: Instr): boolean {
    const { file } = this.tuples;
    for (let i = 0; i < 2 && !move.erased; i++) {
      const part = move.subReg(i);
      const range = this.liveness.rangeOf(move.reg(i));
      if (!part || !range || part.bits >= range.subrangeBits) continue;
      if (file.info(file.subRegister(range.regClass.members[0], part)).within) return false;
    }
    return !move.erased && (move.reg(0) >= FIRST_VIRTUAL || move.reg(1) >= FIRST_VIRTUAL);
  }

  private registerOf({ reg, subranges }: LiveRange, k: number): Reg {
    return subranges.length === 1 ? reg : this.tuples.file.units(reg)[k];
  }

  /** Debug instructions see a value that has one register for life. */
  private describeValues(): void {
    for (const { block, start } of this.indexes.spans) {
      let index = indexAt(start);
      for (let mi = block.first; mi; mi = mi.next) {
        if (!mi.opcode.isDebug) {
          do index++;
          while (this.indexes.instr(index) !== mi);
          continue;
        }
        const position = positionOf(index, Phase.After);
        for (let i = 0; i < mi.numOperands; i++) {
          if (mi.reg(i) < FIRST_VIRTUAL) continue;
          const range = this.liveness.rangeOf(mi.reg(i))?.whole;
          const isHeld =
            range?.reg && range.subranges.every(({ segments }) => overlaps(segments, position, position + 1));
          mi.assignReg(i, isHeld ? this.liveness.registerOf(mi, i, range) : NO_REG, 0);
          mi.setSubReg(i, undefined);
        }
      }
    }
  }

  /** Reloads go in first, so that a store at the same point comes before them. */
  private connect(pieces: readonly LiveRange[], folded: readonly LiveRange[]): void {
    const { fn, indexes, tuples } = this;
    const spilled = new Map<Subrange, RegClass>();
    for (const { subranges, whole: range } of pieces) {
      const regClass = (range.subranges.length > 1 && tuples.partClass(range.regClass, 1)) || range.regClass;
      for (const { whole, loads } of subranges) if (loads && !whole.constant) spilled.set(whole, regClass);
    }
    for (const { subranges, whole } of folded) spilled.set(subranges[0].whole, whole.regClass);
    assignSlots(fn, spilled);
    for (const piece of pieces) {
      piece.subranges.forEach(({ whole, loads = [] }, k) => {
        for (const position of loads) {
          if (whole.constant) rematerialize(this.lastAt(position), whole.constant, this.registerOf(piece, k));
          else (whole.slot as SpillSlot).load(this.lastAt(position), this.registerOf(piece, k));
        }
      });
    }
    for (const piece of pieces) {
      piece.subranges.forEach((subrange, k) => {
        const { slot } = subrange.whole;
        if (!slot) return;
        for (const position of placeStores(indexes, subrange, piece.isPerLane || fn.properties.exposesReturnsTwice)) {
          this.store(slot, this.registerOf(piece, k), position);
        }
      });
    }
  }

  /** After anything that has been added at `position`. */
  private lastAt(position: number): Builder {
    const index = indexAt(position);
    if (position !== positionOf(index, Phase.Before)) return this.b.at(this.indexes.spanAt(index).block);
    return this.b.before(this.indexes.instr(index));
  }

  private store(slot: SpillSlot, reg: Reg, position: number): void {
    const { block, start } = this.indexes.spanAt(indexAt(position));
    const mi = this.indexes.code[indexAt(position)];
    if (position === start) {
      block.addLiveIn(reg);
      this.b.at(block, block.first);
    } else if (position & Phase.After && mi && !mi.erased) this.b.after(mi);
    else this.lastAt(position);
    slot.store(this.b, reg, false);
  }

  private addLiveIns({ segments }: Subrange, reg: Reg): void {
    const { spans } = this.indexes;
    for (let i = 0; i < segments.length; i += STRIDE) {
      let rank = this.indexes.firstRankFrom(segments[i]);
      for (; rank < spans.length && spans[rank].start < segments[i + 1]; rank++) {
        // No two subranges hold one register at once, so only the code's own live-ins could be there already.
        if (spans[rank].hadLiveIns) spans[rank].block.addLiveIn(reg);
        else spans[rank].block.liveIns.push(reg);
      }
    }
  }

  private renamePiece(piece: LiveRange, { uses }: Subrange): void {
    const { indexes, liveness } = this;
    for (let n = 0; n < uses.length; n++) {
      const mi = indexes.instr(indexOf(uses[n]));
      for (let i = 0; i < mi.numOperands; i++) {
        if (liveness.rangeOf(mi.reg(i))?.whole !== piece.whole) continue;
        const offset = liveness.offsetOf(mi, i) - piece.offset;
        if (offset >= 0 && offset + liveness.bitsOf(mi, i) <= piece.regClass.bits) this.put(mi, i, piece);
      }
    }
  }

  private renameRest(): void {
    const { code } = this.indexes;
    const { ranges } = this.liveness;
    for (let index = 0; index < code.length; index++) {
      const mi = code[index];
      if (!mi || mi.erased) continue;
      for (let i = 0, count = mi.numOperands; i < count; i++) {
        const reg = mi.reg(i);
        if (reg < FIRST_VIRTUAL) continue;
        const { whole } = ranges[reg - FIRST_VIRTUAL] as LiveRange;
        if (whole.reg === NO_REG) this.fill(mi, i);
        else this.put(mi, i, whole);
      }
    }
  }

  private put(mi: Instr, i: number, range: LiveRange): void {
    const part = mi.subReg(i);
    const isAll = !part && range === this.liveness.rangeOf(mi.reg(i));
    const reg = isAll ? range.reg : this.liveness.registerOf(mi, i, range);
    if (reg === NO_REG) throw this.fn.error(mi, `no register is that part of a ${range.regClass.name}`);
    if (range.subranges.length > 1 && mi.isUse(i) && this.readsNothing(mi, i, range)) mi.setRegFlag(i, RegFlag.Undef);
    mi.assignReg(i, reg, RegFlag.Renamable);
    // Where a life ended, that of a coalesced value may go on.
    mi.setRegFlag(i, RegFlag.Kill | RegFlag.Dead, false);
    if (!part) return;
    mi.setSubReg(i, undefined);
    if (!mi.isDef(i) || !mi.hasRegFlag(i, RegFlag.Undef)) return;
    mi.setRegFlag(i, RegFlag.Undef, false);
    // The whole register's life begins here, which an operand that names a part of it cannot say.
    const leavesUnitsOut = range.subranges.length === 1 && reg !== range.reg && !this.tuples.sharesUnit(reg);
    if (leavesUnitsOut) mi.addReg(range.reg, RegFlag.Implicit | RegFlag.Def);
  }

  /** Operand `i` names only parts that are never written. */
  private readsNothing(mi: Instr, i: number, { whole, subrangeBits }: LiveRange): boolean {
    const first = Math.floor(this.liveness.offsetOf(mi, i) / subrangeBits);
    const end = first + Math.ceil(this.liveness.bitsOf(mi, i) / subrangeBits);
    for (let k = first; k < end; k++) if (whole.subranges[k].segments.length > 0) return false;
    return true;
  }

  /** Any register will do for a source whose value does not matter. */
  private fill(mi: Instr, i: number): void {
    const { pool, file } = this.tuples;
    const [reg] = pool.candidates((this.liveness.rangeOf(mi.reg(i)) as LiveRange).regClass).order;
    const part = mi.subReg(i);
    mi.assignReg(i, part ? file.subRegister(reg, part) : reg, RegFlag.Renamable | RegFlag.Undef);
    mi.setSubReg(i, undefined);
  }
}
