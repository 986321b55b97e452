// Which rules a pass runs, once options, plugins and flags have had their say.
import type { CombineRule, CombineGroup } from '../contracts/combine-rules.js';
import type { CombineOptions, CombinePlan } from '../contracts/combiner.js';
import { inject, injectable } from '../contracts/injection.js';
import type { CodegenOptions, PipelineOptions } from '../contracts/options.js';
import type { Pass } from '../contracts/pass.js';
import { PIPELINE_OPTIONS, Service, token } from '../contracts/services.js';
import { GiselError } from '../diagnostics.js';
import { CombinerPass } from './combiner-pass.js';
import { Combines } from './rules/index.js';

export const RULE_CHOICE = token<RuleChoice>('rule-choice');

@injectable()
export class RuleChoice {
  readonly options: readonly CombineOptions[];
  private readonly settings: CodegenOptions['settings'];

  constructor(
    @inject(PIPELINE_OPTIONS) pipeline: PipelineOptions,
    @inject(Service.Options) { settings }: CodegenOptions,
  ) {
    this.options = [pipeline, ...(pipeline.plugins ?? [])].flatMap(({ combines }) => combines ?? []);
    this.settings = settings;
  }

  rulesOf(plan: CombinePlan): CombineRule[] {
    const switches = this.switchesFor(plan);
    return this.groupsOf(plan).flatMap((group) =>
      group.rules.filter(({ name }) => {
        const isAmong = (names: readonly string[]): boolean => names.includes(name) || names.includes(group.name);
        return switches.every(({ disable = [], only }) => !isAmong(disable) && (!only || isAmong(only)));
      }),
    );
  }

  /** A misspelt name would otherwise switch nothing, in silence. */
  checkNames(passes: readonly Pass[]): void {
    const plans = passes.flatMap((pass) => (pass instanceof CombinerPass ? pass.plan : []));
    const switches = plans.flatMap((plan) => this.switchesFor(plan));
    const names = switches.flatMap(({ disable = [], only = [] }) => [...disable, ...only]);
    if (names.length === 0) return;
    const groups = [...Object.values(Combines), ...plans.flatMap((plan) => this.groupsOf(plan))];
    const known = new Set(groups.flatMap((group) => [group.name, ...group.rules.map(({ name }) => name)]));
    const unknown = names.find((name) => !known.has(name));
    if (unknown === undefined) return;
    const notes = [`the groups and rules are ${[...known].join(', ')}`];
    throw new GiselError([{ severity: 'error', message: `unknown combine rule '${unknown}'`, notes }]);
  }

  private groupsOf({ stage, groups }: CombinePlan): CombineGroup[] {
    return [...this.options.flatMap(({ add }) => add?.[stage] ?? []), ...groups];
  }

  /** A flag is for every pass, or starts with the name of one, as llc spells it: without dashes. */
  private switchesFor({ name }: CombinePlan): CombineOptions[] {
    const flags = ['', `${name.replaceAll('-', '')}-`].map((prefix) => ({
      disable: this.settings[`${prefix}disable-rule`]?.split(','),
      only: this.settings[`${prefix}only-enable-rule`]?.split(','),
    }));
    return [...this.options, ...flags];
  }
}
