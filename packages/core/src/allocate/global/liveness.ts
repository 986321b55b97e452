// Finds where each virtual register is live, by walking from its readers back to its definitions, in time
// proportional to the answer. Segments are tagged with values: two that overlap with one tag hold the same bits.
import type { MachineFunction } from '../../ir/function.js';
import { Pseudo } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { FIRST_VIRTUAL, type Reg, RegFlag } from '../../ir/register.js';
import { Access, LiveRange, addMention, indexOf, mentionOf } from './live-range.js';
import { append } from './segments.js';
import { type BlockSpan, Phase, type Timeline, indexAt, positionOf } from './timeline.js';

/** All of one register goes to all of another. */
export const isPlainCopy = (mi: Instr): boolean =>
  mi.opcode === Pseudo.COPY &&
  mi.numOperands === 2 &&
  !mi.subReg(0) &&
  !mi.subReg(1) &&
  !mi.hasRegFlag(1, RegFlag.Undef);

export class Liveness {
  /** By virtual register. Those that are coalesced come to share one. */
  readonly ranges: (LiveRange | undefined)[];
  /** The indices of the plain copies between virtual registers, in order. */
  readonly copies: number[] = [];
  /** Above every segment's tag. */
  valueCount = 0;
  /** By rank of block: `stamp` where it is true of the present register. */
  private readonly written: Int32Array;
  private readonly liveIn: Int32Array;
  private readonly liveOut: Int32Array;
  private readonly listed: Int32Array;
  private stamp = 0;
  /** The ranks of the blocks that the present register is live in. */
  private readonly blocks: Int32Array;
  private blockCount = 0;
  private readonly pending: BlockSpan[] = [];

  constructor(
    private readonly fn: MachineFunction,
    private readonly timeline: Timeline,
  ) {
    const { length } = timeline.spans;
    this.ranges = new Array<LiveRange | undefined>(fn.regs.count).fill(undefined);
    this.written = new Int32Array(length);
    this.liveIn = new Int32Array(length);
    this.liveOut = new Int32Array(length);
    this.listed = new Int32Array(length);
    this.blocks = new Int32Array(length);
    for (const { start, end } of timeline.spans) {
      for (let index = indexAt(start) + 1; index < indexAt(end); index++) this.note(timeline.instr(index), index);
    }
    for (const range of this.ranges) if (range) this.trace(range, this.findBlocks(range));
  }

  /** None for a physical register, or for one that never holds a value. */
  rangeOf(reg: Reg): LiveRange | undefined {
    return reg < FIRST_VIRTUAL ? undefined : this.ranges[reg - FIRST_VIRTUAL];
  }

  private note(mi: Instr, index: number): void {
    if (mi.opcode.isPhi || mi.opcode.isGeneric) {
      throw this.fn.error(mi, `cannot allocate registers while a ${mi.opcode.name} remains`);
    }
    const copy = mi.opcode === Pseudo.COPY ? Access.Copy : 0;
    if (copy && mi.reg(0) >= FIRST_VIRTUAL && mi.reg(1) >= FIRST_VIRTUAL && isPlainCopy(mi)) this.copies.push(index);
    for (let i = 0; i < mi.numOperands; i++) {
      const reg = mi.reg(i);
      if (reg < FIRST_VIRTUAL) continue;
      const range = (this.ranges[reg - FIRST_VIRTUAL] ??= this.createRange(mi, reg));
      const access = accessOf(mi, i);
      if (access !== 0) addMention(range.mentions, mentionOf(index, access | copy));
    }
  }

  private createRange(mi: Instr, reg: Reg): LiveRange {
    const regClass = this.fn.regs.regClass(reg);
    if (!regClass) throw this.fn.error(mi, `cannot allocate %${reg - FIRST_VIRTUAL}: it has no register class`);
    return new LiveRange(regClass);
  }

  /** Returns whether one definition dominates all readers, so that the register has one value throughout. */
  private findBlocks({ mentions }: LiveRange): boolean {
    const { timeline, written, liveIn, liveOut, pending } = this;
    const stamp = ++this.stamp;
    let writes = 0;
    this.blockCount = 0;
    for (let i = 0; i < mentions.length; i++) {
      const span = timeline.spanAt(indexOf(mentions[i]));
      this.list(span);
      if (mentions[i] & Access.Read && written[span.rank] !== stamp) this.enter(span);
      if (!(mentions[i] & Access.Write)) continue;
      written[span.rank] = stamp;
      writes++;
    }
    for (let span = pending.pop(); span; span = pending.pop()) {
      const { predecessors } = span.block;
      for (let i = 0; i < predecessors.length; i++) {
        const from = timeline.spanOf(predecessors[i]);
        liveOut[from.rank] = stamp;
        this.list(from);
        if (written[from.rank] !== stamp) this.enter(from);
      }
    }
    if (this.blockCount > 1) this.blocks.subarray(0, this.blockCount).sort();
    return writes === 1 && liveIn[0] !== stamp;
  }

  private list({ rank }: BlockSpan): void {
    if (this.listed[rank] !== this.stamp) this.blocks[this.blockCount++] = rank;
    this.listed[rank] = this.stamp;
  }

  private enter(span: BlockSpan): void {
    if (this.liveIn[span.rank] !== this.stamp) this.pending.push(span);
    this.liveIn[span.rank] = this.stamp;
  }

  private trace({ mentions, segments }: LiveRange, hasOneValue: boolean): void {
    const { stamp } = this;
    const close = (start: number, end: number): void => {
      if (end > start) append(segments, start, end, hasOneValue ? this.valueCount : this.valueCount++);
    };
    for (let n = 0, next = 0; n < this.blockCount; n++) {
      const span = this.timeline.spans[this.blocks[n]];
      let { start } = span;
      let end = start;
      for (; next < mentions.length && indexOf(mentions[next]) < indexAt(span.end); next++) {
        const mention = mentions[next];
        const turn = positionOf(indexOf(mention), mention & Access.EarlyClobber ? Phase.Read : Phase.Write);
        if (mention & Access.Read) end = turn;
        if (!(mention & Access.Write)) continue;
        close(start, end);
        start = turn;
        end = positionOf(indexOf(mention), Phase.After);
      }
      close(start, this.liveOut[span.rank] === stamp ? span.end : end);
    }
    this.valueCount++;
  }
}

function accessOf(mi: Instr, i: number): number {
  const keeps = !mi.hasRegFlag(i, RegFlag.Undef);
  if (!mi.isDef(i)) return keeps ? Access.Read : 0;
  const early = mi.hasRegFlag(i, RegFlag.EarlyClobber) ? Access.EarlyClobber : 0;
  return Access.Write | early | (keeps && mi.subReg(i) ? Access.Read : 0);
}
