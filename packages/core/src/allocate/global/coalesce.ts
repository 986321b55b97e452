// Joins the ranges at the two ends of a move, hottest move first, unless somewhere they hold different values at once.
// A narrower range becomes a part of the wider one. Of two subranges, the shorter is looked up in the longer and moved
// into it. A `frame-boundary` move stays.
import { type Instr, InstrFlag } from '../../ir/instr.js';
import { FIRST_VIRTUAL, NO_REG } from '../../ir/register.js';
import { type LiveRange, type Subrange, addUse, indexOf } from './live-range.js';
import type { Liveness } from './liveness.js';
import { STRIDE, SegmentSet, append, firstEndingAfter } from './segments.js';
import { Phase, type SlotIndexes, positionOf } from './slot-indexes.js';
import type { Tuples } from './tuples.js';

export class Coalescer {
  /** By tag: the tag of the value that it is a copy of, through any chain. */
  private readonly values: Int32Array;
  private readonly guests: LiveRange[] = [];

  constructor(
    private readonly indexes: SlotIndexes,
    private readonly liveness: Liveness,
    private readonly tuples: Tuples,
  ) {
    this.values = new Int32Array(liveness.valueCount);
    for (let tag = 0; tag < this.values.length; tag++) this.values[tag] = tag;
  }

  /** Erases the moves that it makes needless. Afterwards each range's `whole` and `offset` say where it has gone. */
  run(): void {
    const { indexes } = this;
    const moves = this.liveness.moves.filter((index) => this.movesSubranges(indexes.instr(index)));
    // A source comes before its copies.
    for (const index of moves) this.equateValues(index);
    if (indexes.spans.length > 1) moves.sort((a, b) => indexes.spanAt(b).frequency - indexes.spanAt(a).frequency);
    for (const index of moves) if (!indexes.instr(index).has(InstrFlag.FrameBoundary)) this.join(indexes.instr(index));

    const hosts = new Set<LiveRange>();
    for (const guest of this.guests) {
      const host = hostOf(guest);
      const first = guest.offset / host.subrangeBits;
      hosts.add(host);
      host.hint ||= guest.subranges.length === host.subranges.length ? guest.hint : NO_REG;
      for (let k = 0; k < guest.subranges.length; k++) {
        for (const use of guest.subranges[k].uses) host.subranges[first + k].uses.push(use);
        host.subranges[first + k].isApproximate ||= guest.subranges[k].isApproximate;
      }
    }
    for (const index of moves) {
      const move = indexes.instr(index);
      const host = this.end(move, 0).whole;
      if (host !== this.end(move, 1).whole || this.shift(move) !== 0) continue;
      hosts.add(host);
      move.erase();
    }
    for (const host of hosts) for (const subrange of host.subranges) this.finish(subrange);
  }

  private end(move: Instr, i: number): LiveRange {
    return this.liveness.rangeOf(move.reg(i)) as LiveRange;
  }

  /** How far the source's range lies into the result's, in bits. */
  private shift(move: Instr): number {
    return this.liveness.offsetOf(move, 0) - this.liveness.offsetOf(move, 1);
  }

  /**
   * It moves entire subranges within one bank. A copy into per-lane registers from others keeps in each lane the value
   * of the time when that lane was last on, so it is no longer the same value.
   */
  private movesSubranges(move: Instr): boolean {
    if (move.reg(0) < FIRST_VIRTUAL || move.reg(1) < FIRST_VIRTUAL) return false;
    const to = this.end(move, 0);
    const from = this.end(move, 1);
    const bits = this.liveness.bitsOf(move, 0);
    if (to.isPerLane !== from.isPerLane || to.subrangeBits !== from.subrangeBits) return false;
    return bits === this.liveness.bitsOf(move, 1) && bits % to.subrangeBits === 0;
  }

  private equateValues(index: number): void {
    const { liveness, values } = this;
    const move = this.indexes.instr(index);
    const { subrangeBits } = this.end(move, 0);
    for (let bit = 0; bit < liveness.bitsOf(move, 0); bit += subrangeBits) {
      const to = this.end(move, 0).subranges[(liveness.offsetOf(move, 0) + bit) / subrangeBits];
      const from = this.end(move, 1).subranges[(liveness.offsetOf(move, 1) + bit) / subrangeBits];
      if (to.isApproximate || from.isApproximate || from.segments.length === 0) continue;
      values[tagAt(to, positionOf(index, Phase.Write))] = values[tagAt(from, positionOf(index, Phase.Read))];
    }
  }

  private join(move: Instr): void {
    const to = hostOf(this.end(move, 0));
    const from = hostOf(this.end(move, 1));
    if (to === from) return;
    const host = to.subranges.length >= from.subranges.length ? to : from;
    const guest = host === to ? from : to;
    const offset = host === to ? this.shift(move) : -this.shift(move);
    const first = (offset / host.subrangeBits) | 0;
    if (first < 0 || first + guest.subranges.length > host.subranges.length) return;
    const regClass = this.tuples.hostClass(host.regClass, guest.regClass, first);
    if (!regClass) return;
    for (let k = 0; k < guest.subranges.length; k++) {
      if (disagree(this.setOf(host.subranges[first + k]), this.setOf(guest.subranges[k]))) return;
    }
    for (let k = 0; k < guest.subranges.length; k++) {
      const subrange = host.subranges[first + k];
      subrange.joined = unite(this.setOf(subrange), this.setOf(guest.subranges[k]));
    }
    host.regClass = regClass;
    guest.whole = host;
    guest.offset = offset | 0;
    this.guests.push(guest);
  }

  private setOf(subrange: Subrange): SegmentSet {
    if (subrange.joined) return subrange.joined;
    const { segments } = subrange;
    const set = (subrange.joined = new SegmentSet());
    for (let i = 0; i < segments.length; i += STRIDE)
      set.add(segments[i], segments[i + 1], this.values[segments[i + 2]]);
    return set;
  }

  private finish(subrange: Subrange): void {
    const uses = subrange.uses.filter((use) => !this.indexes.instr(indexOf(use)).erased);
    subrange.uses = [];
    for (const use of uses.sort((a, b) => a - b)) addUse(subrange.uses, use);
    if (!subrange.joined) return;
    subrange.segments = [];
    for (const chunk of subrange.joined.chunks) {
      for (let i = 0; i < chunk.length; i += STRIDE) append(subrange.segments, chunk[i], chunk[i + 1], 0);
    }
  }
}

const tagAt = ({ segments }: Subrange, position: number): number => segments[firstEndingAfter(segments, position) + 2];

/** Follows `whole` to its end, and points every range on the way straight there. */
function hostOf(range: LiveRange): LiveRange {
  let host = range;
  let offset = 0;
  for (; host.whole !== host; host = host.whole) offset += host.offset;
  for (let each = range; each !== host;) {
    const { whole, offset: step } = each;
    each.whole = host;
    each.offset = offset;
    offset -= step;
    each = whole;
  }
  return host;
}

function disagree(a: SegmentSet, b: SegmentSet): boolean {
  const larger = a.size > b.size ? a : b;
  for (const chunk of (larger === a ? b : a).chunks) {
    for (let i = 0; i < chunk.length; i += STRIDE) {
      for (let from = chunk[i]; from < chunk[i + 1] && larger.find(from, chunk[i + 1]); from = larger.end) {
        if (larger.tag !== chunk[i + 2]) return true;
      }
    }
  }
  return false;
}

function unite(a: SegmentSet, b: SegmentSet): SegmentSet {
  const larger = a.size > b.size ? a : b;
  for (const chunk of (larger === a ? b : a).chunks) {
    for (let i = 0; i < chunk.length; i += STRIDE) {
      let start = chunk[i];
      let end = chunk[i + 1];
      while (larger.find(start, end)) {
        start = Math.min(start, larger.start);
        end = Math.max(end, larger.end);
        larger.remove(larger.start);
      }
      larger.add(start, end, chunk[i + 2]);
    }
  }
  return larger;
}
