// The error for an instruction that no rule selects: what was tried, and the rule that is missing.
import { RuleError } from '../contracts/rule-error.js';
import { Output, type SelectionRule } from '../contracts/selection-rules.js';
import type { GiselError } from '../diagnostics.js';
import type { Instr } from '../ir/instr.js';
import { LLT } from '../ir/llt.js';
import { formatInstr } from '../mir-printer/instr.js';
import type { Term } from '../pattern/term.js';

const MOST_LISTED = 12;

export function cannotSelect(mi: Instr, rules: readonly SelectionRule[]): GiselError {
  const tried = rules.filter(({ match }) => match.intrinsic === mi.intrinsic);
  const notes = tried.slice(0, MOST_LISTED).map((each) => `tried ${describeRule(each)}`);
  if (tried.length > MOST_LISTED) notes.push(`and ${tried.length - MOST_LISTED} more`);
  if (tried.length === 0) notes.push(`${mi.fn.subtarget.cpu} has no pattern for ${mi.intrinsic ?? mi.opcode.name}`);
  notes.push(`give the row of an instruction the pattern ${patternFor(mi)}, or add a selection rule that matches it`);
  return new RuleError('selection', mi, { message: `cannot select ${formatInstr(mi)}`, notes });
}

export function describeRule({ match, result }: SelectionRule): string {
  return describeTerm(match) + (result instanceof Output ? ` for ${result.opcode.name}` : '');
}

function describeTerm(term: Term): string {
  const limits = [term.bank ?? []].flat().map((bank) => bank.name);
  if (term.type instanceof LLT) limits.push(term.type.toString());
  if (term.kind === 'node' && term.memory?.bits !== undefined) limits.push(`memory ${term.memory.bits}`);
  if (term.kind === 'int' && term.max !== undefined) limits.push(`${term.min ?? ''}..${term.max}`);
  return shapeOf(term) + (limits.length > 0 ? ` [${limits.join(' ')}]` : '');
}

function shapeOf(term: Term): string {
  switch (term.kind) {
    case 'node':
      return `${term.intrinsic ?? term.opcode.name}(${term.operands.map(describeTerm).join(', ')})`;
    case 'int-literal':
    case 'float-literal':
      return String(term.value);
    case 'computed':
      return term.kind;
    case 'object-literal':
      return 'name' in term.value ? String(term.value.name) : term.value.kind;
    default:
      return term.name;
  }
}

function patternFor(mi: Instr): string {
  const { opcode, intrinsic, numDefs } = mi;
  const count = mi.numExplicit - numDefs - (intrinsic === undefined ? 0 : 1);
  const sources = `[${Array.from({ length: count }, (_, i) => `o.source${i + 1}`).join(', ')}]`;
  return intrinsic === undefined
    ? `P.op(${opcode.name.replace(/^G_/, 'G.')}, ${sources})`
    : `P.intrinsic('${intrinsic}', ${sources})`;
}
