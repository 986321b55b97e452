// Puts an assignment into the code: physical registers, spills, reloads, constants, and the live-ins of blocks.
import { Builder } from '../../ir/builder.js';
import type { MachineFunction } from '../../ir/function.js';
import { Pseudo } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { FIRST_VIRTUAL, NO_REG, type Reg, RegFlag } from '../../ir/register.js';
import { repeatConstant } from '../constants.js';
import { registerPool } from '../register-usage.js';
import { SpillSlot } from '../spill-slot.js';
import { Access, type LiveRange, indexOf } from './live-range.js';
import { type Liveness, isPlainCopy } from './liveness.js';
import { STRIDE, overlaps } from './segments.js';
import { entriesOf } from './split.js';
import { type BlockSpan, Phase, type Timeline, indexAt, positionOf } from './timeline.js';

export class Rewriter {
  private readonly b: Builder;

  constructor(
    private readonly fn: MachineFunction,
    private readonly timeline: Timeline,
    private readonly liveness: Liveness,
  ) {
    this.b = new Builder(fn);
  }

  run(ranges: readonly LiveRange[]): void {
    const { timeline } = this;
    this.describeValues();
    const copies = this.findCopies();
    for (const range of ranges) {
      if (range.reg === NO_REG) continue;
      if (range.loop) this.connectLoop(range, entriesOf(timeline, range.whole, range.loop));
      else if (range !== range.whole) this.connectRun(range);
      for (const mention of range.mentions) this.rename(timeline.instr(indexOf(mention)), range);
      this.addLiveIns(range);
    }
    for (const { constant, reg } of ranges) if (reg === NO_REG) constant?.erase();
    for (const copy of copies) if (copy.reg(0) === copy.reg(1)) copy.erase();
    this.fillUndefinedUses();
  }

  /** Debug instructions see a value that has one register for life. */
  private describeValues(): void {
    for (const { block, start } of this.timeline.spans) {
      let index = indexAt(start);
      for (let mi = block.first; mi; mi = mi.next) {
        if (!mi.opcode.isDebug) {
          do index++;
          while (this.timeline.instr(index) !== mi);
          continue;
        }
        const position = positionOf(index, Phase.After);
        for (let i = 0; i < mi.numOperands; i++) {
          if (mi.reg(i) < FIRST_VIRTUAL) continue;
          const range = mi.subReg(i) ? undefined : this.liveness.rangeOf(mi.reg(i));
          mi.assignReg(i, range && overlaps(range.segments, position, position + 1) ? range.reg : NO_REG, 0);
          mi.setSubReg(i, undefined);
        }
      }
    }
  }

  private findCopies(): Instr[] {
    const copies: Instr[] = [];
    for (let block = this.fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        if (isPlainCopy(mi) && (mi.reg(0) >= FIRST_VIRTUAL || mi.reg(1) >= FIRST_VIRTUAL)) copies.push(mi);
      }
    }
    return copies;
  }

  private connectLoop(piece: LiveRange, entries: readonly BlockSpan[]): void {
    for (const { block } of entries) this.load(this.b.at(block, block.firstTerminator), piece);
    for (const mention of piece.mentions) if (mention & Access.Write) this.store(piece, mention, mention);
  }

  private connectRun(piece: LiveRange): void {
    const { mentions } = piece;
    if (mentions[0] & Access.Read) {
      const mi = this.timeline.instr(indexOf(mentions[0]));
      this.load(this.b.before(mi.opcode.isTerminator ? (mi.block.firstTerminator ?? mi) : mi), piece);
    }
    const def = mentions.findLast((mention) => mention & Access.Write);
    if (def !== undefined) this.store(piece, def, mentions[mentions.length - 1]);
  }

  private load(b: Builder, { whole, reg }: LiveRange): void {
    if (whole.constant) repeatConstant(b, whole.constant, reg);
    else this.slotOf(whole).load(b, reg);
  }

  /** Stores what `def` writes, if the value outlives the mention `last`. */
  private store({ whole, reg }: LiveRange, def: number, last: number): void {
    const after = positionOf(indexOf(last), Phase.After);
    const mi = this.timeline.instr(indexOf(def));
    if (mi.opcode === Pseudo.IMPLICIT_DEF && !mi.subReg(0) && !(def & Access.Read)) return;
    if (overlaps(whole.segments, after, after + 1)) this.slotOf(whole).store(this.b.after(mi), reg, false);
  }

  private slotOf(whole: LiveRange): SpillSlot {
    return (whole.slot ??= new SpillSlot(this.fn, whole.regClass));
  }

  private rename(mi: Instr, { whole, reg }: LiveRange): void {
    for (let i = 0; i < mi.numOperands; i++) if (this.liveness.rangeOf(mi.reg(i)) === whole) this.put(mi, i, reg);
  }

  private put(mi: Instr, i: number, reg: Reg): void {
    const part = mi.subReg(i);
    mi.assignReg(i, part ? this.fn.machine.target.registers.subRegister(reg, part) : reg, RegFlag.Renamable);
    // Where a life ended, that of a coalesced value may go on.
    mi.setRegFlag(i, RegFlag.Kill, false).setRegFlag(i, RegFlag.Dead, false);
    if (!part) return;
    mi.setSubReg(i, undefined);
    // The whole register's life begins here, which an operand that names a part of it cannot say.
    if (mi.isDef(i) && mi.hasRegFlag(i, RegFlag.Undef)) {
      mi.setRegFlag(i, RegFlag.Undef, false).addReg(reg, RegFlag.Implicit | RegFlag.Def);
    }
  }

  private addLiveIns({ segments, reg }: LiveRange): void {
    const { spans } = this.timeline;
    for (let i = 0; i < segments.length; i += STRIDE) {
      const first = this.timeline.spanAt(indexAt(segments[i]));
      let rank = first.start === segments[i] ? first.rank : first.rank + 1;
      for (; rank < spans.length && spans[rank].start < segments[i + 1]; rank++) spans[rank].block.addLiveIn(reg);
    }
  }

  /** Any register will do for a source whose value does not matter. */
  private fillUndefinedUses(): void {
    const pool = registerPool(this.fn);
    for (let block = this.fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        for (let i = 0; i < mi.numOperands; i++) {
          const range = this.liveness.rangeOf(mi.reg(i));
          if (range) this.put(mi, i, pool.candidates(range.regClass).order[0]);
        }
      }
    }
  }
}
