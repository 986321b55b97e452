// The text of a vector instruction's source, with its negation, absolute value or sign extension.
import type { McInst, OperandPrinter } from '@gisel/core/target';
import { type ValueType, isFloat } from '../instructions/row.js';
import { Modifier } from '../instructions/vector-formats.js';
import { operandsOf } from '../operand-legality.js';
import { literalWord } from './constants.js';
import { hex } from './notations.js';
import type { Reader } from './reader.js';
import { atRegister } from './register-syntax.js';
import type { Piece, Source, Syntax } from './syntax.js';

const SIGNS = Modifier.Neg | Modifier.Abs;
const SIGN_BITS: Partial<Record<ValueType, bigint>> = { f16: 15n, f32: 31n, f64: 63n };

/** A minus before a number makes it another number, and is no modifier. */
function acceptNegation({ parser }: Reader): boolean {
  const { at } = parser;
  if (parser.accept('-') && (atRegister(parser) || parser.match(/(?=\||abs\s*\()/y))) return true;
  parser.at = at;
  return false;
}

/** Reads the source, and gives the modifiers around it. */
function readModified(r: Reader, value: Source): number {
  const plain = (bits: number, isPrimary = false): number => {
    value.parse(r, isPrimary);
    return bits;
  };
  const magnitude = (): number => {
    if (!r.parser.accept('|')) return r.call('abs', () => plain(Modifier.Abs)) ?? plain(0);
    plain(0, true);
    r.expect('|');
    return Modifier.Abs;
  };
  const negated = (): number => Modifier.Neg | magnitude();
  return (
    r.call('sext', () => plain(Modifier.SignExtend)) ??
    r.call('neg', negated) ??
    (acceptNegation(r) ? negated() : magnitude())
  );
}

/** A form without modifiers can still take them on a constant, whose sign is then worked out here. */
function foldSigns(r: Reader, source: number, type: ValueType, bits: number): boolean {
  const place = SIGN_BITS[type];
  if (place === undefined || bits & ~SIGNS || !r.inst.isImm(source)) return false;
  const given = BigInt.asUintN(Number(place) + (bits & Modifier.Abs ? 0 : 1), r.inst.bigImm(source));
  const value = bits & Modifier.Neg ? given ^ (1n << place) : given;
  if (type === 'f64' && BigInt.asUintN(32, value) !== 0n) return false;
  r.setValue(source, BigInt.asIntN(64, value));
  return true;
}

export function signed(s: Syntax, name: string): Piece {
  const value = s.value(name);
  const [source, modifiers] = [name, name.replace('src', 'mods')].map((each) => s.opcode.operandIndex(each));
  const type = operandsOf(s.opcode)[source].value ?? 'i32';

  function parse(r: Reader): boolean {
    const bits = readModified(r, value);
    const allowed = isFloat(type) || s.form.row.modifiers ? SIGNS : Modifier.SignExtend;
    if (modifiers >= 0 && !(bits & ~allowed)) r.addBits(modifiers, bits);
    else if (bits !== 0 && !foldSigns(r, source, type, bits)) r.fail('this source cannot have that modifier');
    return true;
  }

  function print(inst: McInst, printer: OperandPrinter): string {
    const bits = inst.imm(modifiers);
    let text = value.print(inst, printer);
    if (type === 'f64' && bits & SIGNS && inst.isImm(source) && text.includes('0x')) {
      // Inside a modifier a double can only be a decimal number, and a NaN has none: its sign is worked out here.
      const word = literalWord(inst, source, 'f64');
      const number = new Float64Array(BigUint64Array.of(BigInt(word) << 32n).buffer)[0];
      const sign = (bits & Modifier.Abs ? 0 : word >>> 31) ^ (bits & Modifier.Neg);
      if (Number.isNaN(number)) return hex(((word & 0x7fffffff) | (sign << 31)) >>> 0);
      text = (word >>> 31 ? '-' : '') + (Number.isFinite(number) ? Math.abs(number).toExponential() : '1e999');
    }
    if (bits & Modifier.SignExtend) return `sext(${text})`;
    if (bits & Modifier.Abs) text = `|${text}|`;
    if (!(bits & Modifier.Neg)) return text;
    return inst.isReg(source) || bits & Modifier.Abs ? `-${text}` : `neg(${text})`;
  }

  return { wanted: value.wanted, print: modifiers < 0 ? value.print : print, parse };
}
