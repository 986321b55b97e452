// The operands that instructions name in their syntax, and the patterns that the tables share.
import type { Opcode } from '@gisel/core';
import {
  InstructionSet,
  P,
  type RowPattern,
  defineBySyntax,
  frameOrBaseAndOffset,
  immediate,
  orZero,
  result,
  source,
} from '@gisel/core/target';
import { ZERO, gpr } from '../registers.js';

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

export function loads(bits: number, ...opcodes: Opcode[]): RowPattern {
  return (o) => opcodes.map((opcode) => P.op(opcode, [frameOrBaseAndOffset(o.rs1, o.imm)], { memory: { bits } }));
}

export function stores(bits: number): RowPattern {
  return (o) => {
    const value = o.value.bank === gpr.bank ? orZero(o.value, ZERO) : o.value;
    return P.store(value, frameOrBaseAndOffset(o.rs1, o.imm), { memory: { bits } });
  };
}
