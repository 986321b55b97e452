// Splits a range that gets no register into pieces, which compete again. Each cut is finer than the last: the regions
// between calls, then loops from the outermost in, then the runs of mentions within blocks, then halves of those.
//
// Per-lane values skip the first. They pass from block to block only within a loop that they hold throughout, so that a
// lane which sits out a turn finds its value where it left it.
import type { Loop } from '../../analysis/loops.js';
import { Carver, type Obstacles } from './carve.js';
import type { Interference } from './interference.js';
import { Cut, type LiveRange, type Strand, indexOf } from './live-range.js';
import type { Liveness } from './liveness.js';
import { RegionFinder } from './regions.js';
import { STRIDE, firstEndingAfter } from './segments.js';
import { type BlockSpan, Phase, type Timeline, indexAt, positionOf } from './timeline.js';
import type { Tuples } from './tuples.js';

/** Blocks that may be looked at, for each instruction and for any function. After that, ranges go straight to runs. */
const STEPS_PER_INSTRUCTION = 16;
const FREE_STEPS = 50_000;

const NO_BLOCKS: readonly BlockSpan[] = [];
const nowhere = (): readonly BlockSpan[] => NO_BLOCKS;

export class Splitter {
  private readonly carver: Carver;
  private readonly regions: RegionFinder;
  private readonly meetsCall: Obstacles;
  private budget: number;

  constructor(
    private readonly timeline: Timeline,
    liveness: Liveness,
    tuples: Tuples,
    private readonly interference: Interference,
  ) {
    this.carver = new Carver(timeline, liveness, tuples);
    this.regions = new RegionFinder(timeline);
    this.meetsCall = interference.meetsCall.bind(interference);
    this.budget = FREE_STEPS + STEPS_PER_INSTRUCTION * timeline.code.length;
  }

  split(range: LiveRange): LiveRange[] {
    const { carver, meetsCall } = this;
    if (range.cut === Cut.Halves) return this.halve(range);
    if (range.cut === Cut.Runs || !this.affords(range)) return carver.carve(range, meetsCall, nowhere);
    if (range.cut === Cut.Regions && !range.isPerLane && this.interference.crossedBy(range).length > 0) {
      return carver.carve(range, meetsCall, (strand) => this.regions.find(strand, meetsCall));
    }
    const pieces = carver.carve(range, meetsCall, (strand) => this.loopBlocks(range, strand));
    for (const piece of pieces) piece.depth = range.depth + 1;
    return pieces;
  }

  private affords({ strands }: LiveRange): boolean {
    const { timeline } = this;
    if (this.budget < 0 || strands.some(({ isRough }) => isRough)) return false;
    for (const { segments } of strands) {
      for (let i = 0; i < segments.length; i += STRIDE) {
        this.budget -= timeline.spanAt(indexAt(segments[i + 1] - 1)).rank - timeline.spanAt(indexAt(segments[i])).rank;
      }
    }
    return true;
  }

  /** The blocks that `strand` is live into, in the loops of the range's depth that mention it. */
  private loopBlocks(range: LiveRange, { mentions, segments }: Strand): BlockSpan[] {
    const { timeline } = this;
    const spans: BlockSpan[] = [];
    let end = 0;
    for (const mention of mentions) {
      if (indexOf(mention) < indexAt(end)) continue;
      let { loop } = timeline.spanAt(indexOf(mention));
      while (loop && loop.depth > range.depth) loop = loop.parent;
      if (loop?.depth !== range.depth) continue;
      const { start } = timeline.spanOf(loop.header);
      end = timeline.lastSpanOf(loop).end;
      if (this.meetsCall(start, end) || !this.canEnter(loop)) continue;
      for (let i = firstEndingAfter(segments, start); i < segments.length && segments[i] < end; i += STRIDE) {
        timeline.forEachEntered(Math.max(segments[i], start), Math.min(segments[i + 1], end), (span) =>
          spans.push(span),
        );
      }
    }
    return spans;
  }

  private canEnter({ header }: Loop): boolean {
    return header.predecessors.every((block) => {
      const { exit, end } = this.timeline.spanOf(block);
      return !this.meetsCall(exit - 1, end);
    });
  }

  /** Cuts a piece that lies within a block at the widest gap near its middle. */
  private halve(range: LiveRange): LiveRange[] {
    const points = this.pointsOf(range);
    const margin = Math.max(1, points.length >> 2);
    let cut = margin;
    for (let i = margin + 1; i <= points.length - margin; i++) {
      if (points[i] - points[i - 1] > points[cut] - points[cut - 1]) cut = i;
    }
    const at = positionOf(points[cut], Phase.Before);
    return this.carver.carve(range, (start, end) => start < at && at < end, nowhere);
  }

  /** The instructions that mention a range, in order. Nothing can be put between terminators, so they count as one. */
  pointsOf({ strands }: LiveRange): number[] {
    const points = new Set<number>();
    for (const { mentions } of strands) {
      for (const mention of mentions) {
        const index = indexOf(mention);
        points.add(Math.min(index, indexAt(this.timeline.spanAt(index).exit + 1)));
      }
    }
    return strands.length > 1 ? [...points].sort((a, b) => a - b) : [...points];
  }
}
