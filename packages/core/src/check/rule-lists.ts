// A target's rules as plain lists, in the order in which they are tried, for tools that look for faults among them.
import {
  type AccessShape,
  type Action,
  type CombinePlan,
  type CombineStage,
  type LLT,
  type Machine,
  type Opcode,
  type Subtarget,
} from '../index.js';
import {
  CombinerPass,
  Combines,
  type CombineRule,
  type Node,
  RuleChain,
  type RuleBook,
  type SelectionRule,
  SelectionTable,
  describeLegalityRule,
  describeSelectionRule,
  matchesQuery,
  queryOf,
  withGenericRules,
} from '../target.js';

export interface ListedLegalityRule {
  readonly description: string;
  readonly action: Action;
  /** It was given through `byDefault`. */
  readonly isDefault: boolean;
  matches(opcode: Opcode, types: readonly LLT[], access?: AccessShape): boolean;
}

export interface ListedPattern {
  readonly name: string;
  readonly match: Node;
  /** Nothing but its term decides whether it applies. */
  readonly isUnconditional: boolean;
  /** It is the target's, and this is the list that it was written for. */
  readonly isOwn: boolean;
}

export interface PatternList {
  readonly stage: CombineStage | 'select';
  readonly patterns: readonly ListedPattern[];
}

/** A rule that was given to several opcodes at once is one object in all their chains. */
export function legalityChains(subtarget: Subtarget): ReadonlyMap<Opcode, readonly ListedLegalityRule[]> {
  const chains = new Map<Opcode, ListedLegalityRule[]>();
  const recorder =
    (isDefault: boolean): RuleBook['on'] =>
    (...opcodes) =>
      new RuleChain((rule) => {
        const listed: ListedLegalityRule = {
          description: describeLegalityRule(rule),
          action: rule.action,
          isDefault,
          matches: (opcode, types, access) => matchesQuery(rule, queryOf(opcode, types, access)),
        };
        for (const opcode of opcodes) chains.set(opcode, [...(chains.get(opcode) ?? []), listed]);
      });
  const ignore = (): void => undefined;
  subtarget.machine.target.legality?.(
    { on: recorder(false), byDefault: recorder(true), intrinsic: ignore, intrinsics: ignore, assembleIn: ignore },
    subtarget,
  );
  return chains;
}

/** The combiner passes of a machine, with the rules that core adds to them when it optimises. */
export function combinePlans({ target, options }: Machine): CombinePlan[] {
  const extensions = target.passes?.(options) ?? {};
  return (['beforeLegalize', 'afterLegalize', 'beforeBanks', 'afterBanks'] as const)
    .flatMap((point) => withGenericRules(point, [...(extensions[point] ?? [])]))
    .flatMap((pass) => (pass instanceof CombinerPass ? pass.plan : []));
}

export const isCoreRule = (rule: CombineRule): boolean =>
  Object.values(Combines).some((group) => group.rules.includes(rule));

function combineList({ stage, groups }: CombinePlan): PatternList {
  const patterns = groups.flatMap((group) =>
    group.rules.flatMap((rule) =>
      rule.rewrites.map((rewrite) => ({
        name: rule.name,
        match: rewrite.match,
        // Later on, a rewrite also depends on whether what it builds is legal.
        isUnconditional: stage === 'beforeLegalize' && 'build' in rewrite && !rewrite.when?.length,
        isOwn: !isCoreRule(rule),
      })),
    ),
  );
  return { stage, patterns };
}

function selectionList(subtarget: Subtarget, first?: readonly SelectionRule[]): PatternList {
  const table = new SelectionTable(subtarget, first);
  const roots = subtarget.machine.target.instructions.opcodes.filter(({ isGeneric }) => isGeneric);
  const patterns = roots
    .flatMap((root) => table.at(root).rootedAt(root))
    .map((rule) => ({
      name: describeSelectionRule(rule),
      match: rule.match,
      isUnconditional: !rule.when,
      isOwn: first ? first.includes(rule) : !rule.isDefault && !table.universal.includes(rule),
    }));
  return { stage: 'select', patterns };
}

/** One list for each combiner pass, one for the selector, and one more if it has rules for optimised code. */
export function patternLists(machine: Machine): PatternList[] {
  const { subtarget, target } = machine;
  const lists = combinePlans(machine).map(combineList);
  if (target.selection) lists.push(selectionList(subtarget));
  const optimising = target.selection?.optimizingRules?.(subtarget);
  return optimising ? [...lists, selectionList(subtarget, optimising)] : lists;
}
