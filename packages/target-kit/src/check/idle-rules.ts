// Rules that never apply: an earlier one takes all that they match, or they match what the legalizer leaves none of.
import { type AccessShape, LLT, type Machine, type Opcode, s1 } from '@gisel/core';
import {
  type ListedLegalityRule,
  type ListedPattern,
  type PatternList,
  legalityChains,
  patternLists,
} from '@gisel/core/check';
import { subterms } from '@gisel/core/target';
import { covers } from './covers.js';
import { type Fault, inCode } from './finding.js';
import { triedOpcodes, widePool } from './forms.js';
import { accessesOf } from './trials.js';

type Chains = ReadonlyMap<Opcode, readonly ListedLegalityRule[]>;

/** Of every sort that a rule is likely to tell apart, the commonest first. */
function manyTypes(machine: Machine): LLT[] {
  const { scalars, vectors, pointers } = widePool(machine);
  const otherSpaces = Array.from({ length: 10 }, (_, space) => machine.dataLayout.pointerType(space));
  const oddScalars = [2, 7, 33, 48, 80, 96, 256, 512, 2048].map((bits) => LLT.scalar(bits));
  const oddVectors = [s1, pointers[0], ...oddScalars.slice(3, 7)].map((lane) => lane.withLanes(2));
  const long = [8, 16, 32, 64].flatMap((bits) =>
    [5, 13, 17, 33, 128].map((lanes) => LLT.scalar(bits).withLanes(lanes)),
  );
  return [...new Set([...scalars, ...pointers, ...vectors, ...otherSpaces, ...oddScalars, ...oddVectors, ...long])];
}

function* questions(
  opcode: Opcode,
  pool: readonly LLT[],
  types: readonly LLT[] = [],
): Generator<[readonly LLT[], AccessShape | undefined]> {
  if (types.length === opcode.roles.length) for (const access of accessesOf(opcode, types, true)) yield [types, access];
  // The third role is a size or an index.
  else for (const type of types.length < 2 ? pool : pool.slice(0, 10)) yield* questions(opcode, pool, [...types, type]);
}

/** A rule may take its opcode's types to be well formed, and these need not be. */
function matches(rule: ListedLegalityRule, opcode: Opcode, types: readonly LLT[], access?: AccessShape): boolean {
  try {
    return rule.matches(opcode, types, access);
  } catch {
    return false;
  }
}

function hiddenLegalityRules(chains: Chains, pool: readonly LLT[]): Fault[] {
  const deciders = new Set<ListedLegalityRule>();
  const hidden = new Map<ListedLegalityRule, Fault>();
  for (const [opcode, chain] of chains) {
    let open = chain.filter((rule, i) => i > 0 && !rule.isDefault && !deciders.has(rule));
    deciders.add(chain[0]);
    for (const [types, access] of questions(opcode, pool)) {
      if (open.length === 0) break;
      const matching = open.filter((rule) => matches(rule, opcode, types, access));
      const decider = matching.length > 0 && chain.find((rule) => matches(rule, opcode, types, access));
      if (!decider) continue;
      deciders.add(decider);
      open = open.filter((rule) => rule !== decider);
      for (const rule of matching.filter((each) => !hidden.has(each))) {
        hidden.set(rule, {
          kind: 'idle-rule',
          subject: `${opcode.name}: ${rule.description}`,
          detail: `"${decider.description}" comes first`,
          advice: `move it up in the chain of on(${inCode(opcode)}), or remove it`,
        });
      }
    }
  }
  return [...hidden].flatMap(([rule, fault]) => (deciders.has(rule) ? [] : fault));
}

/** `selected` has what the selector was seen to meet, whether legal or not. */
export function findIdleRules(machine: Machine, selected: ReadonlySet<Opcode>): Fault[] {
  const chains = legalityChains(machine.subtarget);
  const pool = manyTypes(machine);
  // The target's own expansion may keep its instruction.
  const mayKeep = ({ action, isDefault }: ListedLegalityRule): boolean =>
    action === 'legal' || (action === 'custom' && !isDefault);
  const gone = new Set(triedOpcodes().filter((opcode) => !selected.has(opcode) && !chains.get(opcode)?.some(mayKeep)));

  const absentFrom = ({ match }: ListedPattern): Opcode | undefined =>
    subterms(match)
      .flatMap((term) => (term.kind === 'node' && gone.has(term.opcode) ? term.opcode : []))
      .at(0);

  function whyIdle({ stage, patterns }: PatternList, index: number): Fault[] {
    const { name, match } = patterns[index];
    const idle = (detail: string, advice: string): Fault[] => [{ kind: 'idle-rule', subject: name, detail, advice }];
    const absent = stage !== 'beforeLegalize' && absentFrom(patterns[index]);
    // A rule for a family of opcodes is of use if the processor has any of them.
    if (absent && patterns.every((each) => each.name !== name || absentFrom(each))) {
      const condition = absent.roles.map((role) => `${role}: TYPE`).join(', ');
      return idle(
        `${absent.name} is never legal`,
        `add on(${inCode(absent)}).legal(${condition && `{ ${condition} }`}) to the legality rules, or remove the pattern`,
      );
    }
    const earlier = patterns.find((each, i) => i < index && each.isUnconditional && covers(each.match, match, pool));
    return earlier
      ? idle(`"${earlier.name}" comes first`, 'put it before that one, narrow that one, or remove it')
      : [];
  }

  const idlePatterns = patternLists(machine).flatMap((list) =>
    list.patterns.flatMap(({ isOwn }, i) => (isOwn ? whyIdle(list, i) : [])),
  );
  return [...hiddenLegalityRules(chains, pool), ...idlePatterns];
}
