// Tests a combine rule: makes instances of each of its rewrites, runs the real combiner on them with that rewrite alone,
// and wherever it fires requires the result to refine the original.
import { type CombinePlan, GiselError, LLT, type Machine, type PipelineOptions, Service, s1, s32 } from '../index.js';
import { type CombineRule, type E, type Node, type Rewrite, combineGroup, roleOf, subterms } from '../target.js';
import { Decisions, Instance, type Template } from './instance.js';
import { POINTER_WIDTHS, neutralPipelines } from './neutral-target.js';
import { Refinement, type RefinementOptions } from './refinement.js';
import { Sampler } from './samples.js';
import { trialMachine } from './trial-function.js';
import { type TypePool, type Typing, typingsOf } from './typings.js';

export interface RuleOptions extends RefinementOptions {
  /** Each rewrite must fire on one of these. By default, a processor of each byte order that has every instruction. */
  readonly pipelines?: readonly PipelineOptions[];
  /** Multiplies the number of inputs that are tried. By default 1. */
  readonly effort?: number;
  readonly seed?: number;
}

export interface RewriteReport {
  /** The widths at which, for some typing of the pattern, every constant and every input was tried. */
  readonly exhaustiveWidths: readonly number[];
  /** How many instances it rewrote. */
  readonly fired: number;
}

/** For each rewrite: how many inputs exhaustive checks may take, how many instances are drawn, and inputs for each. */
const EXHAUSTIVE_INPUTS = 6000;
const DRAWN_INSTANCES = 16;
const ATTEMPTS = 1500;
const INPUTS_PER_INSTANCE = 20;
/** Making and combining an instance costs about as much as this many inputs. */
const INSTANCE_COST = 4;

function poolOf(widths: readonly number[], { dataLayout }: Machine, withVectors: boolean): TypePool {
  const scalars = widths.map((bits) => LLT.scalar(bits));
  const pointers = POINTER_WIDTHS.map((_, space) => dataLayout.pointerType(space));
  return {
    values: withVectors ? [...scalars, ...scalars.map((type) => type.withLanes(2))] : scalars,
    pointers: pointers.filter(({ bits }) => widths.includes(bits)),
  };
}

function trackedSlots({ form }: E.Expr): string[] {
  if (form.kind === 'operation') return form.operands.flatMap(trackedSlots);
  return form.kind === 'fact' && form.fact !== 'bits' ? [form.slot.name] : [];
}

/** An instruction that is given no operands matches any, and so says too little to make one from. */
export const isSpeltOut = (root: Node): boolean =>
  subterms(root).every((term) =>
    term.kind === 'node'
      ? !term.opcode.mayLoad && (term.operands.length > 0 || term.opcode.operands.every(({ kind }) => kind === 'def'))
      : term.kind !== 'custom',
  );

const widthsIn = ({ root, typing }: Template): number[] => subterms(root).map((term) => typing(term)?.elementBits ?? 0);

class RewriteCheck {
  fired = 0;
  readonly exhaustiveWidths = new Set<number>();
  private readonly sampler: Sampler;
  private readonly plans: CombinePlan[];
  private readonly effort: number;

  constructor(
    private readonly name: string,
    private readonly rewrite: Rewrite,
    private readonly title: string,
    private readonly options: RuleOptions,
  ) {
    this.sampler = new Sampler(options.seed ?? 1);
    this.effort = options.effort ?? 1;
    const groups = [combineGroup('checked', () => [{ name, rewrites: [rewrite] }])];
    this.plans = (['beforeLegalize', 'afterLegalize'] as const).map((stage) => ({ name: 'check-rule', stage, groups }));
  }

  run(machines: readonly Machine[]): void {
    const { rewrite } = this;
    const examples = 'examples' in rewrite ? rewrite.examples : [];
    const patterns = isSpeltOut(rewrite.match) ? [rewrite.match] : [];
    const unfired = new Set(examples);
    for (const plan of this.plans) {
      if (this.fired > 0) break;
      for (const machine of machines) {
        const before = this.fired;
        for (const example of examples) if (this.example(machine, plan, example)) unfired.delete(example);
        this.draw(machine, plan, [...patterns, ...examples]);
        if (before === 0 && this.fired > 0) for (const root of patterns) this.exhaust(machine, plan, root);
      }
    }
    if (this.fired === 0) throw new GiselError(`${this.title} never fires`);
    if (unfired.size > 0)
      throw new GiselError(
        `${this.title} does not fire on example ${examples.findIndex((each) => unfired.has(each)) + 1}`,
      );
  }

  private templates(machine: Machine, root: Node, pool: TypePool): Template[] {
    const { rewrite } = this;
    const built = 'build' in rewrite ? subterms(rewrite.build) : [];
    const expressions = [
      ...(rewrite.when ?? []),
      ...built.flatMap((term) => (term.kind === 'computed' ? term.value : [])),
    ];
    const tracked = new Set(expressions.flatMap((each) => (typeof each === 'function' ? [] : trackedSlots(each))));
    const kept =
      'build' in rewrite ? built.reduce((all, term) => all | (term.kind === 'node' ? (term.keep ?? 0) : 0), 0) : -1;
    return typingsOf(root, pool, machine).map((typing: Typing) => ({ root, typing, tracked, kept }));
  }

  /** As it is written, with as many words among its types as it can have. */
  private example(machine: Machine, plan: CombinePlan, root: Node): boolean {
    const misfit = (template: Template): number =>
      subterms(root).filter((term) => template.typing(term) !== s32 && template.typing(term) !== s1).length;
    const templates = this.templates(machine, root, poolOf([32, 1, 16, 64], machine, false));
    const least = Math.min(...templates.map(misfit));
    return templates.some((template) => {
      const refinement =
        misfit(template) === least &&
        this.fire(machine, plan, { ...template, isBare: true }, new Decisions(this.sampler));
      if (refinement) refinement.checkSamples(4 * INPUTS_PER_INSTANCE * this.effort, true);
      return refinement;
    });
  }

  private draw(machine: Machine, plan: CombinePlan, roots: readonly Node[]): void {
    const { sampler, effort } = this;
    const pool = poolOf([1, 8, 16, 32, 64], machine, true);
    const choices = roots.map((root) => this.templates(machine, root, pool)).filter(({ length }) => length > 0);
    const decisions = new Decisions(sampler);
    const start = this.fired;
    // A rewrite that has fired elsewhere may well not apply to this processor.
    const attempts = choices.length === 0 ? 0 : (start > 0 ? ATTEMPTS / 20 : ATTEMPTS) * effort;
    for (let i = 0; i < attempts && this.fired - start < DRAWN_INSTANCES * effort; i++) {
      decisions.advance();
      this.fire(machine, plan, sampler.pick(sampler.pick(choices)), decisions)?.checkSamples(INPUTS_PER_INSTANCE, true);
    }
  }

  /** Takes the typings from the cheapest up, while the budget lasts; but the widest that fits half of it goes first. */
  private exhaust(machine: Machine, plan: CombinePlan, root: Node): void {
    const cost = (template: Template): number => {
      const decisions = new Decisions();
      const { argumentTypes } = new Instance(machine, template, decisions).trial;
      const inputs = argumentTypes.reduce((count, type) => count * (2 ** type.elementBits + 1) ** type.lanes, 1);
      const shapes = subterms(root).filter((term) => term.kind === 'reg' && template.tracked.has(term.name));
      const masks = shapes.reduce(
        (count, term) => count * 2 ** Math.max(0, (template.typing(term)?.elementBits ?? 0) - 1),
        1,
      );
      return decisions.count * masks * (inputs + INSTANCE_COST);
    };
    let budget = EXHAUSTIVE_INPUTS * this.effort;
    const scalars = this.templates(machine, root, poolOf([1, 2, 3, 4], machine, false));
    const all = scalars.length > 0 ? scalars : this.templates(machine, root, poolOf([1, 2, 4], machine, true));
    const costed = all.map((template) => ({ template, cost: cost(template) })).sort((a, b) => a.cost - b.cost);
    const widest = costed.findLastIndex((each) => each.cost <= budget / 2);
    for (const each of widest < 0 ? costed : [...costed.splice(widest, 1), ...costed]) {
      budget -= each.cost;
      if (budget < 0) return;
      const before = this.fired;
      const decisions = new Decisions();
      do this.fire(machine, plan, each.template, decisions)?.checkAll(true);
      while (decisions.advance());
      if (this.fired > before) this.exhaustiveWidths.add(Math.max(...widthsIn(each.template)));
    }
  }

  /** None if the rewrite does not apply to the instance. */
  private fire(machine: Machine, plan: CombinePlan, template: Template, decisions: Decisions): Refinement | undefined {
    const combiner = machine.services.get(Service.Combiner);
    const before = combiner.fireCounts.get(this.name);
    const rewritten = new Instance(machine, template, decisions).trial;
    combiner.run(rewritten.fn, plan);
    if (combiner.fireCounts.get(this.name) === before) return undefined;
    this.fired++;
    decisions.repeat();
    const original = new Instance(machine, template, decisions).trial;
    rewritten.verify(`${this.title} builds what is malformed`);
    return new Refinement(this.title, original, rewritten, this.sampler, this.options);
  }
}

/**
 * Throws a `Counterexample` if the rule changes what some function computes, and another `GiselError` if one of its
 * rewrites never fires or builds what the verifier rejects. Otherwise it reports on each rewrite.
 */
export function checkRule(rule: CombineRule, options: RuleOptions = {}): RewriteReport[] {
  const machines = (options.pipelines ?? neutralPipelines()).map(trialMachine);
  return rule.rewrites.map((rewrite, i) => {
    const check = new RewriteCheck(rule.name, rewrite, `rewrite ${i + 1} of '${rule.name}'`, options);
    check.run(machines);
    return { exhaustiveWidths: [...check.exhaustiveWidths].sort((a, b) => a - b), fired: check.fired };
  });
}

/** For provers: the typings of a pattern without vectors whose widest value, shift amounts aside, has `width` bits. */
export function scalarTypings(root: Node, width: number): Typing[] {
  const machine = trialMachine(neutralPipelines()[0]);
  const pool = {
    ...poolOf([...new Set([1, width / 4, width / 2, width])].filter(Number.isInteger), machine, false),
    amounts: [LLT.scalar(width)],
  };
  const isAmount = new Set(
    subterms(root).flatMap((term) =>
      term.kind === 'node' ? term.operands.filter((_, i) => roleOf(term, i) === 'amount') : [],
    ),
  );
  const values = subterms(root).filter((term) => !isAmount.has(term));
  return typingsOf(root, pool, machine).filter(
    (typing) =>
      Math.max(...values.map((term) => typing(term)?.bits ?? 0)) === width &&
      !values.some((term) => typing(term)?.isVector),
  );
}
