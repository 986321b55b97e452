// An element of a vector at a uniform index: the hardware adds M0, or the index of a mode, to a register's number.
import { type Builder, G, type Instr, type Reg, RegFlag } from '@gisel/core';
import { type Emitter, type Match, P, type SubRegIndex, ValueTracker, rule } from '@gisel/core/target';
import { Op, opcodeNamed } from '../instructions/index.js';
import { RC, vgprClass } from '../register-classes.js';
import { R, numberedSubRegs, sub } from '../registers.js';
import { type On, constantIn, constrain, definedBy, emitIgnoringScc, gpuFor, isSgpr } from './common.js';

/** One beyond the vector spoils only the result, but the move would reach other values' registers. */
function bounded(b: Builder, index: Reg, lanes: number): Reg {
  const isWithin = 2 ** (32 - ValueTracker.of(b.fn).knownBits(index).leadingZeros) <= lanes;
  return isWithin ? index : emitIgnoringScc(b, Op.S_MIN_U32, RC.sreg_32, index, BigInt(lanes - 1));
}

/** LLVM takes the index to be within the vector, and starts from a later element where a constant is added to it. */
function withoutOffset({ fn }: Builder, index: Reg, lanes: number): [index: Reg, first: number] {
  const sum = definedBy(fn, index, G.ADD);
  const first = Number((sum && constantIn(fn, sum.reg(2))) ?? -1);
  return sum && first >= 0 && first < lanes ? [sum.reg(1), first] : [index, 0];
}

/** The index, which is the last operand, in words; and the sub-register that 0 stands for. */
function wordIndex(b: Builder, mi: Instr): [index: Reg, first: SubRegIndex] {
  const { lanes, elementBits } = mi.type(1);
  const given = mi.reg(mi.numOperands - 1);
  const [index, first] = b.fn.machine.options.matchLLVM
    ? withoutOffset(b, given, lanes)
    : [bounded(b, given, lanes), 0];
  const words = elementBits / 32;
  const inWords =
    words === 2 ? emitIgnoringScc(b, Op.S_LSHL_B32, RC.sreg_32, index, 1n) : constrain(b, index, RC.sreg_32);
  return [inWords, sub(first * words, words)];
}

const numberOf = (part: SubRegIndex): number => numberedSubRegs().indexOf(part);

const extract: Emitter = (b, { fn, root }) => {
  const [element, vector] = root.regs(0, 2);
  const [index, first] = wordIndex(b, root);
  const words = root.type(0).bits / 32;
  const isScalar = isSgpr(fn, vector);
  if (!isScalar && gpuFor(b).usesVgprIndexMode) {
    b.insert(opcodeNamed(`V_INDIRECT_REG_READ_GPR_IDX_B32_V${root.type(1).lanes}`), [
      element,
      vector,
      index,
      numberOf(first),
    ]);
    return;
  }
  b.copy(R.m0, index);
  const move = !isScalar ? Op.V_MOVRELS_B32_e32 : words === 2 ? Op.S_MOVRELS_B64 : Op.S_MOVRELS_B32;
  b.insert(move, [element, vector]).setSubReg(1, first).addReg(vector, RegFlag.Implicit);
};

const insert: Emitter = (b, { fn, root }) => {
  const [index, first] = wordIndex(b, root);
  const { lanes, elementBits } = root.type(0);
  const part = numberOf(first);
  const isScalar = isSgpr(fn, root.reg(0));
  if (!isScalar && gpuFor(b).usesVgprIndexMode) {
    b.insert(opcodeNamed(`V_INDIRECT_REG_WRITE_GPR_IDX_B32_V${lanes}`), [...root.regs(0, 3), index, part]);
    return;
  }
  // M0 takes a place on the constant bus, which before GFX10 has no other.
  const needsVgpr = !isScalar && isSgpr(fn, root.reg(2)) && gpuFor(b).constantBusLimit === 1;
  const value = needsVgpr ? b.copy(RC.vgpr_32, constrain(b, root.reg(2), RC.sreg_32)) : root.reg(2);
  b.copy(R.m0, index);
  b.insert(opcodeNamed(`${isScalar ? 'S' : 'V'}_INDIRECT_REG_WRITE_MOVREL_B${elementBits}_V${lanes}`), [
    ...root.regs(0, 2),
    value,
    part,
  ]);
};

function canIndex({ fn, root }: Match): boolean {
  const { lanes, elementBits, bits } = root.type(1);
  const fitsElement = elementBits === 32 || (elementBits === 64 && isSgpr(fn, root.reg(1)));
  return fitsElement && lanes > 1 && vgprClass(bits) !== undefined && isSgpr(fn, root.reg(root.numOperands - 1));
}

export function indexingRules(on: On): void {
  on(G.EXTRACT_VECTOR_ELT, (_, root) => [rule(P.op(root), extract, canIndex)]);
  on(G.INSERT_VECTOR_ELT, (_, root) => [rule(P.op(root), insert, canIndex)]);
}
