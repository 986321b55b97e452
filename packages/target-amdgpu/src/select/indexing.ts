// An element of a vector at a uniform index: the hardware adds M0, or the index of a mode, to a register's number.
import { type Builder, G, type Instr, type Opcode, type Reg, RegFlag } from '@gisel/core';
import { type Emitter, type Match, P, ValueTracker, rule } from '@gisel/core/target';
import { Op, opcodeNamed } from '../instructions/index.js';
import { RC, vgprClass } from '../register-classes.js';
import { R, numberedSubRegs, sub } from '../registers.js';
import { type On, constrain, emitIgnoringScc, gpuFor, isSgpr } from './common.js';

/**
 * The index, which is the last operand, in words. One beyond the vector spoils only the result, but the move would reach
 * other values' registers, so it is kept within. LLVM does not do that, which for a read does no harm.
 */
function wordIndex(b: Builder, mi: Instr): Reg {
  const { lanes, elementBits } = mi.type(1);
  const given = mi.reg(mi.numOperands - 1);
  const isLeft = mi.opcode === G.EXTRACT_VECTOR_ELT && b.fn.machine.options.matchLLVM;
  const isWithin = isLeft || 2 ** (32 - ValueTracker.of(b.fn).knownBits(given).leadingZeros) <= lanes;
  const compute = (opcode: Opcode, source: Reg, constant: number): Reg =>
    emitIgnoringScc(b, opcode, RC.sreg_32, source, BigInt(constant));
  const index = isWithin ? constrain(b, given, RC.sreg_32) : compute(Op.S_MIN_U32, given, lanes - 1);
  return elementBits === 64 ? compute(Op.S_LSHL_B32, index, 1) : index;
}

const firstElement = (words: number): number => numberedSubRegs().indexOf(sub(0, words));

const extract: Emitter = (b, { fn, root }) => {
  const [element, vector] = root.regs(0, 2);
  const index = wordIndex(b, root);
  const words = root.type(0).bits / 32;
  const isScalar = isSgpr(fn, vector);
  if (!isScalar && gpuFor(b).usesVgprIndexMode) {
    b.insert(opcodeNamed(`V_INDIRECT_REG_READ_GPR_IDX_B32_V${root.type(1).lanes}`), [
      element,
      vector,
      index,
      firstElement(1),
    ]);
    return;
  }
  b.copy(R.m0, index);
  const move = !isScalar ? Op.V_MOVRELS_B32_e32 : words === 2 ? Op.S_MOVRELS_B64 : Op.S_MOVRELS_B32;
  b.insert(move, [element, vector]).setSubReg(1, sub(0, words)).addReg(vector, RegFlag.Implicit);
};

const insert: Emitter = (b, { fn, root }) => {
  const index = wordIndex(b, root);
  const { lanes, elementBits } = root.type(0);
  const part = firstElement(elementBits / 32);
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
