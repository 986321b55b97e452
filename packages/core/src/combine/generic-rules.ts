// Above -O0, all of core's rules run on each side of the legalizer. They join the target's first combiner there, so
// that one walk serves both. To match LLVM, that combiner keeps to its own rules, and a second one follows it.
import type { ExtensionPoint, Pass } from '../contracts/pass.js';
import { CombinerPass } from './combiner-pass.js';
import { genericCombines, pipelineCombines } from './rules/index.js';

const NAMES = { beforeLegalize: 'prelegalizer-combiner', afterLegalize: 'postlegalizer-combiner' };

export function withGenericRules(stage: ExtensionPoint, passes: Pass[], matchLLVM = false): Pass[] {
  if (stage !== 'beforeLegalize' && stage !== 'afterLegalize') return passes;
  const own = passes.find((pass) => pass instanceof CombinerPass);
  const plan = own?.plan ?? { name: NAMES[stage], stage, groups: [] };
  const missing = genericCombines.flatMap((group) => {
    // A target's version of a rule takes the place of core's.
    const version = plan.groups.find(({ name }) => name === group.name);
    return !version ? group : version === group ? [] : group.without(version);
  });
  const combiner = new CombinerPass({
    ...plan,
    name: matchLLVM ? NAMES[stage] : plan.name,
    groups: [...plan.groups, ...missing, ...pipelineCombines.filter((group) => !plan.groups.includes(group))],
    sweep: true,
  });
  if (!own) return [combiner, ...passes];
  return passes.flatMap((pass) => (pass !== own ? pass : matchLLVM ? [own, combiner] : combiner));
}
