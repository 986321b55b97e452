// Looks for combine rules that undo each other: runs each combiner pass, whole, on instances of the target's own rules.
import { GiselError, LLT, type Machine, type PipelineOptions, RuleError, Service, s16, s32 } from '../index.js';
import type { Node } from '../target.js';
import { isSpeltOut } from './check-rule.js';
import { Decisions, Instance } from './instance.js';
import { combinePlans, isCoreRule } from './rule-lists.js';
import { Sampler } from './samples.js';
import { trialMachine } from './trial-function.js';
import { type Typing, typingsOf } from './typings.js';

const INSTANCES_PER_PATTERN = 16;

/** None for a pattern of instructions that the interpreter does not know. */
function typings(root: Node, machine: Machine): Typing[] {
  const values = [...[1, 16, 32, 64].map((bits) => LLT.scalar(bits)), s16.withLanes(2), s32.withLanes(4)];
  try {
    return typingsOf(root, { values, pointers: [machine.dataLayout.pointerType()] }, machine);
  } catch (error) {
    if (error instanceof GiselError) return [];
    throw error;
  }
}

/** The names of the rules in each cycle that it meets. The search is seeded, and may miss one. */
export function findCombineCycles(options: PipelineOptions): string[][] {
  const machine = trialMachine(options);
  const combiner = machine.services.get(Service.Combiner);
  const sampler = new Sampler(1);
  const cycles = new Map<string, string[]>();
  for (const plan of combinePlans(machine)) {
    const rewrites = plan.groups.flatMap(({ rules }) =>
      rules.flatMap((rule) => (isCoreRule(rule) ? [] : rule.rewrites)),
    );
    const roots = rewrites.flatMap((each) => ('examples' in each ? each.examples : [each.match].filter(isSpeltOut)));
    for (const root of roots) {
      const choices = typings(root, machine);
      try {
        for (let i = 0; i < INSTANCES_PER_PATTERN && choices.length > 0; i++) {
          const typing = choices.length > INSTANCES_PER_PATTERN ? sampler.pick(choices) : choices[i % choices.length];
          const template = { root, typing, tracked: new Set<string>(), kept: 0, isBare: true };
          combiner.run(new Instance(machine, template, new Decisions(sampler)).trial.fn, plan);
        }
      } catch (error) {
        if (!(error instanceof RuleError)) throw error;
        const names = error.steps.toSorted();
        cycles.set(names.join(), names);
      }
    }
  }
  return [...cycles.values()];
}
