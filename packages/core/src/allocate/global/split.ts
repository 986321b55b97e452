// Splits a range that gets no register into pieces, which compete again. Each cut is finer than the last: the regions
// between calls, then loops from the outermost in, then the runs of uses within blocks, then halves of those.
//
// Per-lane values skip the first. They pass from block to block only within a loop that they hold throughout, so that a
// lane which sits out an iteration finds its value where it left it.
import type { Loop } from '../../analysis/loops.js';
import type { Interference } from './interference.js';
import { Stage, type LiveRange, type Subrange, indexOf } from './live-range.js';
import type { Liveness } from './liveness.js';
import { RegionFinder } from './regions.js';
import { STRIDE, firstEndingAfter } from './segments.js';
import { type BlockSpan, Phase, type SlotIndexes, indexAt, positionOf } from './slot-indexes.js';
import { SplitEditor, type Obstacles } from './split-editor.js';
import type { Tuples } from './tuples.js';

/** Blocks that may be looked at, for each instruction and for any function. After that, ranges go straight to runs. */
const STEPS_PER_INSTRUCTION = 16;
const FREE_STEPS = 50_000;

const NO_BLOCKS: readonly BlockSpan[] = [];
const nowhere = (): readonly BlockSpan[] => NO_BLOCKS;

export class Splitter {
  private readonly editor: SplitEditor;
  private readonly regions: RegionFinder;
  private readonly meetsCall: Obstacles;
  private budget: number;

  constructor(
    private readonly indexes: SlotIndexes,
    liveness: Liveness,
    tuples: Tuples,
    private readonly interference: Interference,
  ) {
    this.editor = new SplitEditor(indexes, liveness, tuples);
    this.regions = new RegionFinder(indexes);
    this.meetsCall = interference.meetsCall.bind(interference);
    this.budget = FREE_STEPS + STEPS_PER_INSTRUCTION * indexes.code.length;
  }

  split(range: LiveRange): LiveRange[] {
    const { editor, meetsCall } = this;
    if (range.stage === Stage.Halves) return this.halve(range);
    if (range.stage === Stage.Runs || !this.affords(range)) return editor.split(range, meetsCall, nowhere);
    const mayTakeRegions = range.stage === Stage.Regions && !range.isPerLane;
    if (mayTakeRegions && this.interference.crossedBy(range).length > 0) {
      return editor.split(range, meetsCall, (subrange) => this.regions.find(subrange, meetsCall));
    }
    const pieces = editor.split(range, meetsCall, (subrange) => this.loopBlocks(range, subrange));
    for (const piece of pieces) piece.depth = range.depth + 1;
    return pieces;
  }

  private affords({ subranges }: LiveRange): boolean {
    const { indexes } = this;
    if (this.budget < 0 || subranges.some(({ isApproximate }) => isApproximate)) return false;
    for (const { segments } of subranges) {
      for (let i = 0; i < segments.length; i += STRIDE) {
        this.budget -= indexes.spanAt(indexAt(segments[i + 1] - 1)).rank - indexes.spanAt(indexAt(segments[i])).rank;
      }
    }
    return true;
  }

  /** The blocks that `subrange` is live into, in the loops of the range's depth that use it. */
  private loopBlocks(range: LiveRange, { uses, segments }: Subrange): BlockSpan[] {
    const { indexes } = this;
    const spans: BlockSpan[] = [];
    let end = 0;
    for (const use of uses) {
      if (indexOf(use) < indexAt(end)) continue;
      let { loop } = indexes.spanAt(indexOf(use));
      while (loop && loop.depth > range.depth) loop = loop.parent;
      if (loop?.depth !== range.depth) continue;
      const { start } = indexes.spanOf(loop.header);
      end = indexes.lastSpanOf(loop).end;
      if (this.meetsCall(start, end) || !this.canEnter(loop)) continue;
      for (let i = firstEndingAfter(segments, start); i < segments.length && segments[i] < end; i += STRIDE) {
        indexes.forEachEntered(Math.max(segments[i], start), Math.min(segments[i + 1], end), (span) =>
          spans.push(span),
        );
      }
    }
    return spans;
  }

  private canEnter({ header }: Loop): boolean {
    return header.predecessors.every((block) => {
      const { exit, end } = this.indexes.spanOf(block);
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
    return this.editor.split(range, (start, end) => start < at && at < end, nowhere);
  }

  /** The instructions that use a range, in order. Nothing can be put between terminators, so they count as one. */
  pointsOf({ subranges }: LiveRange): number[] {
    const points = new Set<number>();
    for (const { uses } of subranges) {
      for (const use of uses) {
        const index = indexOf(use);
        points.add(Math.min(index, indexAt(this.indexes.spanAt(index).exit + 1)));
      }
    }
    return subranges.length > 1 ? [...points].sort((a, b) => a - b) : [...points];
  }
}
