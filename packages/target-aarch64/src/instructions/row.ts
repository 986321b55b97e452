// How the tables write an instruction: its name in MIR, its syntax and its bits, much as Arm's manual does.
//
// In the syntax, a register is a letter for its kind and one for its field: `{Xd}` fills `Rd`, and `{WnSP}` fills `Rn`
// and reads 31 as the stack pointer; a `G` is an X register other than 31. `V` is a vector of 128 bits, `U` one of 64,
// and `L` one of v0 to v15. Fields `d` to `g` are results, and `+` marks a register that is both read and written.
// Other operands are in `operands`.
import type { Opcode } from '@gisel/core';
import {
  type Encoding,
  type Field,
  type InstructionRow,
  type MachineOperandSpec,
  type McInst,
  type OperandShape,
  type OperandSyntax,
  type RegClass,
  fields,
} from '@gisel/core/target';
import {
  fpr128,
  fpr128Low,
  fpr16,
  fpr32,
  fpr64,
  fpr8,
  gpr32,
  gpr32sp,
  gpr32z,
  gpr64,
  gpr64sp,
  gpr64z,
  numberOf,
  resize,
} from '../registers.js';
import { CONDITIONS, between, keywords } from './operands.js';

export type AccessForm = 'ui' | 'ur' | 'pre' | 'post' | 'roX' | 'roW';

/** A load or store, of one register or two. Its name is its stem and then its form. */
export interface Access {
  readonly stem: string;
  readonly form: AccessForm;
  /** Of each register. */
  readonly bytes: number;
  readonly isPair: boolean;
}

export interface Row extends InstructionRow {
  readonly access?: Access;
}

export interface Columns extends Omit<Row, 'operands' | 'syntax' | 'encoding'> {
  readonly operands?: Readonly<Record<string, Partial<OperandShape> | undefined>>;
  /** The mnemonic that is printed. The assembler reads both. */
  readonly preferred?: string;
  /** Fields that are worked out from the operands. */
  readonly computed?: Readonly<Record<string, ((inst: McInst) => number) | undefined>>;
}

/** Text is fields, high bits first, in which `Rd` is short for `Rd:5`. A syntax of several lines needs no encoding. */
export type Bits = string | Exclude<Encoding, string> | undefined;
export type Line = readonly [syntax: string, bits: Bits, columns?: Columns];
export type Define = (name: string, ...line: Line) => void;
export type Table = (define: Define) => void;

export const binary = (value: number, width: number): string => value.toString(2).padStart(width, '0');

/** Runs `table` for W and for X registers, whose letter takes the place of `?` in names and of `R` in the syntax. */
export function forBothSizes(define: Define, table: (define: Define, sf: number, bits: number) => void): void {
  ['W', 'X'].forEach((letter, sf) => {
    const sized: Define = (name, syntax, ...rest) =>
      define(name.replace('?', letter), syntax.replace(/(?<=\{\+?)R/g, letter), ...rest);
    table(sized, sf, 32 << sf);
  });
}

// prettier-ignore
const CLASSES: Readonly<Record<string, RegClass>> = {
  W: gpr32z, X: gpr64z, G: gpr64, WSP: gpr32sp, XSP: gpr64sp,
  B: fpr8, H: fpr16, S: fpr32, D: fpr64, Q: fpr128, V: fpr128, U: fpr64, L: fpr128Low,
};

const COMMON: NonNullable<Columns['operands']> = {
  cc: keywords(CONDITIONS),
  nzcv: between(0, 15),
  imm16: between(0, 0xffff),
};

const asVector: OperandSyntax = {
  print: (inst, i) => `v${numberOf(inst.reg(i))}`,
  parse(parser, inst, i) {
    const number = Number(parser.match(/v(\d+)\b/iy)?.[1]);
    const reg = inst.row.operands[i].regClass?.members.find((each) => numberOf(each) === number);
    if (reg !== undefined) inst.setReg(i, reg);
    return reg !== undefined;
  },
};

const OPERAND = /\{(\+?)(?:([WXGBHSDQVUL])([a-z])(SP)?|(\w+))\}/g;

/** Results come first, then the source that is tied to the first of them, then the others in the order of the syntax. */
function operandsOf(syntax: string, shapes: Columns['operands']): MachineOperandSpec[] {
  const [results, sources]: MachineOperandSpec[][] = [[], []];
  for (const match of syntax.matchAll(OPERAND)) {
    const [, tied, kind, field, stack = '', other] = match as (string | undefined)[];
    const name = other ?? `R${field ?? ''}`;
    if ([...results, ...sources].some((each) => each.name === name)) continue;
    const own = shapes?.[name] ?? COMMON[name];
    const regClass = kind === undefined ? undefined : CLASSES[kind + stack];
    const register = { name, regClass, syntax: kind && 'VUL'.includes(kind) ? asVector : undefined };
    if (!regClass && !own) throw new Error(`'${syntax}' names an unknown operand, '${name}'`);
    if (tied || /[d-g]/.test(field ?? '')) results.push({ ...register, kind: 'def', ...own });
    else sources.push({ ...register, kind: 'use', ...own });
    if (tied) sources.push({ name: `${name}_in`, kind: 'use', regClass, tiedTo: name });
  }
  return [...results, ...sources];
}

export function rowOf([syntax, bits, { operands, computed, preferred, ...columns } = {}]: Line): Row {
  const field = ([width, value, lowBit]: Field): Field => [
    width,
    (typeof value === 'string' && computed?.[value]) || value,
    lowBit,
  ];
  const text = syntax.replace(
    OPERAND,
    (_, ...[, , letter, , other]: (string | undefined)[]) => `{${other ?? `R${letter ?? ''}`}}`,
  );
  return {
    aliases: preferred ? [{ when: {}, syntax: text.replace(/\S+/, preferred) }] : undefined,
    ...columns,
    operands: operandsOf(syntax, operands),
    syntax: text,
    encoding: typeof bits === 'string' ? fields(bits.replace(/\bR[a-z]\b(?![:[])/g, '$&:5')).map(field) : bits,
  };
}

const asLowHalf: OperandSyntax = {
  print: (inst, i, printer) => printer.register(resize(inst.reg(i), 32)),
  parse(parser, inst, i) {
    const reg = parser.register(gpr32);
    if (reg !== undefined) inst.setReg(i, resize(reg, 64));
    return reg !== undefined;
  },
};

/** Whatever writes a W register clears the top of its X register. */
export const clearsTop = ({ operands, numDefs, hasConstraints }: Opcode): boolean =>
  numDefs === 1 && !hasConstraints && [gpr32z, gpr32sp].some((each) => each === operands[0].regClass);

/** The same instruction, which says that it does. */
export const definingWhole = ({ operands: [result, ...sources], ...columns }: Row): Row => ({
  ...columns,
  operands: [{ ...result, regClass: gpr64, syntax: asLowHalf }, ...sources],
});
