// The engine: it visits definitions before their uses, applies the first rule that fits, and looks again at whatever
// that rule touched. It requires SSA form, and leaves no instruction dead that was alive.
import { ValueTracker } from '../analysis/value-tracker.js';
import type { Guard, Rewrite, CombineRule } from '../contracts/combine-rules.js';
import { Site } from '../contracts/combine-site.js';
import type { CombinePlan, Combiner } from '../contracts/combiner.js';
import { inject, injectable } from '../contracts/injection.js';
import type { Legalizer } from '../contracts/legalizer.js';
import { RuleError } from '../contracts/rule-error.js';
import { Service } from '../contracts/services.js';
import { CseTable } from '../ir/cse.js';
import type { MachineFunction } from '../ir/function.js';
import { POISON_FLAGS } from '../ir/instr.js';
import { type Pattern, PatternSet } from '../pattern/pattern-set.js';
import { buildRewrite } from './build.js';
import { evaluate } from './evaluate.js';
import { RULE_CHOICE, type RuleChoice } from './rule-choice.js';
import { Worklist } from './worklist.js';

/** Rules that make progress need far fewer rewrites than this for each instruction. */
const FUEL_PER_INSTRUCTION = 64;
const SPARE_FUEL = 1000;
/** How many more are made, to learn which rules are in the cycle. */
const CYCLE_SAMPLE = 256;

interface Entry extends Pattern<Site> {
  readonly name: string;
  readonly rewrite: Rewrite;
}

function holds(guards: readonly Guard[], site: Site): boolean {
  for (let i = 0; i < guards.length; i++) {
    const guard = guards[i];
    if (!(typeof guard === 'function' ? guard(site) : evaluate(guard, site))) return false;
  }
  return true;
}

function index(rules: readonly CombineRule[]): PatternSet<Entry, Site> {
  const entries = rules.flatMap(({ name, rewrites }) =>
    rewrites.map((rewrite): Entry => {
      const { match, when } = rewrite;
      return { name, rewrite, match, when: when && ((site) => holds(when, site)) };
    }),
  );
  return new PatternSet<Entry, Site>(entries, {
    splats: true,
    throughCopies: ['int', 'int-literal', 'float', 'float-literal'],
  });
}

function apply({ rewrite }: Entry, site: Site): boolean {
  site.b.before(site.root).bank = site.fn.regs.bank(site.root.reg(0));
  return 'build' in rewrite ? buildRewrite(rewrite, site) : rewrite.apply(site);
}

@injectable()
export class RuleCombiner implements Combiner {
  readonly fireCounts = new Map<string, number>();
  private readonly patterns = new WeakMap<CombinePlan, PatternSet<Entry, Site>>();

  constructor(
    @inject(RULE_CHOICE) private readonly choice: RuleChoice,
    @inject(Service.Legalizer) private readonly legalizer: Legalizer,
  ) {}

  run(fn: MachineFunction, plan: CombinePlan): void {
    let patterns = this.patterns.get(plan);
    if (!patterns) this.patterns.set(plan, (patterns = index(this.choice.rulesOf(plan))));
    if (patterns.isEmpty && !(plan.sweep && fn.regs.hasDeadDef)) return;
    const worklist = new Worklist(fn, patterns);
    const size = worklist.fill(plan.sweep ?? false);
    if (worklist.isEmpty) return;

    const site = new Site(fn, plan.stage, ValueTracker.of(fn), this.legalizer);
    const { cse, observer } = fn;
    fn.cse = plan.cse ? new CseTable(fn, fn.machine.options.optLevel === 0 ? 'constants' : 'all') : undefined;
    fn.observer = worklist;
    try {
      this.drain(worklist, patterns, site, SPARE_FUEL + FUEL_PER_INSTRUCTION * size);
    } finally {
      fn.cse = cse;
      fn.observer = observer;
    }
  }

  private drain(worklist: Worklist, patterns: PatternSet<Entry, Site>, site: Site, fuel: number): void {
    const cycle: string[] = [];
    for (let root = worklist.pop(); root; root = worklist.pop()) {
      const entry = patterns.find(root, site, apply);
      if (!entry) continue;
      const { name, rewrite } = entry;
      if ('apply' in rewrite && !rewrite.keepsFlags && worklist.wasEdited(root)) root.flags &= ~POISON_FLAGS;
      worklist.settle();
      this.fireCounts.set(name, (this.fireCounts.get(name) ?? 0) + 1);
      for (const { onFire } of this.choice.options) onFire?.(name, root);
      if (--fuel < 0 && cycle.push(name) === CYCLE_SAMPLE) {
        const names = [...new Set(cycle)];
        const explanation = {
          message: `combine rules do not settle in '${site.fn.name}': ${names.join(', ')}`,
          notes: [`each undoes the work of another, or its own; turn one off with -disable-rule=${names[0]}`],
        };
        throw new RuleError('cycle', root, explanation, names, explanation);
      }
    }
  }
}
