// Cuts a range into pieces, given the blocks that it is to enter in a register and the stretches that it must avoid.
//
// Within a block, mentions with no obstacle between them form a run. Runs are in one piece if an edge joins them, or if
// one instruction mentions both. A run that nothing leads into begins with a reload. Between pieces the value is in its
// slot, or is a constant, so no piece depends on another's register and no edge needs splitting.
import { Access, Cut, LiveRange, Strand, indexOf } from './live-range.js';
import type { Liveness } from './liveness.js';
import { append } from './segments.js';
import { type BlockSpan, Phase, type Timeline, indexAt, positionOf } from './timeline.js';
import type { Tuples } from './tuples.js';

/** Whether a value that is live from `start` to `end` meets something that it must avoid. */
export type Obstacles = (start: number, end: number) => boolean;

class Run {
  /** Towards the run that stands for its piece. */
  leader: Run = this;
  readonly mentions: number[] = [];
  /** Of a leader: all the runs of its piece. */
  members: Run[] | undefined = undefined;
  isEntered = false;

  constructor(
    readonly strand: number,
    readonly start: number,
    public end: number,
    readonly loads: boolean,
  ) {}
}

function leaderOf(start: Run): Run {
  let run = start;
  while (run.leader !== run) run = run.leader = run.leader.leader;
  return run;
}

function tie(a: Run, b: Run): void {
  leaderOf(a).leader = leaderOf(b);
}

export class Carver {
  /** By rank of block, for the present strand: the runs at its two ends. */
  private readonly heads: (Run | undefined)[];
  private readonly tails: (Run | undefined)[];
  private runs: Run[] = [];

  constructor(
    private readonly timeline: Timeline,
    private readonly liveness: Liveness,
    private readonly tuples: Tuples,
  ) {
    this.heads = new Array<Run | undefined>(timeline.spans.length).fill(undefined);
    this.tails = this.heads.slice();
  }

  /** `entered` names blocks that a strand is live into, and whose predecessors have no obstacle after their exits. */
  carve(range: LiveRange, isBlocked: Obstacles, entered: (strand: Strand) => readonly BlockSpan[]): LiveRange[] {
    const runs: Run[] = (this.runs = []);
    for (let k = 0; k < range.strands.length; k++) this.carveStrand(range, k, isBlocked, entered(range.strands[k]));
    if (range.strands.length > 1) {
      const byInstruction = new Map<number, Run>();
      for (const run of runs) {
        for (const mention of run.mentions) {
          tie(run, byInstruction.get(indexOf(mention)) ?? run);
          byInstruction.set(indexOf(mention), run);
        }
      }
    }
    for (const run of runs) (leaderOf(run).members ??= []).push(run);
    const pieces: LiveRange[] = [];
    for (const { members } of runs) {
      if (members?.some((run) => run.mentions.length > 0)) pieces.push(this.pieceOf(range, members));
    }
    return pieces;
  }

  private carveStrand(range: LiveRange, k: number, isBlocked: Obstacles, entered: readonly BlockSpan[]): void {
    const { timeline, heads, tails } = this;
    const { mentions, whole } = range.strands[k];
    const firstRun = this.runs.length;
    for (const { rank, start } of entered) {
      const head = (heads[rank] = tails[rank] = this.open(k, start, start + 1, false));
      head.isEntered = true;
    }
    for (const mention of mentions) {
      // A constant is made anew for each piece, so its definition belongs to none.
      if (whole.constant && mention & Access.Write) continue;
      const index = indexOf(mention);
      const span = timeline.spanAt(index);
      const exit = span.exit;
      const end = positionOf(index, mention & Access.Write ? Phase.After : Phase.Write);
      const written = positionOf(index, mention & Access.EarlyClobber ? Phase.Read : Phase.Write);
      const reads = (mention & Access.Read) !== 0;
      let run = tails[span.rank];
      if (!run || (run.end <= exit && (!reads || isBlocked(run.end - 1, positionOf(index, Phase.Write))))) {
        const start = reads ? Math.min(positionOf(index, Phase.Before), exit) : written;
        run = tails[span.rank] = this.open(k, start, end, reads);
      }
      run.end = end;
      run.mentions.push(mention);
    }
    for (const { rank, block } of entered) {
      for (const from of block.predecessors) {
        const span = timeline.spanOf(from);
        let run = tails[span.rank];
        if (!run || (run.end < span.end && isBlocked(run.end - 1, span.end))) {
          run = tails[span.rank] = this.open(k, span.exit, span.end, true);
        }
        run.end = span.end;
        tie(run, heads[rank] as Run);
      }
    }
    for (let i = firstRun; i < this.runs.length; i++)
      tails[timeline.spanAt(indexAt(this.runs[i].start)).rank] = undefined;
  }

  private open(strand: number, start: number, end: number, loads: boolean): Run {
    const run = new Run(strand, start, end, loads);
    this.runs.push(run);
    return run;
  }

  private pieceOf(range: LiveRange, runs: Run[]): LiveRange {
    const { strandBits } = range;
    const [first, count] = range.strands.length > 1 ? this.extentOf(range, runs) : [0, 1];
    const narrow = count < range.strands.length ? this.tuples.partClass(range.regClass, count) : undefined;
    const base = narrow ? first : 0;
    const strands = range.strands.slice(base, narrow && first + count).map(({ whole }) => new Strand(whole));
    const piece = new LiveRange(narrow ?? range.regClass, strands, range.isPerLane);
    piece.whole = range.whole;
    piece.offset = range.offset + base * strandBits;
    piece.hint = narrow ? piece.hint : range.hint;
    piece.cut = Cut.Halves;
    for (const run of runs.sort((a, b) => a.start - b.start)) {
      const strand = strands[run.strand - base];
      append(strand.segments, run.start, run.end, 0);
      for (const mention of run.mentions) strand.mentions.push(mention);
      if (run.loads) (strand.loads ??= []).push(run.start);
      if (run.isEntered) piece.cut = Cut.Loops;
    }
    return piece;
  }

  /** The strands that the runs' instructions name, if one operand names them all: that says how they must be aligned. */
  private extentOf(range: LiveRange, runs: readonly Run[]): [first: number, count: number] {
    const { liveness } = this;
    const { strandBits, strands } = range;
    let first = strands.length;
    let end = 0;
    let widest = 0;
    for (const { mentions } of runs) {
      for (const mention of mentions) {
        const mi = this.timeline.instr(indexOf(mention));
        for (let i = 0; i < mi.numOperands; i++) {
          if (liveness.rangeOf(mi.reg(i))?.whole !== range.whole) continue;
          const at = Math.floor((liveness.offsetOf(mi, i) - range.offset) / strandBits);
          const count = Math.ceil(liveness.bitsOf(mi, i) / strandBits);
          first = Math.min(first, at);
          end = Math.max(end, at + count);
          widest = Math.max(widest, count);
        }
      }
    }
    return widest === end - first ? [first, widest] : [0, strands.length];
  }
}
