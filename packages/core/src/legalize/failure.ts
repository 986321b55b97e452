// What the legalizer says when it cannot go on.
import type { Condition, Rule } from '../contracts/legality-rules.js';
import type { Decision } from '../contracts/legalizer.js';
import { HOW_TO_EXPLAIN, RuleError, unsupported } from '../contracts/rule-error.js';
import type { GiselError } from '../diagnostics.js';
import type { Instr } from '../ir/instr.js';
import { LLT } from '../ir/llt.js';
import { formatInstr } from '../mir-printer/instr.js';
import type { TypeTest } from '../pattern/term.js';
import { type LegalityTable, typesOf } from './table.js';

const MOST_STEPS_SHOWN = 8;

/** `missing` is what the chosen expansion needed and did not find. */
export function cannotLegalize(table: LegalityTable, mi: Instr, missing: string | undefined): GiselError {
  const step = table.decideFor(mi);
  const rules = table.rulesOf(mi.opcode).map(describeRule);
  const { name } = mi.opcode;
  let verdict = 'none of them applies';
  if (missing !== undefined) verdict = `the decision was to ${describeDecision(step)}, but that needs ${missing}`;
  else if (step.action !== 'unsupported')
    verdict = `the decision was to ${describeDecision(step)}, which ${name} has no recipe for`;
  const condition = mi.opcode.roles.length > 0 ? `{ ${describeTypes(mi)} }` : '';
  const explanation = {
    message: `in '${mi.fn.name}', cannot legalize ${formatInstr(mi)}`,
    notes: [
      ...(rules.length > 0
        ? [`the rules for ${name} are: ${rules.join('; ')}`, verdict]
        : [missing === undefined ? `there is no rule for ${name}` : `it needs ${missing}`]),
      `if the processor has it, add on(${name.replace('G_', 'G.')}).legal(${condition}); if not, expand it with .custom(...)`,
    ],
  };
  return new RuleError('legality', mi, explanation, [], unsupported(mi, missing));
}

export function neverEnds(mi: Instr, steps: readonly string[]): GiselError {
  const explanation = {
    message: `legalizing ${mi.opcode.name} in '${mi.fn.name}' does not end`,
    notes: [
      'either rules undo each other, or the types are too large; the last steps were:',
      ...steps.slice(0, MOST_STEPS_SHOWN),
    ],
  };
  return new RuleError('cycle', mi, explanation, steps, {
    message: `in '${mi.fn.name}', this operation expands past the limit on the instructions of one function`,
    notes: ['use narrower types or shorter vectors, or split the function', HOW_TO_EXPLAIN],
  });
}

export const describeStep = (mi: Instr, step: Decision): string =>
  `${mi.opcode.name} { ${describeTypes(mi)} }: ${describeDecision(step)}`;

function describeTypes(mi: Instr): string {
  return typesOf(mi)
    .map((type, i) => `${mi.opcode.roles[i]}: ${type.toString()}`)
    .join(', ');
}

function describeDecision({ action, role, type }: Decision): string {
  if (action === 'custom') return "run the target's expansion";
  if (action === 'libcall') return 'call a library';
  return role === undefined ? action : `${action} '${role}'${type ? ` to ${type.toString()}` : ''}`;
}

export function describeRule({ action, role, type, conditions }: Rule): string {
  const what =
    role === undefined ? action : describeDecision({ action, role, type: type instanceof LLT ? type : undefined });
  return conditions.length === 0 ? what : `${what} if ${conditions.map(describeCondition).join(' or ')}`;
}

function describeCondition(condition: Condition): string {
  if (typeof condition !== 'object') return 'a test holds';
  const tests = Object.entries(condition).map(([role, test]) => `${role}: ${describeTest(test as TypeTest)}`);
  return `{ ${tests.join(', ')} }`;
}

function describeTest(test: TypeTest): string {
  if (typeof test === 'function') return 'a test';
  return test instanceof LLT ? test.toString() : `[${test.map(String).join(', ')}]`;
}
