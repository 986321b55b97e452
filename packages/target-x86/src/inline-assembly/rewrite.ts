// Turns the constraints that no register class stands for into ones that core knows, with code around the template.
import type { AssemblyOperand, AssemblyStatement } from '@gisel/core/target';
import { CONDITION_WORDS } from '../emit/operand-syntax.js';
import { SEGMENT_SPACES } from '../registers.js';
import { type IntelContext, type Reference, fromIntel } from './intel.js';
import { throughX87 } from './x87.js';

// prettier-ignore
const SYNONYMS: Readonly<Record<string, string | undefined>> = {
  a: '{ax}', b: '{bx}', c: '{cx}', d: '{dx}', S: '{si}', D: '{di}', A: '{ax}', Yz: '{xmm0}', Ws: 's', t: '{st}', u: '{st(1)}',
  '{st(0)}': '{st}',
};
/** Those that have a high byte, and those that need no REX prefix. */
const SUBSETS: Readonly<Record<string, readonly string[] | undefined>> = {
  Q: ['{ax}', '{cx}', '{dx}', '{bx}'],
  R: ['{ax}', '{cx}', '{dx}', '{si}', '{di}', '{bx}'],
};

const SUFFIXES: Readonly<Record<number, string | undefined>> = { 1: 'b', 2: 'w', 4: 'l', 8: 'q' };

/** Each gets one that the statement does not name. */
function assignSubsets(operands: readonly AssemblyOperand[]): void {
  const asWord = (code: string): string =>
    code.replace(/^\{[er]/, '{').replace(/i?[lh]\}$/, (end) => (end[0] === 'i' ? 'i}' : 'x}'));
  const taken = new Set(operands.flatMap(({ codes }) => codes.map(asWord)));
  for (const letter of ['Q', 'R']) {
    for (const operand of operands.filter(({ codes }) => codes.includes(letter))) {
      const name = SUBSETS[letter]?.find((each) => !taken.has(each));
      if (name === undefined) continue;
      taken.add(name);
      operand.codes = operand.codes.map((code) => (code === letter ? name : code));
    }
  }
}

/** `$n` names as much of a register as the value fills, and `${n:z}` is the suffix of an instruction for that. */
function bySize(reference: string, n: number, { type }: AssemblyOperand): string {
  const suffix = type?.isVector === false ? SUFFIXES[type.bytes] : undefined;
  if (suffix !== undefined && reference.endsWith(':z}')) return suffix;
  return (suffix === 'b' || suffix === 'w') && !reference.includes(':') ? `\${${n}:${suffix}}` : reference;
}

const MODIFIER_BITS: Readonly<Record<string, number | undefined>> = { b: 8, h: 8, w: 16, k: 32, q: 64, x: 128 };

function referenceIn(text: string, operands: readonly AssemblyOperand[]): Reference | undefined {
  const match = /^\$\{?(\d+)(?::(\w))?\}?$/.exec(text);
  const operand = match && operands.at(Number(match[1]));
  if (!operand || operand.role === 'clobber') return undefined;
  if (operand.place !== 'register') return { kind: operand.place };
  const modifier = match.at(2) ?? '';
  const isSse = /^([xv]|Y.|\{[xyz]mm.*)$/.test(operand.codes[0]);
  return { kind: 'register', bits: MODIFIER_BITS[modifier] ?? (isSse ? 128 : (operand.type?.bits ?? 64)) };
}

// What is left open matches too, or each later opening would be tried as far.
const STRING_OR_COMMENT = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|\/\*[^]*?(?:\*\/|$)|(?:#|\/\/).*/g;
const STATEMENT = /(?:"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|[^";\n]+)+/g;
/** `$(AT&T's$|Intel's$)` */
const VARIANTS = /\$\$|\$\((?:\$[^|)]|[^$]+)*(?:\$\|((?:\$[^)]|[^$]+)*))?(?:\$\))?/g;
/** A regular expression keeps a stack that grows with its text. */
const LONGEST_INTEL = 2 ** 20;

function translateIntel(statement: AssemblyStatement): void {
  if (statement.template.length > LONGEST_INTEL)
    throw statement.error("this template in Intel's syntax is longer than the limit of 1 MiB");
  const context: IntelContext = {
    dollar: '$$',
    reference: (text) => referenceIn(text, statement.operands),
    error: (message) => statement.error(message),
  };
  statement.template = statement.template
    .replace(VARIANTS, (text, intel?: string) => intel ?? text)
    .replace(STRING_OR_COMMENT, (text) => (text.startsWith('"') ? text : ' '))
    .replace(STATEMENT, (text) => fromIntel(text, context));
  statement.isIntelDialect = false;
}

export function rewrite(statement: AssemblyStatement): void {
  const { operands } = statement;
  if (statement.isIntelDialect) translateIntel(statement);
  for (const operand of operands) operand.codes = operand.codes.map((code) => SYNONYMS[code] ?? code);
  assignSubsets(operands);
  if (statement.mayJump && operands.some(({ role, codes }) => role !== 'clobber' && /^(\{@cc|\{st|f$)/.test(codes[0])))
    throw statement.error("'asm goto' cannot have an operand in the flags or on the x87's stack");
  operands.forEach((operand, n) => {
    statement.respell(n, (reference) => bySize(reference, n, operand));
    const condition = /^\{@cc(\w+)\}$/.exec(operand.codes[0])?.[1] ?? '';
    if (operand.role === 'output' && CONDITION_WORDS.some((words) => words.includes(condition))) {
      const extension = (operand.type?.bits ?? 0) > 8 ? `\n\tmovzbl \${${n}:b}, \${${n}:k}` : '';
      statement.template += `\n\tset${condition} \${${n}:b}${extension}`;
      operand.codes = ['r'];
    }
    for (const [segment, space] of Object.entries(SEGMENT_SPACES)) {
      if (operand.addressSpace !== space) continue;
      statement.respell(n, (reference) => `%${segment}:${reference}`);
      operand.codes = ['m'];
    }
  });
  throughX87(statement);
}
