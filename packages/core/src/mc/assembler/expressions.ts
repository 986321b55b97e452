// Expressions, with the operators of GNU's assembler. A value is a number, or one address less at most one other.
import { Expr, type McSymbol } from '../../contracts/mc-symbols.js';
import { INEXACT, exactSum } from '../fixups.js';
import { DEEPEST_EXPRESSION, WIDEST_NUMBER } from './limits.js';
import type { Parser } from './parser.js';

export type Value = bigint | Expr;

/** A comparison that holds is all ones. */
const truth = (holds: boolean): bigint => (holds ? -1n : 0n);
const shiftCount = (count: bigint): bigint => (count < 0n || count > 128n ? 128n : count);

const BINARY: Readonly<Record<string, readonly [precedence: number, (a: bigint, b: bigint) => bigint]>> = {
  '||': [1, (a, b) => BigInt(a !== 0n || b !== 0n)],
  '&&': [2, (a, b) => BigInt(a !== 0n && b !== 0n)],
  '==': [3, (a, b) => truth(a === b)],
  '!=': [3, (a, b) => truth(a !== b)],
  '<>': [3, (a, b) => truth(a !== b)],
  '<': [3, (a, b) => truth(a < b)],
  '<=': [3, (a, b) => truth(a <= b)],
  '>': [3, (a, b) => truth(a > b)],
  '>=': [3, (a, b) => truth(a >= b)],
  '+': [4, (a, b) => a + b],
  '-': [4, (a, b) => a - b],
  '|': [5, (a, b) => a | b],
  '&': [5, (a, b) => a & b],
  '^': [5, (a, b) => a ^ b],
  '*': [6, (a, b) => a * b],
  '/': [6, (a, b) => a / b],
  '%': [6, (a, b) => a % b],
  '<<': [6, (a, b) => a << shiftCount(b)],
  '>>': [6, (a, b) => BigInt.asUintN(64, a) >> shiftCount(b)],
};

const UNARY: Readonly<Record<string, (a: bigint) => bigint>> = {
  '+': (a) => a,
  '-': (a) => -a,
  '~': (a) => ~a,
  '!': (a) => BigInt(a === 0n),
};

const OPERATOR = /\|\||&&|[=!<>]=|<[<>]|>>|[-+|&^*/%<>]/y;
const NUMBER = /(?:0x[\da-f]+|0b[01]+|\d+)(?![\w$])/iy;

/** Gives nothing, and takes nothing, unless an expression starts here. It reads each operand once. */
export function readExpression(parser: Parser, depth = 0): Value | undefined {
  let value = readOperand(parser, depth);
  if (value === undefined) return undefined;
  /** Those that wait for an operator that binds more tightly. */
  const pending: (readonly [left: Value, operator: string])[] = [];
  for (;;) {
    const { at } = parser;
    const operator = parser.match(OPERATOR)?.[0] ?? '';
    const right = operator === '' ? undefined : readOperand(parser, depth);
    const [end, precedence] = [parser.at, right === undefined ? 0 : BINARY[operator][0]];
    parser.at = at;
    for (let last = pending.at(-1); last && BINARY[last[1]][0] >= precedence; last = pending.at(-1)) {
      value = combine(parser, last[1], last[0], value);
      pending.pop();
    }
    if (right === undefined) return value;
    pending.push([value, operator]);
    [value, parser.at] = [right, end];
  }
}

export function readOperand(parser: Parser, depth = 0): Value | undefined {
  if (depth > DEEPEST_EXPRESSION) throw parser.error(`this expression is nested more than ${DEEPEST_EXPRESSION} deep`);
  const { at } = parser;
  const value = readPrefixed(parser, depth) ?? readAtom(parser);
  if (value === undefined) parser.at = at;
  return value;
}

function readPrefixed(parser: Parser, depth: number): Value | undefined {
  const { at } = parser;
  const sign = parser.match(/[-+~!]/y)?.[0];
  if (sign !== undefined) {
    const operand = readOperand(parser, depth + 1);
    if (typeof operand === 'bigint') return UNARY[sign](operand);
    if (operand && sign !== '+') throw parser.error(`'${sign}' cannot apply to an address`);
    if (operand) return operand;
  }
  for (const { prefix, suffix, modifier } of sign ? [] : parser.context.enclosingForms) {
    if (!parser.accept(prefix)) continue;
    const inner = readExpression(parser, depth + 1);
    if (inner !== undefined && parser.accept(suffix)) return modifier ? modified(parser, inner, modifier) : inner;
    break;
  }
  parser.at = at;
  return undefined;
}

function readAtom(parser: Parser): Value | undefined {
  const bound = parser.boundOperand(false);
  if (bound !== undefined) return typeof bound === 'number' ? undefined : bound;
  const number = parser.match(NUMBER)?.[0];
  if (number !== undefined) return numberOf(parser, number);
  const character = parser.match(/'(\\?[^\n])'?/y)?.[1];
  if (character !== undefined) return BigInt(unescaped(character).charCodeAt(0));
  const symbol = parser.symbol();
  if (!symbol) return undefined;
  const form = parser.context.suffixForms.find(({ suffix }) => parser.accept(suffix));
  return form ? new Expr(symbol, 0, form.modifier) : valueOf(symbol);
}

function numberOf(parser: Parser, digits: string): bigint {
  if (/^0\d*[89]/.test(digits)) throw parser.error(`'${digits}' is no octal number`);
  const value = BigInt(/^0\d/.test(digits) ? `0o${digits}` : digits);
  if (value === BigInt.asUintN(WIDEST_NUMBER, value)) return value;
  throw parser.error(`this number has more than the limit of ${WIDEST_NUMBER} bits`);
}

/** A name for a value stands for the one that it has now, unless another file may define it instead. */
function valueOf(symbol: McSymbol): Value {
  const { value } = symbol;
  return typeof value === 'bigint' || (value && symbol.isLocal) ? value : new Expr(symbol);
}

function modified(parser: Parser, value: Value, modifier: string): Value {
  if (typeof value !== 'bigint' && value.modifier === undefined) return value.withModifier(modifier);
  const modify = parser.subtarget.machine.target.machineCode?.modifiers?.[modifier]?.value;
  if (typeof value !== 'bigint' || !modify) throw parser.error('this form of address needs a symbol');
  return BigInt(modify(Number(value)));
}

function combine(parser: Parser, operator: string, left: Value, right: Value): Value {
  if (typeof left === 'bigint' && typeof right === 'bigint') {
    if (right === 0n && '/%'.includes(operator)) throw parser.error('this divides by zero');
    return BigInt.asIntN(WIDEST_NUMBER + 1, BINARY[operator][1](left, right));
  }
  if (operator === '+' && typeof left === 'bigint') return combine(parser, operator, right, left);
  if (typeof left !== 'bigint' && (operator === '+' || operator === '-')) {
    const { symbol, addend, modifier, base } = left;
    if (typeof right === 'bigint') {
      const sum = exactSum(addend, UNARY[operator](right));
      if (sum === undefined) throw parser.error(INEXACT);
      return new Expr(symbol, sum, modifier, base);
    }
    if (operator === '-' && !base && !right.base && !right.modifier) return difference(left, right);
  }
  throw parser.error(`'${operator}' cannot apply to an address here`);
}

/** It is known at once if nothing of unsettled size lies between the two. */
function difference({ symbol, addend, modifier }: Expr, { symbol: base, addend: less }: Expr): Value {
  const movesAlong = symbol.section && symbol.section === base.section && symbol.atom === base.atom;
  const isKnown = !modifier && movesAlong && symbol.fragmentsBefore === base.fragmentsBefore;
  return isKnown
    ? BigInt(symbol.offset - base.offset + addend - less)
    : new Expr(symbol, addend - less, modifier, base);
}

const ESCAPES: Readonly<Record<string, string | undefined>> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** The bytes that the inside of a string literal stands for. */
export function unescaped(text: string): string {
  return text.replace(
    /\\(?:([0-7]{1,3})|x([\da-f]+)|([^]))/gi,
    (_, octal?: string, hex?: string, other: string = '') => {
      if (octal === undefined && hex === undefined) return ESCAPES[other] ?? other;
      return String.fromCharCode((octal ? parseInt(octal, 8) : parseInt(hex?.slice(-2) ?? '', 16)) & 0xff);
    },
  );
}
