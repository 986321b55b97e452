/** Reads a long array of integers straight from the text, with no token or object for each. */
import type { IRType } from '../model/types.js';
import type { Constant } from '../model/values.js';
import type { ReaderContext } from './context.js';

const MOST_DIGITS = 10;
const [MINUS, ZERO, NINE] = [45, 48, 57];

/**
 * At the `[`. It knows only integers of up to 32 bits, spaced as LLVM prints them. At anything else it gives undefined,
 * and has read nothing.
 */
export function readNumberTable({ lexer, constants }: ReaderContext, type: IRType): Constant | undefined {
  const { text } = lexer.source;
  const { kind, bits, name } = type.element;
  if (kind !== 'integer' || bits > 32 || type.length > text.length - lexer.start) return undefined;
  const numbers = new Uint32Array(type.length);
  const [first, later] = [`[${name} `, `, ${name} `];
  let at = lexer.start;
  const readEntry = (_: number, index: number): boolean => {
    const lead = index === 0 ? first : later;
    for (let i = 0; i < lead.length; i++) if (text.charCodeAt(at++) !== lead.charCodeAt(i)) return false;
    const isNegative = text.charCodeAt(at) === MINUS;
    const start = isNegative ? ++at : at;
    let value = 0;
    for (let code; (code = text.charCodeAt(at)) >= ZERO && code <= NINE; at++) value = value * 10 + code - ZERO;
    numbers[index] = ((isNegative ? -value : value) << (32 - bits)) >>> (32 - bits);
    return at > start && at - start <= MOST_DIGITS;
  };
  if (!numbers.every(readEntry) || text[at] !== ']') return undefined;
  lexer.skipTo(at + 1);
  return numbers.some(Boolean) ? constants.create('numbers', type, numbers) : constants.filled('zero', type);
}
