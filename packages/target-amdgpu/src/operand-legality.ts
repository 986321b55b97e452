// What may stand in an operand besides a register of its class, and how many scalar values one instruction may read.
import { type Instr, NO_REG, type Opcode, type Reg, isVirtual } from '@gisel/core';
import { Gen, type Gpu } from './gpu.js';
import { isInlineConstant } from './inline-constants.js';
import { byOpcode, formOf, isAvailable, opcodeNamed } from './instructions/index.js';
import type { Encoding, GpuOperand } from './instructions/row.js';
import { instructions } from './instructions/set.js';
import { bankOfPhysical } from './register-classes.js';
import { Bank, R } from './registers.js';

export const operandsOf = (opcode: Opcode): readonly GpuOperand[] =>
  instructions.row(opcode)?.operands ?? opcode.operands;

const VECTOR_ALU: readonly (Encoding | undefined)[] = ['vop1', 'vop2', 'vopc', 'vop3', 'vop3p', 'sdwa', 'dpp'];

export const isVectorAlu = (opcode: Opcode): boolean => VECTOR_ALU.includes(formOf(opcode)?.encoding);

/** Whether operand `i` may be a 32-bit constant that follows the instruction. */
export function allowsLiteral(opcode: Opcode, i: number, gpu: Gpu): boolean {
  const encoding = formOf(opcode)?.encoding;
  const isLong = encoding === 'vop3' || encoding === 'vop3p';
  return operandsOf(opcode).at(i)?.constants === 'literal' && (!isLong || gpu.hasVop3Literal);
}

/** Of the vector unit, from GFX8 on. */
export const is64BitShift = (opcode: Opcode): boolean => formOf(opcode)?.row.types === 'i64 i32 i64';

/** How many different SGPRs and literals a vector instruction may read. 64-bit shifts never got the wider bus. */
export function constantBusLimit(opcode: Opcode, gpu: Gpu): number {
  return gpu.gen >= Gen.GFX10 && is64BitShift(opcode) ? 1 : gpu.constantBusLimit;
}

function isScalar({ fn }: Instr, reg: Reg): boolean {
  if (reg === NO_REG || reg === R.sgpr_null || reg === R.sgpr_null64) return false;
  const bank = isVirtual(reg) ? (fn.regs.bank(reg) ?? fn.regs.regClass(reg)?.bank) : bankOfPhysical(reg);
  return bank === Bank.sgpr || bank === Bank.vcc;
}

/** Whether source `i` is a constant or a symbol that has no inline code. */
export function isLiteral(mi: Instr, i: number, gpu: Gpu): boolean {
  const { kind, value = 'i32', name } = operandsOf(mi.opcode)[i];
  if (kind === 'imm') return name === 'literal';
  return !mi.isReg(i) && !(mi.isImm(i) && isInlineConstant(mi.bigImm(i), value, gpu));
}

/** How many different literals an instruction has, and how many different SGPRs it reads, besides operand `except`. */
export function scalarReads(mi: Instr, gpu: Gpu, except = -1): { literals: number; registers: number } {
  const { opcode } = mi;
  const counted: number[] = [];
  let literals = 0;
  for (let i = opcode.numDefs; i < opcode.operands.length; i++) {
    if (i === except) continue;
    const literal = isLiteral(mi, i, gpu);
    if (!(literal || isScalar(mi, mi.reg(i))) || counted.some((j) => mi.sameOperand(i, mi, j))) continue;
    counted.push(i);
    if (literal) literals++;
  }
  const implicit = opcode.reads.find((reg) => reg === R.vcc || reg === R.m0);
  const readsUnnamed = implicit !== undefined && !counted.some((i) => mi.reg(i) === implicit || mi.reg(i) === gpu.vcc);
  return { literals, registers: counted.length - literals + Number(readsUnnamed) };
}

/** The opcode that does the same with its first two sources exchanged, if this processor has one. */
export const commuted = byOpcode((opcode, gpu) => {
  const form = formOf(opcode);
  if (!form?.row.swapped) return undefined;
  const other = form.row.swapped === true ? opcode : opcodeNamed(form.row.swapped + form.suffix);
  return isAvailable(other, gpu) ? other : undefined;
});

/** `NO_REG` if it has no such operand. */
export function regNamed(mi: Instr, name: string): Reg {
  const i = mi.opcode.operandIndex(name);
  return i < 0 ? NO_REG : mi.reg(i);
}
