// The operands that instructions name in their syntax, and the patterns that the tables share.
import type { LLT, Opcode } from '@gisel/core';
import {
  type InstructionRow,
  InstructionSet,
  P,
  defineBySyntax,
  frameOrBaseAndOffset,
  immediate,
  orZero,
  result,
  source,
} from '@gisel/core/target';
import { ZERO, gpr } from '../registers.js';

export type Meaning = NonNullable<InstructionRow['pattern']>;

export const instructions = new InstructionSet();

export const OPERANDS = {
  rd: result(gpr),
  value: source(gpr),
  rs1: source(gpr),
  rs2: source(gpr),
  imm: immediate(-2048, 2047),
  shamt: immediate(0, 63),
  shamtw: immediate(0, 31),
  constant: immediate(),
  symbol: immediate(),
  target: immediate(),
};

export const define = defineBySyntax(instructions, OPERANDS);

/** An operation on all of the instruction's sources, in their order. */
export function computes(opcodes: Opcode | Opcode[], type?: LLT): Meaning {
  return (o) => [opcodes].flat().map((opcode) => P.op(opcode, Object.values(o), type && { type }));
}

export function loads(bits: number, ...opcodes: Opcode[]): Meaning {
  return (o) => opcodes.map((opcode) => P.op(opcode, [frameOrBaseAndOffset(o.rs1, o.imm)], { memory: { bits } }));
}

export function stores(bits: number): Meaning {
  return (o) => {
    const value = o.value.bank === gpr.bank ? orZero(o.value, ZERO) : o.value;
    return P.store(value, frameOrBaseAndOffset(o.rs1, o.imm), { memory: { bits } });
  };
}
