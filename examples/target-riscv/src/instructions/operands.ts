// The operands that instructions name in their syntax, and the patterns that the tables share.
import type { Opcode } from '@gisel/core';
import {
  type Define,
  InstructionSet,
  type OperandShape,
  P,
  type RowPattern,
  defineBySyntax,
  frameOrBaseAndOffset,
  immediate,
  orZero,
  result,
  source,
} from '@gisel/core/target';
import { COMPRESSED } from '../code/compressed.js';
import { ENCODINGS } from '../code/encodings.js';
import { ZERO, gpr } from '../registers.js';

export const instructions = new InstructionSet();

export const OPERANDS = {
  rd: result(gpr),
  value: source(gpr),
  rs1: source(gpr),
  rs2: source(gpr),
  imm: { ...immediate(-2048, 2047), fixup: { name: 'low' } },
  /** A store scatters it over other bits. */
  offset: { ...immediate(-2048, 2047), fixup: { name: 'store' } },
  upper: { ...immediate(0, 0xfffff), fixup: { name: 'upper' } },
  shamt: immediate(0, 63),
  shamtw: immediate(0, 31),
  constant: immediate(),
  /** Its low 12 bits are added with their sign, so the rest round to nearest. */
  symbol: { ...immediate(), fixup: { name: 'call', pcRelative: true, adjust: (d: number) => d + 2 * (d & 0x800) } },
  target: { ...immediate(), fixup: { name: 'branch', pcRelative: true } },
  label: { ...immediate(), fixup: { name: 'jump', pcRelative: true } },
};

/** An instruction finds its encoding by its syntax. */
export function defineWith(shapes: Readonly<Record<string, OperandShape>>, set = instructions): Define {
  const define = defineBySyntax(set, shapes);
  return (syntax, pattern, columns) => {
    const encoding = ENCODINGS[syntax];
    return define(syntax, pattern, {
      encoding,
      shortForms: encoding ? COMPRESSED[syntax.split(' ')[0]] : undefined,
      ...columns,
    });
  };
}

export const define = defineWith(OPERANDS);

export function loads(bits: number, ...opcodes: Opcode[]): RowPattern {
  return (o) => opcodes.map((opcode) => P.op(opcode, [frameOrBaseAndOffset(o.rs1, o.imm)], { memory: { bits } }));
}

export function stores(bits: number): RowPattern {
  return (o) => {
    const value = o.value.bank === gpr.bank ? orZero(o.value, ZERO) : o.value;
    return P.store(value, frameOrBaseAndOffset(o.rs1, o.offset), { memory: { bits } });
  };
}
