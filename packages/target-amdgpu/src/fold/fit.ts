// Whether a value may stand in an operand: by its class or its size, and by what else the instruction reads.
import type { Instr, Opcode } from '@gisel/core';
import type { RegClass } from '@gisel/core/target';
import { Gen } from '../gpu.js';
import { isInlineConstant } from '../inline-constants.js';
import { formOf } from '../instructions/index.js';
import { isMfma } from '../instructions/matrix.js';
import { type GpuOperand, type ValueType, bitsOf } from '../instructions/row.js';
import { Modifier } from '../instructions/vector-formats.js';
import {
  allowsLiteral,
  constantBusLimit,
  isLiteral,
  isVectorAlu,
  operandsOf,
  scalarReads,
} from '../operand-legality.js';
import { Bank, registers } from '../registers.js';
import type { Folder } from './folder.js';
import { type Constant, type RegisterValue, type Value, holds, isRegister, modifiersOf } from './values.js';

/** A pseudo that works on lanes becomes vector instructions with the same sources. */
const hasConstantBus = (opcode: Opcode): boolean =>
  isVectorAlu(opcode) || (formOf(opcode)?.encoding === 'pseudo' && opcode.operands[0].name === 'vdst');

/** Whether there is room for an SGPR or a literal in place of operand `i`. One that is there already takes none. */
function hasRoom({ gpu }: Folder, mi: Instr, i: number, value: Value): boolean {
  const { opcode } = mi;
  const asLiteral = !isRegister(value);
  if (!asLiteral && !hasConstantBus(opcode)) return true;
  for (let j = opcode.numDefs; j < opcode.operands.length; j++) {
    if (j !== i && holds(mi, j, value) && isLiteral(mi, j, gpu) === asLiteral) return true;
  }
  const { literals, registers: scalars } = scalarReads(mi, gpu, i);
  if (asLiteral && literals > 0) return false;
  return !hasConstantBus(opcode) || literals + scalars < constantBusLimit(opcode, gpu);
}

/**
 * A literal has 32 bits. They are the top of a double; an integer's are extended with zeros by some instructions and
 * with the sign by others.
 */
function fitsLiteral(value: Constant, type: ValueType): boolean {
  if (bitsOf(type) === 32) return true;
  if (typeof value !== 'bigint') return false;
  return type === 'f64' ? BigInt.asUintN(32, value) === 0n : value >= 0n && value < 2n ** 31n;
}

/** A 16-bit source may be told to read the high half, or a mixed one a whole float. A constant has other bits there. */
function readsBeyondItsType(mi: Instr, i: number, type: ValueType): boolean {
  if (type !== 'f16' && type !== 'i16') return false;
  const modifiers = modifiersOf(mi, i);
  const isMixed = formOf(mi.opcode)?.encoding === 'vop3p';
  return (modifiers & Modifier.OpSel) !== 0 || (isMixed && (modifiers & Modifier.OpSelHigh) === 0);
}

/** The class that a register must be narrowed to for an operand, if there is one. A part cannot be narrowed. */
export function classIn(f: Folder, value: RegisterValue, spec: GpuOperand): RegClass | undefined {
  const wanted = spec.value === 'mask' ? f.gpu.laneMaskClass : spec.regClass;
  const own = f.classOf(value);
  const common = wanted && own && registers.commonSubClass(own, wanted);
  return value.subReg && common !== own ? undefined : common;
}

/** Whether operand `i` could be `value`, if `mi` had another opcode in which that operand were at `place`. */
export function fits(f: Folder, mi: Instr, i: number, value: Value, opcode = mi.opcode, place = i): boolean {
  const spec = operandsOf(opcode)[place];
  if (isRegister(value)) {
    if (f.gpu.alignsVectorTuples && value.subReg && value.subReg.bits > 32 && value.subReg.offset % 64 !== 0)
      return false;
    const regClass = classIn(f, value, spec);
    return regClass !== undefined && (regClass.bank !== Bank.sgpr || hasRoom(f, mi, i, value));
  }
  const { constants, value: type = 'i32' } = spec;
  if (!constants || type === 'mask' || type === 'i128') return false;
  if (value !== 0n && readsBeyondItsType(mi, i, type)) return false;
  // gfx908 gets a constant addend of a matrix product wrong.
  if (f.gpu.cdna === 1 && isMfma(opcode)) return false;
  if (value !== 0n && spec.name === 'soffset' && f.gpu.gen >= Gen.GFX12) return false;
  if (typeof value === 'bigint' && isInlineConstant(value, type, f.gpu)) return true;
  return allowsLiteral(opcode, place, f.gpu) && fitsLiteral(value, type) && hasRoom(f, mi, i, value);
}
