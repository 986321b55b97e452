// What may stand in an operand besides a register of its class, and how many scalar values one instruction may read.
import { type Instr, NO_REG, type Opcode, type Reg, isVirtual } from '@gisel/core';
import { Gen, type Gpu } from './gpu.js';
import { byOpcode, formOf, isAvailable, opcodeNamed } from './instructions/index.js';
import type { Encoding, GpuOperand, ValueType } from './instructions/row.js';
import { instructions } from './instructions/set.js';
import { bankOfPhysical } from './register-classes.js';
import { Bank, R } from './registers.js';

/** For each size, the bits of 0.5, 1, 2 and 4, which are inline with either sign, and of 1/(2 pi), which has one. */
const INLINE_HALVES = [0x3800, 0x3c00, 0x4000, 0x4400, 0x3118];
const INLINE_FLOATS = [0x3f000000, 0x3f800000, 0x40000000, 0x40800000, 0x3e22f983];
const INLINE_DOUBLES = [0x3fen << 52n, 0x3ffn << 52n, 0x400n << 52n, 0x401n << 52n, 0x3fc45f306dc9c882n];

const isInlineInteger = (value: number | bigint): boolean => value >= -16 && value <= 64;

/** `place` is that of its magnitude in one of those lists. */
const isInlineFloat = (place: number, isNegative: boolean, gpu: Gpu): boolean =>
  place === 4 ? !isNegative && gpu.hasInv2Pi : place >= 0;

const isInlineHalf = (bits: number, gpu: Gpu): boolean =>
  bits >>> 16 === 0 && isInlineFloat(INLINE_HALVES.indexOf(bits & 0x7fff), bits > 0x7fff, gpu);

const isInlineWord = (word: number, gpu: Gpu): boolean =>
  isInlineInteger(word) || isInlineFloat(INLINE_FLOATS.indexOf(word & 0x7fffffff), word < 0, gpu);

const isInlinePair = (pair: bigint, gpu: Gpu): boolean =>
  isInlineInteger(pair) || isInlineFloat(INLINE_DOUBLES.indexOf(BigInt.asUintN(63, pair)), pair < 0n, gpu);

/** Whether the encoding of a source has a code for this constant, which then takes no room and no bus. */
export function isInlineConstant(value: bigint, type: ValueType, gpu: Gpu): boolean {
  if (type === 'i64' || type === 'f64' || (type === 'mask' && gpu.waveSize === 64))
    return isInlinePair(BigInt.asIntN(64, value), gpu);
  const near = Number(value);
  const word = Number.isSafeInteger(near) ? near | 0 : Number(BigInt.asIntN(32, value));
  switch (type) {
    case 'f16':
      if (!gpu.has16BitInsts || near < -0x8000 || near > 0xffff) return false;
      return isInlineInteger((word << 16) >> 16) || isInlineHalf(word & 0xffff, gpu);
    case 'v2f16':
      return isInlineInteger(word) || isInlineHalf(word, gpu);
    case 'v2f32':
      return isInlineInteger(near) || (near === word >>> 0 && !isInlineInteger(word) && isInlineWord(word, gpu));
    default:
      return isInlineWord(word, gpu);
  }
}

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

/** How many different SGPRs and literals a vector instruction may read. 64-bit shifts never got the wider bus. */
export function constantBusLimit(opcode: Opcode, gpu: Gpu): number {
  return gpu.gen >= Gen.GFX10 && formOf(opcode)?.row.types === 'i64 i32 i64' ? 1 : gpu.constantBusLimit;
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
