// Chooses the blocks that a strand should enter in a register, when it cannot keep one past some obstacles.
//
// Forwards, it finds the chance that the value is still in its register; backwards, the chance that it is read before
// the next obstacle. A block is entered in a register if reloading in the predecessors that have lost the value costs
// less than reloading for the readers that lie ahead.
import type { Obstacles } from './carve.js';
import { Access, type Strand, indexOf } from './live-range.js';
import { STRIDE } from './segments.js';
import { type BlockSpan, Phase, type Timeline, positionOf } from './timeline.js';

const UNKNOWN = -1;
/** A tie is no reason to hold a register. */
const MARGIN = 0.99;

export class RegionFinder {
  /** By rank of block: `stamp` where the present strand is live on entry, is mentioned, and is entered. */
  private readonly live: Int32Array;
  private readonly mentioned: Int32Array;
  private readonly entered: Int32Array;
  /** Likewise where it passes through, with no mention and no obstacle. */
  private readonly passing: Int32Array;
  private stamp = 0;
  /** By rank of block: the chances that it is held at the end, and wanted at the start. */
  private readonly held: Float64Array;
  private readonly wanted: Float64Array;

  constructor(private readonly timeline: Timeline) {
    const { length } = timeline.spans;
    this.live = new Int32Array(length);
    this.mentioned = new Int32Array(length);
    this.entered = new Int32Array(length);
    this.passing = new Int32Array(length);
    this.held = new Float64Array(length);
    this.wanted = new Float64Array(length);
  }

  find(strand: Strand, isBlocked: Obstacles): BlockSpan[] {
    const { timeline, held, wanted, passing } = this;
    const spans = this.survey(strand, isBlocked);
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
        const from = timeline.spanOf(block);
        if (isBlocked(from.exit - 1, from.end)) return false;
        reloads += (1 - Math.max(this.heldAfter(from), 0)) * from.frequency;
      }
      return reloads < MARGIN * wanted[span.rank] * span.frequency;
    });
    for (const { rank } of chosen) this.entered[rank] = this.stamp;
    for (let i = chosen.length - 1; i >= 0; i--) {
      const { rank, block } = chosen[i];
      const leadsOn = block.successors.some((to) => this.entered[timeline.spanOf(to).rank] === this.stamp);
      if (passing[rank] === this.stamp && !leadsOn) this.entered[rank] = 0;
    }
    return chosen.filter(({ rank }) => this.entered[rank] === this.stamp);
  }

  /** Returns the blocks that it is live into. */
  private survey({ segments, mentions }: Strand, isBlocked: Obstacles): BlockSpan[] {
    const { timeline, held, wanted, mentioned } = this;
    const stamp = ++this.stamp;
    for (let i = 0; i < mentions.length; i++) {
      const index = indexOf(mentions[i]);
      const { rank, start, end } = timeline.spanAt(index);
      if (mentioned[rank] !== stamp) {
        wanted[rank] = mentions[i] & Access.Read && !isBlocked(start, positionOf(index, Phase.Write)) ? 1 : 0;
      }
      mentioned[rank] = stamp;
      held[rank] = isBlocked(positionOf(index, mentions[i] & Access.Write ? Phase.Write : Phase.Read), end) ? 0 : 1;
    }
    const spans: BlockSpan[] = [];
    const note = (span: BlockSpan): void => {
      const { rank } = span;
      spans.push(span);
      this.live[rank] = stamp;
      if (mentioned[rank] === stamp) return;
      const passes = !isBlocked(span.start, span.end);
      if (passes) this.passing[rank] = stamp;
      held[rank] = wanted[rank] = passes ? UNKNOWN : 0;
    };
    for (let i = 0; i < segments.length; i += STRIDE) timeline.forEachEntered(segments[i], segments[i + 1], note);
    return spans;
  }

  private heldAfter({ rank }: BlockSpan): number {
    return this.live[rank] === this.stamp || this.mentioned[rank] === this.stamp ? this.held[rank] : 0;
  }

  private heldOnEntry({ block }: BlockSpan): number {
    let sum = 0;
    let total = 0;
    for (let i = 0; i < block.predecessors.length; i++) {
      const from = this.timeline.spanOf(block.predecessors[i]);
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
      const { rank } = this.timeline.spanOf(successors[i]);
      const wanted = this.live[rank] === this.stamp ? this.wanted[rank] : 0;
      if (wanted === UNKNOWN) continue;
      sum += wanted * this.chance(span, i);
      total += this.chance(span, i);
    }
    return total > 0 ? sum / total : UNKNOWN;
  }

  private chance({ block }: BlockSpan, i: number): number {
    return this.timeline.frequencies.chance(block, i);
  }
}
