// Splits a range that gets no register into pieces, which compete again: one for each loop that mentions it, and one
// for each run of mentions in a block between calls. A loop's piece splits likewise, and a run into halves.
//
// Between pieces the value is in its slot, or is a constant. So a piece begins with a reload and stores what it writes,
// no piece depends on another's register, and no edge needs splitting.
import type { Loop } from '../../ir/loops.js';
import type { Clobber } from './interference.js';
import { Access, LiveRange, indexOf } from './live-range.js';
import { STRIDE, firstEndingAfter, overlaps } from './segments.js';
import { type BlockSpan, Phase, type Timeline, indexAt, positionOf } from './timeline.js';

/** The blocks at whose ends the piece for a loop is loaded. */
export function entriesOf(timeline: Timeline, whole: LiveRange, loop: Loop): BlockSpan[] {
  const { start, end } = timeline.stretchOf(loop);
  if (!overlaps(whole.segments, start, start + 1)) return [];
  const spans = [...new Set(loop.header.predecessors)].map((block) => timeline.spanOf(block));
  return spans.filter((span) => span.start < start || span.start >= end);
}

export class Splitter {
  constructor(
    private readonly timeline: Timeline,
    private readonly clobbers: readonly Clobber[],
  ) {}

  split(range: LiveRange): LiveRange[] {
    const { whole } = range;
    if (range !== whole && !range.loop) return this.halve(range);
    // A constant is made anew for each piece, so its definition belongs to none.
    const def = whole.constant ? (whole.mentions.find((mention) => mention & Access.Write) ?? -1) : -1;
    const mentions = range.mentions.filter((mention) => mention !== def);
    const pieces: LiveRange[] = [];
    for (let first = 0, next = 1; first < mentions.length; first = next++) {
      const loop = this.loopAround(mentions[first], range.loop, def);
      if (loop) {
        const end = indexAt(this.timeline.stretchOf(loop).end);
        while (next < mentions.length && indexOf(mentions[next]) < end) next++;
        pieces.push(this.loopPiece(whole, loop, mentions.slice(first, next)));
      } else {
        while (next < mentions.length && this.continuesRun(mentions[next - 1], mentions[next], def)) next++;
        pieces.push(this.run(whole, mentions.slice(first, next)));
      }
    }
    return pieces;
  }

  /** Cuts at the widest gap near the middle. */
  private halve({ whole, mentions }: LiveRange): LiveRange[] {
    const margin = Math.max(1, mentions.length >> 2);
    const gapBefore = (i: number): number => indexOf(mentions[i]) - indexOf(mentions[i - 1]);
    let cut = margin;
    for (let i = margin + 1; i <= mentions.length - margin; i++) if (gapBefore(i) > gapBefore(cut)) cut = i;
    return [this.run(whole, mentions.slice(0, cut)), this.run(whole, mentions.slice(cut))];
  }

  /** The outermost loop around `mention` that lies inside `scope` and does not hold `def`. */
  private loopAround(mention: number, scope: Loop | undefined, def: number): Loop | undefined {
    const position = positionOf(indexOf(def), Phase.Write);
    let found: Loop | undefined;
    for (let { loop } = this.timeline.spanAt(indexOf(mention)); loop && loop !== scope; loop = loop.parent) {
      const { start, end } = this.timeline.stretchOf(loop);
      if (start <= position && position < end) break;
      found = loop;
    }
    return found;
  }

  private continuesRun(previous: number, mention: number, def: number): boolean {
    const from = indexOf(previous);
    const to = indexOf(mention);
    if (!(mention & Access.Read) || this.timeline.spanAt(from) !== this.timeline.spanAt(to)) return false;
    if (previous < def && def < mention) return false;
    const start = positionOf(from, previous & Access.Read ? Phase.Read : Phase.Write);
    return !this.clobbers.some((clobber) => clobber.interrupts(start, positionOf(to, Phase.Write)));
  }

  private loopPiece(whole: LiveRange, loop: Loop, mentions: number[]): LiveRange {
    const piece = new LiveRange(whole.regClass, whole);
    const { start, end } = this.timeline.stretchOf(loop);
    const { segments } = whole;
    piece.loop = loop;
    piece.mentions = mentions;
    for (let i = firstEndingAfter(segments, start); i < segments.length && segments[i] < end; i += STRIDE) {
      piece.segments.push(Math.max(segments[i], start), Math.min(segments[i + 1], end), 0);
    }
    for (const entry of entriesOf(this.timeline, whole, loop)) piece.segments.push(entry.exit, entry.end, 0);
    return piece;
  }

  private run(whole: LiveRange, mentions: number[]): LiveRange {
    const piece = new LiveRange(whole.regClass, whole);
    const first = mentions[0];
    const last = mentions[mentions.length - 1];
    const index = indexOf(first);
    const start =
      first & Access.Read
        ? Math.min(positionOf(index, Phase.Before), this.timeline.spanAt(index).exit)
        : positionOf(index, first & Access.EarlyClobber ? Phase.Read : Phase.Write);
    piece.mentions = mentions;
    piece.segments.push(start, positionOf(indexOf(last), last & Access.Write ? Phase.After : Phase.Write), 0);
    return piece;
  }
}
