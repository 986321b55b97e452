// The text of a constant source. Reading gives the bits that the compiler would have for it.
import { FloatConstant, FloatFormats } from '@gisel/core';
import type { Expr, McInst } from '@gisel/core/target';
import type { Gpu } from '../gpu.js';
import { isInlineConstant, isWide } from '../inline-constants.js';
import type { ValueType } from '../instructions/row.js';
import { SourceCode, constantCode, literalWord } from './constants.js';
import { hex } from './notations.js';
import type { Reader } from './reader.js';

const INLINE_FLOATS = ['0.5', '-0.5', '1.0', '-1.0', '2.0', '-2.0', '4.0', '-4.0', '0.15915494'];

export function constantText(inst: McInst, i: number, type: ValueType, gpu: Gpu): string {
  const code = constantCode(inst, i, type, gpu);
  if (code <= SourceCode.BelowZero) return String(code - SourceCode.Zero);
  if (code < SourceCode.FirstFloat) return String(SourceCode.BelowZero - code);
  if (code !== SourceCode.Literal) {
    const text = INLINE_FLOATS[code - SourceCode.FirstFloat];
    return text.length > 4 && type.endsWith('64') ? '0.15915494309189532' : text;
  }
  const word = literalWord(inst, i, type);
  // An assembler would take these for inline constants.
  const looksInline = word <= 64 || (type === 'i16' && word >= 0xfff0);
  return looksInline ? `lit(${hex(word)})` : hex(word);
}

const FLOAT = /[-+]?(?:(?:\d+\.\d*|\.\d+)(?:e[-+]?\d+)?|\d+e[-+]?\d+)(?![\w.$])/iy;

function floatBits(r: Reader, text: string, type: ValueType): bigint {
  const number = Number(text);
  if (isWide(type, r.gpu)) return FloatConstant.of(FloatFormats.double, number).bits;
  const { bits, value } = FloatConstant.of(type.endsWith('f16') ? FloatFormats.half : FloatFormats.float, number);
  const isLost = !Number.isFinite(value) || (value === 0 && number !== 0);
  return isLost ? r.fail(`${text} is out of the range of this operand`) : bits;
}

function floatValue(r: Reader, text: string, type: ValueType): bigint {
  const bits = floatBits(r, text, type);
  if (isInlineConstant(bits, type, r.gpu)) return bits;
  if (type === 'f64')
    return BigInt.asUintN(32, bits) === 0n ? bits : r.fail(`${text} needs more than a literal's 32 bits`);
  return type === 'i16' || isWide(type, r.gpu) ? r.fail('expected an integer') : bits;
}

/** An integer that is a literal gives the high half of a double. */
function integerValue(r: Reader, given: bigint, type: ValueType, isLiteral: boolean): bigint {
  const value = BigInt.asIntN(64, given);
  if (!isLiteral && isWide(type, r.gpu) && isInlineConstant(value, type, r.gpu)) return value;
  const bits = type === 'i16' || type === 'f16' ? 16 : 32;
  if (value < -(2 ** (bits - 1)) || value >= 2 ** bits) r.fail(`this does not fit in ${bits} bits`);
  return type === 'f64' ? BigInt.asIntN(64, value << 32n) : value;
}

function readValue(r: Reader, type: ValueType, isPrimary: boolean, isLiteral: boolean): bigint | Expr {
  const { parser } = r;
  const float = parser.match(FLOAT)?.[0];
  if (float !== undefined) return floatValue(r, float, type);
  const value = (isPrimary ? parser.primary() : parser.expression()) ?? r.fail('expected a register or a constant');
  if (typeof value === 'bigint') return integerValue(r, value, type, isLiteral);
  // Assemblers differ on whether it is the address or the distance to it.
  if (!value.modifier && !value.base) r.fail('an address here needs a form, such as @abs32@lo or @rel32@lo');
  return value;
}

/** `isPrimary` leaves any operator that follows, as the bar that closes `|1|`. */
export function readConstant(r: Reader, type: ValueType, isPrimary = false): bigint | Expr {
  const literal = r.call('lit', () => readValue(r, type, false, true));
  if (typeof literal === 'bigint' && isInlineConstant(literal, type, r.gpu))
    r.fail('an inline constant cannot be made a literal');
  return literal ?? readValue(r, type, isPrimary, false);
}
