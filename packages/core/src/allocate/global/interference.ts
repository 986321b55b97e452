// Who holds each register unit when: the ranges that have been given it, code that names it, and calls that clobber it.
import type { RegisterPool } from '../../analysis/register-pool.js';
import type { Instr } from '../../ir/instr.js';
import type { RegisterFile, RegisterMask } from '../../ir/register-file.js';
import { NO_REG, type Reg, RegFlag, isPhysical } from '../../ir/register.js';
import type { LiveRange } from './live-range.js';
import { STRIDE, SegmentSet, overlaps } from './segments.js';
import { type BlockSpan, Phase, type SlotIndexes, indexAt, positionOf } from './slot-indexes.js';

/** The tag of a stretch in which the code names the unit. Other tags are the ids of ranges. */
const FIXED = -1;

/** The calls that have one mask. */
export class Clobber {
  /** A segment for each call, at the position where it reads. */
  readonly calls: number[] = [];
  /** A list of just this, for the many ranges that cross no other. */
  readonly alone: readonly Clobber[] = [this];

  constructor(readonly mask: RegisterMask) {}

  /** Whether a value that is live from `start` to `end` must survive one of the calls. */
  interrupts(start: number, end: number): boolean {
    return start < end - 1 && overlaps(this.calls, start, end - 1);
  }
}

const NO_CALLS: readonly Clobber[] = [];

/** When `range` holds the `n`th unit of its register. */
const segmentsIn = ({ subranges }: LiveRange, n: number): readonly number[] =>
  subranges[subranges.length > 1 ? n : 0].segments;

export class Interference {
  private readonly clobbers: Clobber[] = [];
  private readonly given: Uint8Array;
  private readonly byUnit: (SegmentSet | undefined)[];
  /** While a block is walked upwards, by unit: where its present life ends, or 0. */
  private readonly liveUntil: Int32Array;
  private readonly opened: number[] = [];

  constructor(
    private readonly file: RegisterFile,
    private readonly indexes: SlotIndexes,
    private readonly pool: RegisterPool,
    fixedUses: readonly number[],
  ) {
    this.byUnit = new Array<SegmentSet | undefined>(file.unitLimit).fill(undefined);
    this.liveUntil = new Int32Array(file.unitLimit);
    this.given = new Uint8Array(file.unitLimit);
    for (let rank = 0, first = 0, last = 0; rank < indexes.spans.length; rank++, first = last) {
      const span = indexes.spans[rank];
      while (last < fixedUses.length && fixedUses[last] < indexAt(span.end)) last++;
      this.reserveFixed(span, fixedUses, first, last);
    }
  }

  meetsCall(start: number, end: number): boolean {
    for (let i = 0; i < this.clobbers.length; i++) if (this.clobbers[i].interrupts(start, end)) return true;
    return false;
  }

  /** The calls that `range` lives across. */
  crossedBy({ subranges }: LiveRange): readonly Clobber[] {
    let crossed = NO_CALLS;
    for (let n = 0; n < this.clobbers.length; n++) {
      const clobber = this.clobbers[n];
      let crosses = false;
      for (let k = 0; k < subranges.length; k++) {
        const { segments } = subranges[k];
        for (let i = 0; !crosses && i < segments.length; i += STRIDE)
          crosses = clobber.interrupts(segments[i], segments[i + 1]);
      }
      if (crosses) crossed = crossed === NO_CALLS ? clobber.alone : crossed.concat(clobber);
    }
    return crossed;
  }

  /** Every unit of it has been given to some range, and so is saved if it must be. */
  hasBeenGiven(reg: Reg): boolean {
    const units = this.file.units(reg);
    for (let n = 0; n < units.length; n++) if (this.given[units[n]] === 0) return false;
    return true;
  }

  isFree(reg: Reg, range: LiveRange): boolean {
    const units = this.file.units(reg);
    for (let n = 0; n < units.length; n++) {
      const set = this.byUnit[units[n]];
      const segments = segmentsIn(range, n);
      for (let i = 0; set && i < segments.length; i += STRIDE)
        if (set.overlaps(segments[i], segments[i + 1])) return false;
    }
    return true;
  }

  /** Shows `accept` the id of each range that is in the way. Returns false once it refuses, or at a fixed use. */
  everyInterference(reg: Reg, range: LiveRange, accept: (id: number) => boolean): boolean {
    const units = this.file.units(reg);
    for (let n = 0; n < units.length; n++) {
      const set = this.byUnit[units[n]];
      const segments = segmentsIn(range, n);
      for (let i = 0; set && i < segments.length; i += STRIDE) {
        for (let from = segments[i]; from < segments[i + 1] && set.find(from, segments[i + 1]); from = set.end) {
          if (set.tag === FIXED || !accept(set.tag)) return false;
        }
      }
    }
    return true;
  }

  assign(range: LiveRange, reg: Reg): void {
    const units = this.file.units(reg);
    range.reg = reg;
    for (let n = 0; n < units.length; n++) {
      const set = this.setOf(units[n]);
      const segments = segmentsIn(range, n);
      this.given[units[n]] = 1;
      for (let i = 0; i < segments.length; i += STRIDE) set.add(segments[i], segments[i + 1], range.id);
    }
  }

  release(range: LiveRange): void {
    const units = this.file.units(range.reg);
    range.reg = NO_REG;
    for (let n = 0; n < units.length; n++) {
      const segments = segmentsIn(range, n);
      for (let i = 0; i < segments.length; i += STRIDE) this.setOf(units[n]).remove(segments[i]);
    }
  }

  private setOf(unit: number): SegmentSet {
    return (this.byUnit[unit] ??= new SegmentSet());
  }

  /** The block's instructions are those of `fixedUses` from `first` up to `last`. */
  private reserveFixed(
    { block, start, end }: BlockSpan,
    fixedUses: readonly number[],
    first: number,
    last: number,
  ): void {
    const { indexes, liveUntil, opened } = this;
    for (let n = 0; n < block.successors.length; n++) {
      const { liveIns } = block.successors[n];
      for (let i = 0; i < liveIns.length; i++) this.read(liveIns[i], end);
    }
    for (let n = first; n < last; n++) {
      const mi = indexes.instr(fixedUses[n]);
      for (let i = mi.opcode.numDefs; i < mi.numOperands; i++) this.noteMask(mi, i, fixedUses[n]);
    }
    for (let n = last - 1; n >= first; n--) {
      const index = fixedUses[n];
      const mi = indexes.instr(index);
      for (let i = 0; i < mi.numOperands; i++) if (mi.isDef(i) && isPhysical(mi.reg(i))) this.write(mi, i, index);
      for (let i = 0; i < mi.numOperands; i++) {
        if (!mi.isUse(i) || !isPhysical(mi.reg(i)) || mi.hasRegFlag(i, RegFlag.Undef)) continue;
        this.read(mi.reg(i), positionOf(index, Phase.Write));
      }
    }
    for (let unit = opened.pop(); unit !== undefined; unit = opened.pop()) {
      if (liveUntil[unit] > 0) this.reserve(unit, start, liveUntil[unit]);
    }
  }

  private noteMask(mi: Instr, i: number, index: number): void {
    const mask = mi.objectIf(i, 'register-mask');
    if (!mask) return;
    let clobber = this.clobbers.find((each) => each.mask === mask);
    if (!clobber) this.clobbers.push((clobber = new Clobber(mask)));
    clobber.calls.push(positionOf(index, Phase.Read), positionOf(index, Phase.Write), FIXED);
  }

  private read(reg: Reg, until: number): void {
    if (this.pool.isReserved(reg)) return;
    const units = this.file.units(reg);
    for (let n = 0; n < units.length; n++) {
      const unit = units[n];
      if (this.liveUntil[unit] > 0) continue;
      this.liveUntil[unit] = until;
      this.opened.push(unit);
    }
  }

  private write(mi: Instr, i: number, index: number): void {
    if (this.pool.isReserved(mi.reg(i))) return;
    const start = positionOf(index, mi.hasRegFlag(i, RegFlag.EarlyClobber) ? Phase.Read : Phase.Write);
    const units = this.file.units(mi.reg(i));
    for (let n = 0; n < units.length; n++) {
      this.reserve(units[n], start, this.liveUntil[units[n]] || positionOf(index, Phase.After));
    }
  }

  /** The stretch may run into the one reserved before it, where an instruction names a unit twice. */
  private reserve(unit: number, start: number, end: number): void {
    const set = this.setOf(unit);
    const limit = set.find(start, end) ? set.start : end;
    if (start < limit) set.add(start, limit, FIXED);
    this.liveUntil[unit] = 0;
  }
}
