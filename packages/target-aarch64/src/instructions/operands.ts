// How the operands that are no registers are written. Where one may be left out, its text has the comma before it.
import type { AssemblyParser, OperandShape, OperandSyntax } from '@gisel/core/target';
import { expandFloat, fitsLogical, floatImmediate, moveImmediate } from './immediates.js';

/** The lowest bit inverts one. */
// prettier-ignore
export enum Condition { EQ, NE, HS, LO, MI, PL, VS, VC, HI, LS, GE, LT, GT, LE }

// eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- see above
export const invert = (condition: Condition, when = true): Condition => condition ^ Number(when);

/** Add the amount to one. */
export enum Shift {
  LSL = 0x00,
  LSR = 0x40,
  ASR = 0x80,
  ROR = 0xc0,
}

/** Add a shift to one. */
// prettier-ignore
export enum Extend { UXTB = 0, UXTH = 8, UXTW = 16, UXTX = 24, SXTB = 32, SXTH = 40, SXTW = 48, SXTX = 56 }

export const CONDITIONS = 'eq ne hs,cs lo,cc mi pl vs vc hi ls ge lt gt le al nv'.split(' ').map((w) => w.split(','));
const SHIFTS = ['lsl', 'lsr', 'asr', 'ror'];
const EXTENDS = ['uxtb', 'uxth', 'uxtw', 'uxtx', 'sxtb', 'sxth', 'sxtw', 'sxtx'];

export const between = (min: number, max: number, step = 1): OperandShape => ({
  kind: 'imm',
  range: { min, max, step },
});

export const keywords = (words: NonNullable<OperandShape['keywords']>, max = words.length - 1): OperandShape => ({
  ...between(0, max),
  keywords: words,
});

/** `parse` gives nothing for text of another kind. */
export function withSyntax(
  print: (value: number) => string,
  parse: (parser: AssemblyParser) => number | undefined,
): OperandShape {
  const syntax: OperandSyntax = {
    print: (inst, i) => print(inst.imm(i)),
    parse(parser, inst, i) {
      const value = parse(parser);
      if (value !== undefined) inst.setValue(i, value);
      return value !== undefined;
    },
  };
  return { kind: 'imm', syntax };
}

function readNumber(parser: AssemblyParser): bigint | undefined {
  parser.accept('#');
  const value = parser.expression();
  return typeof value === 'bigint' ? BigInt.asIntN(64, value) : undefined;
}

/** NaN unless it is a number from 0 to `most`. */
function readAmount(parser: AssemblyParser, most: number): number {
  const amount = Number(readNumber(parser) ?? NaN);
  return amount >= 0 && amount <= most ? amount : NaN;
}

const readWord = (parser: AssemblyParser, words: readonly string[]): number => {
  const index = words.findIndex((word) => parser.accept(word));
  return index < 0 ? NaN : index;
};

const valid = (value: number): number | undefined => (Number.isNaN(value) ? undefined : value);

/** Of a register, by one of the first `kinds` of `Shift`. */
export const shift = (bits: number, kinds: number): OperandShape =>
  withSyntax(
    (value) => (value === 0 ? '' : `, ${SHIFTS[value >> 6]} #${value & 63}`),
    (parser) =>
      parser.accept(',') ? valid(64 * readWord(parser, SHIFTS.slice(0, kinds)) + readAmount(parser, bits - 1)) : 0,
  );

/** Of a halfword within its register. */
export const halfwordShift = (bits: number): OperandShape =>
  withSyntax(
    (value) => (value === 0 ? '' : `, lsl #${value}`),
    (parser) => {
      const amount = parser.accept(',') ? readWord(parser, ['lsl']) + readAmount(parser, bits - 16) : 0;
      return amount % 16 === 0 ? amount : undefined;
    },
  );

/** `plain` is the extension that changes nothing, which may be written as `lsl` or left out. */
function readExtend(parser: AssemblyParser, allowed: readonly number[], plain: Extend | undefined): [number, number?] {
  if (!parser.accept(',')) return [plain ?? NaN];
  const kind = parser.accept('lsl') ? (plain ?? NaN) : 8 * readWord(parser, EXTENDS);
  const { at } = parser;
  const amount = readNumber(parser);
  if (amount === undefined) parser.at = at;
  return [allowed.includes(kind) ? kind : NaN, amount === undefined ? undefined : Number(amount)];
}

export const extend = (allowed: readonly Extend[], plain?: Extend): OperandShape =>
  withSyntax(
    (value) => `, ${EXTENDS[value >> 3]}${value & 7 ? ` #${value & 7}` : ''}`,
    (parser) => {
      const [kind, amount = 0] = readExtend(parser, allowed, plain);
      return amount >= 0 && amount <= 4 ? valid(kind + amount) : undefined;
    },
  );

/** Of the index in an address: an `Extend`, plus 1 if it is multiplied by the size of the access. */
export const indexExtend = (scale: number, allowed: readonly Extend[], plain?: Extend): OperandShape =>
  withSyntax(
    (value) => {
      const word = (value & ~1) === plain?.valueOf() ? 'lsl' : EXTENDS[value >> 3];
      return value & 1 ? `, ${word} #${scale}` : word === 'lsl' ? '' : `, ${word}`;
    },
    (parser) => {
      const [kind, amount] = readExtend(parser, allowed, plain);
      return amount === scale ? valid(kind + 1) : amount ? undefined : valid(kind);
    },
  );

/** A number in the operand's range, or an address if it has a fixup. */
const numberOrAddress = (before: string): OperandSyntax => ({
  print(inst, i, printer) {
    if (before !== '' && inst.isImm(i) && inst.imm(i) === 0) return '';
    return `${before}${inst.isImm(i) ? '#' : ''}${printer.operand(inst, i)}`;
  },
  parse(parser, inst, i) {
    if (before !== '' && !parser.accept(',')) return true;
    parser.accept('#');
    const value = parser.expression();
    const { range: { min = 0, max = 0, step = 1 } = {}, fixup } = inst.row.operands[i];
    if (typeof value !== 'bigint') inst.setValue(i, value ?? 0);
    else inst.setValue(i, Number(BigInt.asIntN(64, value)));
    if (!inst.isImm(i)) return fixup !== undefined;
    return value !== undefined && inst.imm(i) >= min && inst.imm(i) <= max && inst.imm(i) % step === 0;
  },
});

const [IMMEDIATE, OFFSET] = [numberOrAddress(''), numberOrAddress(', ')];

export const withAddress = (shape: OperandShape, name: string): OperandShape => ({
  ...shape,
  fixup: { name },
  syntax: IMMEDIATE,
});

/** After the base of an address. */
export const offset = (shape: OperandShape, name?: string): OperandShape => ({
  ...shape,
  fixup: name === undefined ? undefined : { name },
  syntax: OFFSET,
});

/** Twelve bits that are shifted by as many. It holds the whole value. */
export const highImmediate: OperandShape = {
  ...withAddress(between(0, 0xfff000, 0x1000), 'addHigh'),
  syntax: {
    // Without the `#`, LLVM's assembler takes no shift after a symbol.
    print: (inst, i, printer) => `#${inst.isImm(i) ? inst.imm(i) >> 12 : printer.operand(inst, i)}, lsl #12`,
    parse(parser, inst, i) {
      if (!IMMEDIATE.parse(parser, inst, i) && !inst.isImm(i)) return false;
      const isShifted = parser.accept(',') && parser.accept('lsl') && readNumber(parser) === 12n;
      if (!inst.isImm(i)) return isShifted;
      inst.setValue(i, inst.imm(i) * (isShifted ? 0x1000 : 1));
      return inst.imm(i) > 0 && inst.imm(i) <= 0xfff000 && inst.imm(i) % 0x1000 === 0;
    },
  },
};

/** A constant of `bits` that `fits` accepts. Small ones read best in decimal. */
function constant(bits: number, smallest: number, fits: (value: bigint) => boolean): OperandShape {
  const syntax: OperandSyntax = {
    print(inst, i) {
      const value = inst.bigImm(i);
      return value >= smallest && value < -smallest ? `#${value}` : `#0x${BigInt.asUintN(bits, value).toString(16)}`;
    },
    parse(parser, inst, i) {
      const value = readNumber(parser);
      if (value === undefined || BigInt.asIntN(bits + 1, value) !== value || !fits(value)) return false;
      inst.setValue(i, BigInt.asIntN(bits, value));
      return true;
    },
  };
  return { kind: 'imm', syntax };
}

export const mask = (bits: number): OperandShape => constant(bits, 0, (value) => fitsLogical(value, bits));

export const movable = (bits: number): OperandShape =>
  constant(bits, -0x10000, (value) => moveImmediate(value, bits) !== undefined);

const FLOAT = /#?\s*(-?\d+\.?\d*(e[-+]?\d+)?)/iy;

export const floatConstant: OperandShape = withSyntax(
  (bits) =>
    `#${expandFloat(bits)
      .toFixed(7)
      .replace(/(?<=\.\d+)0+$/, '')}`,
  (parser) => floatImmediate(Number(parser.match(FLOAT)?.[1])),
);

/** The distance to an instruction. */
export const label = (name: string, step = 4): OperandShape => ({
  kind: 'imm',
  fixup: { name, pcRelative: true, step },
});
