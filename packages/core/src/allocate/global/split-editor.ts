// Cuts a range into pieces, given the blocks that it is to enter in a register and the stretches that it must avoid.
//
// Within a block, uses with no obstacle between them form a run. Runs are in one piece if an edge joins them, or if
// one instruction uses both. A run that nothing leads into begins with a reload. Between pieces the value is in its
// slot, or is a constant, so no piece depends on another's register and no edge needs splitting.
import { Access, Stage, LiveRange, Subrange, indexOf } from './live-range.js';
import type { Liveness } from './liveness.js';
import { append } from './segments.js';
import { type BlockSpan, Phase, type SlotIndexes, indexAt, positionOf } from './slot-indexes.js';
import type { Tuples } from './tuples.js';

/** Whether a value that is live from `start` to `end` meets something that it must avoid. */
export type Obstacles = (start: number, end: number) => boolean;

class Run {
  /** Towards the run that stands for its piece. */
  leader: Run = this;
  readonly uses: number[] = [];
  /** Of a leader: all the runs of its piece. */
  members: Run[] | undefined = undefined;
  isEntered = false;

  constructor(
    readonly subrange: number,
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

export class SplitEditor {
  /** By rank of block, for the present subrange: the runs at its two ends. */
  private readonly heads: (Run | undefined)[];
  private readonly tails: (Run | undefined)[];
  private runs: Run[] = [];

  constructor(
    private readonly indexes: SlotIndexes,
    private readonly liveness: Liveness,
    private readonly tuples: Tuples,
  ) {
    this.heads = new Array<Run | undefined>(indexes.spans.length).fill(undefined);
    this.tails = this.heads.slice();
  }

  /** `entered` names blocks that a subrange is live into, and whose predecessors have no obstacle after their exits. */
  split(range: LiveRange, isBlocked: Obstacles, entered: (subrange: Subrange) => readonly BlockSpan[]): LiveRange[] {
    const runs: Run[] = (this.runs = []);
    for (let k = 0; k < range.subranges.length; k++)
      this.splitSubrange(range, k, isBlocked, entered(range.subranges[k]));
    if (range.subranges.length > 1) {
      const byInstruction = new Map<number, Run>();
      for (const run of runs) {
        for (const use of run.uses) {
          tie(run, byInstruction.get(indexOf(use)) ?? run);
          byInstruction.set(indexOf(use), run);
        }
      }
    }
    for (const run of runs) (leaderOf(run).members ??= []).push(run);
    const pieces: LiveRange[] = [];
    for (const { members } of runs) {
      if (members?.some((run) => run.uses.length > 0)) pieces.push(this.pieceOf(range, members));
    }
    return pieces;
  }

  private splitSubrange(range: LiveRange, k: number, isBlocked: Obstacles, entered: readonly BlockSpan[]): void {
    const { indexes, heads, tails } = this;
    const { uses, whole } = range.subranges[k];
    const firstRun = this.runs.length;
    const survives = (run: Run | undefined, until: number): boolean =>
      run !== undefined && !isBlocked(run.end - 1, until);
    for (const { rank, start } of entered) {
      const head = (heads[rank] = tails[rank] = this.open(k, start, start + 1, false));
      head.isEntered = true;
    }
    for (const use of uses) {
      // A constant is rematerialized for each piece, so its definition belongs to none.
      if (whole.constant && use & Access.Write) continue;
      const index = indexOf(use);
      const span = indexes.spanAt(index);
      const exit = span.exit;
      const end = positionOf(index, use & Access.Write ? Phase.After : Phase.Write);
      const written = positionOf(index, use & Access.EarlyClobber ? Phase.Read : Phase.Write);
      const reads = (use & Access.Read) !== 0;
      let run = tails[span.rank];
      // Nothing can be reloaded between terminators, so a run that has reached them goes on.
      const isAmongTerminators = run !== undefined && run.end > exit;
      const extendsRun = isAmongTerminators || (reads && survives(run, positionOf(index, Phase.Write)));
      if (!run || !extendsRun) {
        const start = reads ? Math.min(positionOf(index, Phase.Before), exit) : written;
        run = tails[span.rank] = this.open(k, start, end, reads);
      }
      run.end = end;
      run.uses.push(use);
    }
    for (const { rank, block } of entered) {
      for (const from of block.predecessors) {
        const span = indexes.spanOf(from);
        let run = tails[span.rank];
        const reachesEnd = run?.end === span.end || survives(run, span.end);
        if (!run || !reachesEnd) {
          run = tails[span.rank] = this.open(k, span.exit, span.end, true);
        }
        run.end = span.end;
        tie(run, heads[rank] as Run);
      }
    }
    for (let i = firstRun; i < this.runs.length; i++)
      tails[indexes.spanAt(indexAt(this.runs[i].start)).rank] = undefined;
  }

  private open(subrange: number, start: number, end: number, loads: boolean): Run {
    const run = new Run(subrange, start, end, loads);
    this.runs.push(run);
    return run;
  }

  private pieceOf(range: LiveRange, runs: Run[]): LiveRange {
    const { subrangeBits } = range;
    const [first, count] = range.subranges.length > 1 ? this.extentOf(range, runs) : [0, 1];
    const narrow = count < range.subranges.length ? this.tuples.partClass(range.regClass, count) : undefined;
    const base = narrow ? first : 0;
    const subranges = range.subranges.slice(base, narrow && first + count).map(({ whole }) => new Subrange(whole));
    const piece = new LiveRange(narrow ?? range.regClass, subranges, range.isPerLane);
    piece.whole = range.whole;
    piece.offset = range.offset + base * subrangeBits;
    piece.hint = narrow ? piece.hint : range.hint;
    piece.stage = Stage.Halves;
    for (const run of runs.sort((a, b) => a.start - b.start)) {
      const subrange = subranges[run.subrange - base];
      append(subrange.segments, run.start, run.end, 0);
      for (const use of run.uses) subrange.uses.push(use);
      if (run.loads) (subrange.loads ??= []).push(run.start);
      if (run.isEntered) piece.stage = Stage.Loops;
    }
    return piece;
  }

  /** The subranges that the runs name, if one operand names them all: that says how they must be aligned. */
  private extentOf(range: LiveRange, runs: readonly Run[]): [first: number, count: number] {
    const { liveness } = this;
    const { subrangeBits, subranges } = range;
    let first = subranges.length;
    let end = 0;
    let widest = 0;
    for (const { uses } of runs) {
      for (const use of uses) {
        const mi = this.indexes.instr(indexOf(use));
        for (let i = 0; i < mi.numOperands; i++) {
          if (liveness.rangeOf(mi.reg(i))?.whole !== range.whole) continue;
          const at = Math.floor((liveness.offsetOf(mi, i) - range.offset) / subrangeBits);
          const count = Math.ceil(liveness.bitsOf(mi, i) / subrangeBits);
          first = Math.min(first, at);
          end = Math.max(end, at + count);
          widest = Math.max(widest, count);
        }
      }
    }
    return widest === end - first ? [first, widest] : [0, subranges.length];
  }
}
