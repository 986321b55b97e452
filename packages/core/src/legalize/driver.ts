// Legalizes one function. Instructions are taken bottom-up, so that users come before what they use and dead code is
// never expanded. An expansion wraps its new types in artifacts (casts, merges and unmerges), which cancel against those
// of its neighbours. The two phases alternate until neither has work.
import { ControlFlow } from '../analysis/control-flow.js';
import { unreachableBlocks } from '../analysis/order.js';
import { Rewriter } from '../contracts/rewriter.js';
import { eraseWithDeadSources, isArtifact } from '../ir/artifacts.js';
import { CseTable } from '../ir/cse.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import { FIRST_VIRTUAL, type Reg } from '../ir/register.js';
import { isTriviallyDead } from '../ir/virtual-registers.js';
import { assemble } from './artifacts/assemble.js';
import { ArtifactCombiner } from './artifacts/combiner.js';
import { cannotLegalize, describeStep, neverEnds } from './failure.js';
import { Declined } from './recipe.js';
import { LEGAL, type LegalityTable, type Step } from './table.js';
import { Worklist, depthOf } from './worklist.js';

/** No expansion that ends is this many steps deep. */
const DEEPEST = 500;
/** The steps of the last stretch before the limit are kept, to show the cycle. */
const TRACED = 20;
/** A cycle that multiplies its instructions would fill the memory before it got deep. */
const MOST_BUILT = 2_000_000;
const MOST_BUILT_PER_INPUT = 100;
/** Any function may build this many. Only wide values earn more, so a cycle in a small function is found quickly. */
const LEAST_BUDGET = 50_000;
/** A cycle of artifacts may build nothing. */
const VISITS_PER_BUILT = 8;
/** What is assembled is nearly legal, so rules that need it this often take it apart again. */
const MOST_ASSEMBLIES = 32;

/** No expansion grows faster than the square of a width. */
function budgetFor({ regs }: MachineFunction): number {
  let budget = LEAST_BUDGET;
  for (let i = 0; i < regs.count && budget < MOST_BUILT; i++)
    budget += (regs.typeIf(FIRST_VIRTUAL + i)?.bits ?? 0) ** 2;
  return Math.min(budget, MOST_BUILT) + regs.count * MOST_BUILT_PER_INPUT;
}

export class Driver {
  private readonly work = new Worklist();
  private readonly cse: CseTable;
  private readonly b: Rewriter;
  private readonly combiner: ArtifactCombiner;
  private readonly trace = new Set<string>();
  private budget: number;
  private visits = 0;
  private assemblies = 0;
  /** What the last expansion to decline was missing. */
  private missing: string | undefined = undefined;

  constructor(
    private readonly fn: MachineFunction,
    private readonly table: LegalityTable,
  ) {
    this.budget = budgetFor(fn);
    this.cse = new CseTable(fn, fn.machine.options.optLevel === 0 ? 'constants' : 'all');
    this.b = new Rewriter(fn, table);
    this.combiner = new ArtifactCombiner(this.b, this.work);
  }

  run(): void {
    const { fn, work } = this;
    const reachable = ControlFlow.of(fn).postOrder;
    // Unreachable blocks are legalized too, since later stages see them.
    const blocks = reachable.concat(unreachableBlocks(fn, reachable));
    for (let i = blocks.length - 1; i >= 0; i--) {
      for (let mi = blocks[i].first; mi; mi = mi.next) {
        work.start(mi);
        this.budget += MOST_BUILT_PER_INPUT;
      }
    }
    fn.cse = this.cse;
    fn.observer = work;
    try {
      do {
        this.retry(this.expandInstructions());
        this.combineArtifacts();
      } while (!work.instructions.isEmpty);
    } finally {
      fn.observer = fn.cse = undefined;
    }
  }

  /** Returns the artifacts that no rule could deal with. */
  private expandInstructions(): Instr[] {
    const { table, work } = this;
    const stuck: Instr[] = [];
    for (let mi; (mi = work.instructions.pop());) {
      if (isTriviallyDead(mi)) {
        eraseWithDeadSources(mi);
        continue;
      }
      const step = table.decideFor(mi);
      if (step === LEGAL || this.expand(mi, step)) continue;
      if (!isArtifact(mi.opcode)) throw cannotLegalize(table, mi, this.missing);
      stuck.push(mi);
    }
    return stuck;
  }

  private expand(mi: Instr, step: Step): boolean {
    const { b, work } = this;
    this.missing = undefined;
    if (!step.expansion) return false;
    this.checkProgress(mi, step);
    b.kept = false;
    this.cse.excluded = mi;
    const results = mi.numDefs > 1 && !isArtifact(mi.opcode) ? mi.regs(0).slice(0, mi.numDefs) : undefined;
    work.begin(mi);
    try {
      step.expansion(b.before(mi), mi);
    } catch (error) {
      if (!(error instanceof Declined)) throw error;
      this.missing = error.message;
      b.keep();
    }
    this.cse.excluded = undefined;
    if (!work.edited && !(b.kept as boolean)) mi.erase();
    work.finish(mi);
    if (results) this.eraseUnreadVectors(results);
    return this.missing === undefined;
  }

  /** No worklist holds a copy. A dead one would keep its source, and a padded vector comes back while it has a reader. */
  private eraseUnreadVectors(results: readonly Reg[]): void {
    const { regs } = this.fn;
    for (const result of results) {
      const def = regs.typeIf(result)?.isVector ? regs.def(result) : undefined;
      if (def && isTriviallyDead(def)) eraseWithDeadSources(def);
    }
  }

  private get budgetLeft(): number {
    return this.budget - Math.max(this.work.built, this.visits / VISITS_PER_BUILT);
  }

  private checkProgress(mi: Instr, step: Step): void {
    const room = Math.min(DEEPEST - depthOf(mi), this.budgetLeft / TRACED);
    if (room < TRACED) this.trace.add(describeStep(mi, step));
    if (room < 0) throw neverEnds(mi, [...this.trace]);
  }

  /** New artifacts may yet cancel the stuck ones. Without any, all else is legal, and they must be computed. */
  private retry(all: Instr[]): void {
    const { table, work } = this;
    const stuck = all.filter((mi) => !mi.erased);
    if (stuck.length === 0) return;
    if (work.artifacts.isEmpty) {
      const deepest = stuck.reduce((a, b) => (depthOf(a) < depthOf(b) ? b : a));
      work.begin(deepest);
      const assembled = table.word && ++this.assemblies <= MOST_ASSEMBLIES && assemble(this.b, stuck, table.word);
      work.finish(deepest);
      if (!assembled) throw cannotLegalize(table, stuck[0], stuck.length === 1 ? this.missing : undefined);
    }
    for (let i = stuck.length - 1; i >= 0; i--) if (!stuck[i].erased) work.artifacts.push(stuck[i]);
  }

  private combineArtifacts(): void {
    const { work } = this;
    for (let mi; (mi = work.artifacts.pop());) {
      this.visits += mi.numOperands >> 1;
      if (isTriviallyDead(mi)) eraseWithDeadSources(mi);
      else if (this.budgetLeft < 0) throw neverEnds(mi, [...this.trace]);
      else if (!this.combiner.combine(mi)) work.instructions.push(mi);
    }
  }
}
