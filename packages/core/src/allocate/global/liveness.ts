// Finds where each subrange is live, by walking from its readers back to its definitions, in time proportional to the
// answer. Segments are tagged with values: two that overlap with one tag hold the same bits.
//
// Many values that each cross many blocks would make that quadratic. So once the walks have used up a budget, a
// subrange that reaches far is taken to be live from its first use to its last, and all through any cycle around them.
import type { MachineFunction } from '../../ir/function.js';
import { Pseudo } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { FIRST_VIRTUAL, NO_REG, type Reg, RegFlag } from '../../ir/register.js';
import { Access, LiveRange, Subrange, addUse, indexOf, useOf } from './live-range.js';
import { append } from './segments.js';
import { type BlockSpan, Phase, type SlotIndexes, indexAt, positionOf } from './slot-indexes.js';
import type { Tuples } from './tuples.js';

/** Blocks walked: the budget for each instruction, the budget of any function, and what a subrange may always take. */
const STEPS_PER_INSTRUCTION = 16;
const FREE_STEPS = 100_000;
const NEAR = 32;

/** A copy of something defined, with no further effect. */
export const isMove = (mi: Instr): boolean =>
  mi.opcode === Pseudo.COPY && mi.numOperands === 2 && !mi.hasRegFlag(1, RegFlag.Undef);

export class Liveness {
  /** By virtual register. */
  readonly ranges: (LiveRange | undefined)[];
  /** The indices of all moves, in order. */
  readonly moves: number[] = [];
  /** Likewise of the instructions that name a register on offer, or that have a mask of preserved ones. */
  readonly fixedUses: number[] = [];
  /** Above every segment's tag. */
  valueCount = 0;
  /** By rank of block: `stamp` where it is true of the present subrange. */
  private readonly written: Int32Array;
  private readonly liveIn: Int32Array;
  private readonly liveOut: Int32Array;
  private readonly listed: Int32Array;
  private stamp = 0;
  /** The ranks of the blocks that the present subrange is live in. */
  private readonly blocks: Int32Array;
  private blockCount = 0;
  private readonly pending: BlockSpan[] = [];
  private budget: number;
  /** By rank of block: the first and the last of the blocks that backward edges tie it to. */
  private cycles: { readonly first: Int32Array; readonly last: Int32Array } | undefined = undefined;

  constructor(
    private readonly fn: MachineFunction,
    private readonly indexes: SlotIndexes,
    private readonly tuples: Tuples,
  ) {
    const { code, spans } = indexes;
    this.ranges = new Array<LiveRange | undefined>(fn.regs.count).fill(undefined);
    this.written = new Int32Array(spans.length);
    this.liveIn = new Int32Array(spans.length);
    this.liveOut = new Int32Array(spans.length);
    this.listed = new Int32Array(spans.length);
    this.blocks = new Int32Array(spans.length);
    this.budget = FREE_STEPS + STEPS_PER_INSTRUCTION * code.length;
    for (let index = 0; index < code.length; index++) if (code[index]) this.note(indexes.instr(index), index);
    for (let n = 0; n < this.ranges.length; n++) {
      const range = this.ranges[n];
      for (let k = 0; range && k < range.subranges.length; k++)
        this.follow(range.subranges[k], range.subranges.length > 1);
    }
  }

  /** None for a physical register. */
  rangeOf(reg: Reg): LiveRange | undefined {
    return reg < FIRST_VIRTUAL ? undefined : this.ranges[reg - FIRST_VIRTUAL];
  }

  /** Where operand `i`, a virtual register, begins within its whole range, in bits. */
  offsetOf(mi: Instr, i: number): number {
    return (this.rangeOf(mi.reg(i)) as LiveRange).offset + (mi.subReg(i)?.offset ?? 0);
  }

  bitsOf(mi: Instr, i: number): number {
    return mi.subReg(i)?.bits ?? (this.rangeOf(mi.reg(i)) as LiveRange).regClass.bits;
  }

  /** The register that operand `i` gets from `holder`, which is its whole range or a piece of that. */
  registerOf(mi: Instr, i: number, holder: LiveRange): Reg {
    return this.tuples.part(holder.reg, holder.regClass.bits, this.offsetOf(mi, i) - holder.offset, this.bitsOf(mi, i));
  }

  private note(mi: Instr, index: number): void {
    if (mi.opcode.isPhi || mi.opcode.isGeneric) {
      throw this.fn.error(mi, `cannot allocate registers while a ${mi.opcode.name} remains`);
    }
    const copy = isMove(mi) ? Access.Copy : 0;
    if (copy) this.moves.push(index);
    let names = false;
    for (let i = 0, count = mi.numOperands; i < count; i++) {
      const reg = mi.reg(i);
      if (reg < FIRST_VIRTUAL) {
        names ||= reg === NO_REG ? mi.kind(i) === 'register-mask' : !this.tuples.pool.isReserved(reg);
        continue;
      }
      const range = (this.ranges[reg - FIRST_VIRTUAL] ??= this.createRange(mi, reg));
      const { subranges } = range;
      const part = mi.subReg(i);
      const keeps = !mi.hasRegFlag(i, RegFlag.Undef);
      let access: number = Access.Read;
      if (mi.isDef(i)) {
        access = mi.hasRegFlag(i, RegFlag.EarlyClobber) ? Access.Write | Access.EarlyClobber : Access.Write;
        range.hint ||= this.tuples.usage.hint?.(mi, i) ?? NO_REG;
        if (part && keeps && part.bits < range.subrangeBits) access |= Access.Read;
      } else if (!keeps) continue;
      const first = part ? Math.floor(part.offset / range.subrangeBits) : 0;
      const end = part ? first + Math.ceil(part.bits / range.subrangeBits) : subranges.length;
      if (end > subranges.length) throw this.fn.error(mi, `%${reg - FIRST_VIRTUAL} has no part ${part?.name ?? ''}`);
      for (let k = first; k < end; k++) addUse(subranges[k].uses, useOf(index, access | copy));
    }
    if (names) this.fixedUses.push(index);
  }

  private createRange(mi: Instr, reg: Reg): LiveRange {
    const { regs } = this.fn;
    const regClass = regs.regClass(reg);
    if (!regClass) throw this.fn.error(mi, `cannot allocate %${reg - FIRST_VIRTUAL}: it has no register class`);
    const subranges = [new Subrange()];
    for (let left = this.tuples.widthOf(regClass); left > 1; left--) subranges.push(new Subrange());
    const range = new LiveRange(regClass, subranges, this.tuples.usage.lanes?.isPerLane(regClass) ?? false);
    if (regs.hints.size > 0) range.hint = regs.hints.get(reg) ?? NO_REG;
    return range;
  }

  private follow(subrange: Subrange, isPart: boolean): void {
    if (this.followTemporary(subrange)) return;
    const writes = this.findUseBlocks(subrange);
    if (writes === 0 && isPart) {
      // A part that is never written needs no register, whoever reads the tuple.
      subrange.uses.length = this.pending.length = 0;
    } else if (this.findLiveBlocks()) this.trace(subrange, writes === 1 && this.liveIn[0] !== this.stamp);
    else this.approximate(subrange);
    this.valueCount++;
  }

  /** Most subranges are written once and then read in the same block. Returns false for any other. */
  private followTemporary({ uses, segments }: Subrange): boolean {
    const last = uses.length - 1;
    if (last < 1 || uses[0] & (Access.Read | Access.EarlyClobber)) return false;
    const from = indexOf(uses[0]);
    const to = indexOf(uses[last]);
    if (this.indexes.spanAt(from) !== this.indexes.spanAt(to)) return false;
    for (let i = 1; i <= last; i++) if (uses[i] & Access.Write) return false;
    segments.push(positionOf(from, Phase.Write), positionOf(to, Phase.Write), this.valueCount++);
    return true;
  }

  /** Returns how many instructions write it. */
  private findUseBlocks({ uses }: Subrange): number {
    const stamp = ++this.stamp;
    let writes = 0;
    this.blockCount = 0;
    for (let i = 0; i < uses.length; i++) {
      const span = this.indexes.spanAt(indexOf(uses[i]));
      this.list(span);
      if (uses[i] & Access.Read && this.written[span.rank] !== stamp) this.enter(span);
      if (!(uses[i] & Access.Write)) continue;
      this.written[span.rank] = stamp;
      writes++;
    }
    return writes;
  }

  /** Returns false if it gives up. */
  private findLiveBlocks(): boolean {
    const { indexes, pending, stamp } = this;
    if (pending.length === 0) return true;
    const used = this.blockCount;
    const most = NEAR * used + Math.max(this.budget, 0);
    for (let span = pending.pop(); span; span = pending.pop()) {
      const { predecessors } = span.block;
      for (let i = 0; i < predecessors.length && this.blockCount <= most; i++) {
        const from = indexes.spanOf(predecessors[i]);
        this.liveOut[from.rank] = stamp;
        this.list(from);
        if (this.written[from.rank] !== stamp) this.enter(from);
      }
      if (this.blockCount > most) pending.length = 0;
    }
    this.budget -= this.blockCount;
    if (this.blockCount > most) return false;
    if (this.blockCount > used) this.sortBlocks();
    return true;
  }

  /** They are mostly neighbours, and then are quicker to pick out than to sort. */
  private sortBlocks(): void {
    const { blocks, blockCount, listed, stamp } = this;
    let first = blocks[0];
    let last = first;
    for (let n = 1; n < blockCount; n++) {
      if (blocks[n] < first) first = blocks[n];
      else if (blocks[n] > last) last = blocks[n];
    }
    if (last - first > NEAR * blockCount) blocks.subarray(0, blockCount).sort();
    else for (let rank = first, n = 0; rank <= last; rank++) if (listed[rank] === stamp) blocks[n++] = rank;
  }

  private list({ rank }: BlockSpan): void {
    if (this.listed[rank] !== this.stamp) this.blocks[this.blockCount++] = rank;
    this.listed[rank] = this.stamp;
  }

  private enter(span: BlockSpan): void {
    if (this.liveIn[span.rank] !== this.stamp) this.pending.push(span);
    this.liveIn[span.rank] = this.stamp;
  }

  /** It has one value if one definition dominates all readers. */
  private trace({ uses, segments }: Subrange, hasOneValue: boolean): void {
    const step = hasOneValue ? 0 : 1;
    for (let n = 0, next = 0; n < this.blockCount; n++) {
      const span = this.indexes.spans[this.blocks[n]];
      let { start } = span;
      let end = start;
      for (; next < uses.length && indexOf(uses[next]) < indexAt(span.end); next++) {
        const use = uses[next];
        const turn = positionOf(indexOf(use), use & Access.EarlyClobber ? Phase.Read : Phase.Write);
        if (use & Access.Read) end = turn;
        if (!(use & Access.Write)) continue;
        if (end > start) append(segments, start, end, (this.valueCount += step));
        start = turn;
        end = positionOf(indexOf(use), Phase.After);
      }
      if (this.liveOut[span.rank] === this.stamp) end = span.end;
      if (end > start) append(segments, start, end, (this.valueCount += step));
    }
  }

  private approximate(subrange: Subrange): void {
    const { indexes } = this;
    const { uses } = subrange;
    const { first, last } = (this.cycles ??= findCycles(indexes));
    const from = uses[0] & Access.Read ? 0 : indexes.spanAt(indexOf(uses[0])).rank;
    const to = indexes.spanAt(indexOf(uses[uses.length - 1])).rank;
    subrange.isApproximate = true;
    subrange.segments.push(indexes.spans[first[from]].start, indexes.spans[last[to]].end, this.valueCount);
  }
}

function findCycles(indexes: SlotIndexes): { first: Int32Array; last: Int32Array } {
  const { spans } = indexes;
  const first = new Int32Array(spans.length);
  const last = new Int32Array(spans.length);
  for (let rank = 0, start = 0, end = 0; rank < spans.length; rank++) {
    for (const from of spans[rank].block.predecessors) end = Math.max(end, indexes.spanOf(from).rank);
    if (end > rank) continue;
    first.fill(start, start, rank + 1);
    last.fill(rank, start, rank + 1);
    start = rank + 1;
  }
  return { first, last };
}
