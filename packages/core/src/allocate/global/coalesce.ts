// Joins the ranges at the two ends of a move, hottest move first, unless somewhere they hold different values at once.
// A narrower range becomes a part of the wider one. Of two strands, the shorter is looked up in the longer and moved
// into it. A `nomerge` move stays.
import { type Instr, InstrFlag } from '../../ir/instr.js';
import { FIRST_VIRTUAL, NO_REG } from '../../ir/register.js';
import { type LiveRange, type Strand, addMention, indexOf } from './live-range.js';
import type { Liveness } from './liveness.js';
import { STRIDE, SegmentSet, append, firstEndingAfter } from './segments.js';
import { Phase, type Timeline, positionOf } from './timeline.js';
import type { Tuples } from './tuples.js';

export class Coalescer {
  /** By tag: the tag of the value that it is a copy of, through any chain. */
  private readonly values: Int32Array;
  private readonly guests: LiveRange[] = [];

  constructor(
    private readonly timeline: Timeline,
    private readonly liveness: Liveness,
    private readonly tuples: Tuples,
  ) {
    this.values = new Int32Array(liveness.valueCount);
    for (let tag = 0; tag < this.values.length; tag++) this.values[tag] = tag;
  }

  /** Erases the moves that it makes needless. Afterwards each range's `whole` and `offset` say where it has gone. */
  run(): void {
    const { timeline } = this;
    const moves = this.liveness.moves.filter((index) => this.movesStrands(timeline.instr(index)));
    // A source comes before its copies.
    for (const index of moves) this.equateValues(index);
    if (timeline.spans.length > 1) moves.sort((a, b) => timeline.spanAt(b).frequency - timeline.spanAt(a).frequency);
    for (const index of moves) if (!timeline.instr(index).has(InstrFlag.NoMerge)) this.join(timeline.instr(index));

    const hosts = new Set<LiveRange>();
    for (const guest of this.guests) {
      const host = hostOf(guest);
      const first = guest.offset / host.strandBits;
      hosts.add(host);
      host.hint ||= guest.strands.length === host.strands.length ? guest.hint : NO_REG;
      for (let k = 0; k < guest.strands.length; k++) {
        for (const mention of guest.strands[k].mentions) host.strands[first + k].mentions.push(mention);
        host.strands[first + k].isRough ||= guest.strands[k].isRough;
      }
    }
    for (const index of moves) {
      const move = timeline.instr(index);
      const host = this.end(move, 0).whole;
      if (host !== this.end(move, 1).whole || this.shift(move) !== 0) continue;
      hosts.add(host);
      move.erase();
    }
    for (const host of hosts) for (const strand of host.strands) this.finish(strand);
  }

  private end(move: Instr, i: number): LiveRange {
    return this.liveness.rangeOf(move.reg(i)) as LiveRange;
  }

  /** How far the source's range lies into the result's, in bits. */
  private shift(move: Instr): number {
    return this.liveness.offsetOf(move, 0) - this.liveness.offsetOf(move, 1);
  }

  /**
   * It moves entire strands within one bank. A copy into per-lane registers from others keeps in each lane the value
   * of the time when that lane was last on, so it is no longer the same value.
   */
  private movesStrands(move: Instr): boolean {
    if (move.reg(0) < FIRST_VIRTUAL || move.reg(1) < FIRST_VIRTUAL) return false;
    const to = this.end(move, 0);
    const from = this.end(move, 1);
    const bits = this.liveness.bitsOf(move, 0);
    if (to.isPerLane !== from.isPerLane || to.strandBits !== from.strandBits) return false;
    return bits === this.liveness.bitsOf(move, 1) && bits % to.strandBits === 0;
  }

  private equateValues(index: number): void {
    const { liveness, values } = this;
    const move = this.timeline.instr(index);
    const { strandBits } = this.end(move, 0);
    for (let bit = 0; bit < liveness.bitsOf(move, 0); bit += strandBits) {
      const to = this.end(move, 0).strands[(liveness.offsetOf(move, 0) + bit) / strandBits];
      const from = this.end(move, 1).strands[(liveness.offsetOf(move, 1) + bit) / strandBits];
      if (to.isRough || from.isRough || from.segments.length === 0) continue;
      values[tagAt(to, positionOf(index, Phase.Write))] = values[tagAt(from, positionOf(index, Phase.Read))];
    }
  }

  private join(move: Instr): void {
    const to = hostOf(this.end(move, 0));
    const from = hostOf(this.end(move, 1));
    if (to === from) return;
    const host = to.strands.length >= from.strands.length ? to : from;
    const guest = host === to ? from : to;
    const offset = host === to ? this.shift(move) : -this.shift(move);
    const first = (offset / host.strandBits) | 0;
    if (first < 0 || first + guest.strands.length > host.strands.length) return;
    const regClass = this.tuples.hostClass(host.regClass, guest.regClass, first);
    if (!regClass) return;
    for (let k = 0; k < guest.strands.length; k++) {
      if (disagree(this.setOf(host.strands[first + k]), this.setOf(guest.strands[k]))) return;
    }
    for (let k = 0; k < guest.strands.length; k++) {
      const strand = host.strands[first + k];
      strand.joined = unite(this.setOf(strand), this.setOf(guest.strands[k]));
    }
    host.regClass = regClass;
    guest.whole = host;
    guest.offset = offset | 0;
    this.guests.push(guest);
  }

  private setOf(strand: Strand): SegmentSet {
    if (strand.joined) return strand.joined;
    const { segments } = strand;
    const set = (strand.joined = new SegmentSet());
    for (let i = 0; i < segments.length; i += STRIDE)
      set.add(segments[i], segments[i + 1], this.values[segments[i + 2]]);
    return set;
  }

  private finish(strand: Strand): void {
    const mentions = strand.mentions.filter((mention) => !this.timeline.instr(indexOf(mention)).erased);
    strand.mentions = [];
    for (const mention of mentions.sort((a, b) => a - b)) addMention(strand.mentions, mention);
    if (!strand.joined) return;
    strand.segments = [];
    for (const chunk of strand.joined.chunks) {
      for (let i = 0; i < chunk.length; i += STRIDE) append(strand.segments, chunk[i], chunk[i + 1], 0);
    }
  }
}

const tagAt = ({ segments }: Strand, position: number): number => segments[firstEndingAfter(segments, position) + 2];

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
