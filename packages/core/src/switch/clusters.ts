// Groups the cases of a switch into the units that one test can handle: runs of values, jump tables, and masks.
import type { Block } from '../ir/block.js';

/** The values from `low` to `high`, which are signed, all lead to `target`. */
export interface Run {
  readonly low: bigint;
  readonly high: bigint;
  readonly target: Block;
}

/** Runs in rising order, dense enough to index a table by. */
export interface Table {
  readonly low: bigint;
  readonly high: bigint;
  readonly runs: readonly Run[];
  /** They span a word at most, so that a mask for each target can stand for the table. */
  readonly byMasks?: boolean;
}

export type Cluster = Run | Table;

export interface TablePolicy {
  /** The least share of a table's entries that must be cases, in percent. */
  readonly density: number;
  /** The bits of a register. */
  readonly wordBits: number;
}

const FEWEST_RUNS = 4;
const MOST_MASKS = 2;
/** By the number of targets: from this many comparisons on, a range that fits a word is not worth a table. */
const FEW_TARGET_LIMITS = [0, 3, 5, 6];

export function joinRuns(cases: readonly { readonly value: bigint; readonly target: Block }[], bits: number): Run[] {
  const sorted = cases.map(({ value, target }) => {
    const signed = BigInt.asIntN(bits, value);
    return { low: signed, high: signed, target };
  });
  sorted.sort((a, b) => (a.low < b.low ? -1 : 1));
  const runs: typeof sorted = [];
  for (const run of sorted) {
    const last = runs.at(-1);
    if (last?.target === run.target && last.high + 1n === run.low) last.high = run.low;
    else runs.push(run);
  }
  return runs;
}

const span = (low: bigint, high: bigint): number => Number(high - low) + 1;
const tableOf = (runs: readonly Run[]): Table => ({ low: runs[0].low, high: runs[runs.length - 1].high, runs });

function isDense(cases: number, low: bigint, high: bigint, { density }: TablePolicy): boolean {
  return cases * 100 >= span(low, high) * density;
}

/** One table for the whole switch, or none: the choice at -O0, which is also LLVM's. */
export function wholeTable(runs: readonly Run[], policy: TablePolicy): readonly Cluster[] {
  if (runs.length < FEWEST_RUNS) return runs;
  const table = tableOf(runs);
  const cases = runs.reduce((sum, run) => sum + span(run.low, run.high), 0);
  const comparisons = runs.reduce((sum, run) => sum + (run.low === run.high ? 1 : 2), 0);
  const limit = FEW_TARGET_LIMITS.at(new Set(runs.map((run) => run.target)).size) ?? Infinity;
  const isSmall = span(table.low, table.high) <= policy.wordBits && comparisons >= limit;
  return isDense(cases, table.low, table.high, policy) && !isSmall ? [table] : runs;
}

/** From the left, each cluster takes as many runs as it can. */
export function largestClusters(runs: readonly Run[], policy: TablePolicy): readonly Cluster[] {
  const clusters: Cluster[] = [];
  for (let start = 0; start < runs.length;) {
    const inTable = tableLength(runs, start, policy);
    const inMasks = masksLength(runs, start, policy);
    const taken = runs.slice(start, (start += Math.max(inTable, inMasks, 1)));
    clusters.push(taken.length === 1 ? taken[0] : { ...tableOf(taken), byMasks: inMasks >= inTable });
  }
  return clusters;
}

/** How many runs from `start` on make a table that stays dense; 0 if too few. */
function tableLength(runs: readonly Run[], start: number, policy: TablePolicy): number {
  let end = start;
  for (let cases = 0; end < runs.length; end++) {
    cases += span(runs[end].low, runs[end].high);
    if (!isDense(cases, runs[start].low, runs[end].high, policy)) break;
  }
  return end - start < FEWEST_RUNS ? 0 : end - start;
}

/** Likewise, how many lie within a word and lead to few enough targets. */
function masksLength(runs: readonly Run[], start: number, { wordBits }: TablePolicy): number {
  const targets = new Set<Block>();
  let length = 0;
  for (let i = start, comparisons = 0; i < runs.length && span(runs[start].low, runs[i].high) <= wordBits; i++) {
    if (targets.add(runs[i].target).size > MOST_MASKS) break;
    comparisons += runs[i].low === runs[i].high ? 1 : 2;
    if (comparisons >= FEW_TARGET_LIMITS[targets.size]) length = i + 1 - start;
  }
  return length;
}

export function entriesOf({ low, high, runs }: Table, fallback: Block): Block[] {
  const targets = new Array<Block>(span(low, high)).fill(fallback);
  for (const run of runs) targets.fill(run.target, Number(run.low - low), Number(run.high - low) + 1);
  return targets;
}
