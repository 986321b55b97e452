// Chooses the blocks that a subrange should enter in a register, when it cannot keep one past some obstacles.
//
// Forwards, it finds the chance that the value is still in its register; backwards, the chance that it is read before
// the next obstacle. A block is entered in a register if reloading in the predecessors that have lost the value costs
// less than reloading for the readers that lie ahead.
import { Access, type Subrange, indexOf } from './live-range.js';
import { STRIDE } from './segments.js';
import { type BlockSpan, Phase, type SlotIndexes, positionOf } from './slot-indexes.js';
import type { Obstacles } from './split-editor.js';

const UNKNOWN = -1;
/** A tie is no reason to hold a register. */
const MARGIN = 0.99;

export class RegionFinder {
  /** By rank of block: `stamp` where the present subrange is live on entry, is used, and is entered. */
  private readonly live: Int32Array;
  private readonly used: Int32Array;
  private readonly entered: Int32Array;
  /** Likewise where it passes through, with no use and no obstacle. */
  private readonly passing: Int32Array;
  private stamp = 0;
  /** By rank of block: the chances that it is held at the end, and wanted at the start. */
  private readonly held: Float64Array;
  private readonly wanted: Float64Array;

  constructor(private readonly indexes: SlotIndexes) {
    const { length } = indexes.spans;
    this.live = new Int32Array(length);
    this.used = new Int32Array(length);
    this.entered = new Int32Array(length);
    this.passing = new Int32Array(length);
    this.held = new Float64Array(length);
    this.wanted = new Float64Array(length);
  }

  find(subrange: Subrange, isBlocked: Obstacles): BlockSpan[] {
    const { indexes, held, wanted, passing } = this;
    const spans = this.scan(subrange, isBlocked);
    const through = spans.filter(({ rank }) => passing[rank] === this.stamp);
    // The second round has an estimate for the edges that go backwards.
    for (let round = 0; round < 2; round++) {
      for (let i = 0; i < through.length; i++) held[through[i].rank] = this.heldOnEntry(through[i]);
      for (let i = through.length - 1; i >= 0; i--) wanted[through[i].rank] = this.wantedOnExit(through[i]);
    }

    const chosen = spans.filter((span) => {
      if (wanted[span.rank] <= 0 || span.rank === 0) return false;
      let reloads = 0;
      for (const block of span.block.predecessors) {
        const from = indexes.spanOf(block);
        if (isBlocked(from.exit - 1, from.end)) return false;
        reloads += (1 - Math.max(this.heldAfter(from), 0)) * from.frequency;
      }
      return reloads < MARGIN * wanted[span.rank] * span.frequency;
    });
    for (const { rank } of chosen) this.entered[rank] = this.stamp;
    for (let i = chosen.length - 1; i >= 0; i--) {
      const { rank, block } = chosen[i];
      const leadsOn = block.successors.some((to) => this.entered[indexes.spanOf(to).rank] === this.stamp);
      if (passing[rank] === this.stamp && !leadsOn) this.entered[rank] = 0;
    }
    return chosen.filter(({ rank }) => this.entered[rank] === this.stamp);
  }

  /** Returns the blocks that it is live into. */
  private scan({ segments, uses }: Subrange, isBlocked: Obstacles): BlockSpan[] {
    const { indexes, held, wanted, used } = this;
    const stamp = ++this.stamp;
    for (let i = 0; i < uses.length; i++) {
      const index = indexOf(uses[i]);
      const { rank, start, end } = indexes.spanAt(index);
      if (used[rank] !== stamp) {
        wanted[rank] = uses[i] & Access.Read && !isBlocked(start, positionOf(index, Phase.Write)) ? 1 : 0;
      }
      used[rank] = stamp;
      held[rank] = isBlocked(positionOf(index, uses[i] & Access.Write ? Phase.Write : Phase.Read), end) ? 0 : 1;
    }
    const spans: BlockSpan[] = [];
    const note = (span: BlockSpan): void => {
      const { rank } = span;
      spans.push(span);
      this.live[rank] = stamp;
      if (used[rank] === stamp) return;
      const passes = !isBlocked(span.start, span.end);
      if (passes) this.passing[rank] = stamp;
      held[rank] = wanted[rank] = passes ? UNKNOWN : 0;
    };
    for (let i = 0; i < segments.length; i += STRIDE) indexes.forEachEntered(segments[i], segments[i + 1], note);
    return spans;
  }

  private heldAfter({ rank }: BlockSpan): number {
    return this.live[rank] === this.stamp || this.used[rank] === this.stamp ? this.held[rank] : 0;
  }

  private heldOnEntry({ block }: BlockSpan): number {
    let sum = 0;
    let total = 0;
    for (let i = 0; i < block.predecessors.length; i++) {
      const from = this.indexes.spanOf(block.predecessors[i]);
      const held = this.heldAfter(from);
      if (held === UNKNOWN) continue;
      const { successors } = from.block;
      const chance = successors.length > 2 ? 1 / successors.length : this.chance(from, successors.indexOf(block));
      sum += held * chance * from.frequency;
      total += chance * from.frequency;
    }
    return total > 0 ? sum / total : UNKNOWN;
  }

  private wantedOnExit(span: BlockSpan): number {
    const { successors } = span.block;
    let sum = 0;
    let total = 0;
    for (let i = 0; i < successors.length; i++) {
      const { rank } = this.indexes.spanOf(successors[i]);
      const wanted = this.live[rank] === this.stamp ? this.wanted[rank] : 0;
      if (wanted === UNKNOWN) continue;
      sum += wanted * this.chance(span, i);
      total += this.chance(span, i);
    }
    return total > 0 ? sum / total : UNKNOWN;
  }

  private chance({ block }: BlockSpan, i: number): number {
    return this.indexes.frequencies.chance(block, i);
  }
}
