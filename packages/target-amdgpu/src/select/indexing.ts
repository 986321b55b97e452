// An element of a vector at a uniform index: the hardware adds M0, or the index of a mode, to a register's number.
import { G, type Instr, type Reg, RegFlag } from '@gisel/core';
import { type Emitter, type Match, P, rule } from '@gisel/core/target';
import { Op, opcodeNamed } from '../instructions/index.js';
import { RC, vgprClass } from '../register-classes.js';
import { R, numberedSubRegs, sub } from '../registers.js';
import { type On, constantIn, constrain, definedBy, gpuFor, isSgpr } from './common.js';

/** Splits the index, which is the last operand, into a register and the element that 0 in that register stands for. */
function splitIndex(mi: Instr): [Reg, number] {
  const index = mi.reg(mi.numOperands - 1);
  const sum = definedBy(mi.fn, index, G.ADD);
  const first = Number((sum && constantIn(mi.fn, sum.reg(2))) ?? -1);
  return sum && first >= 0 && first < mi.type(1).lanes ? [sum.reg(1), first] : [index, 0];
}

const subRegNumber = (start: number, words: number): number => numberedSubRegs().indexOf(sub(start, words));

const extract: Emitter = (b, { fn, root }) => {
  const [element, vector] = root.regs(0, 2);
  const [index, first] = splitIndex(root);
  const words = root.type(0).bits / 32;
  const isScalar = isSgpr(fn, vector);
  if (!isScalar && gpuFor(b).usesVgprIndexMode) {
    b.insert(opcodeNamed(`V_INDIRECT_REG_READ_GPR_IDX_B32_V${root.type(1).lanes}`), [
      element,
      vector,
      index,
      subRegNumber(first, 1),
    ]);
    return;
  }
  b.copy(R.m0, constrain(b, index, RC.sreg_32));
  const move = !isScalar ? Op.V_MOVRELS_B32_e32 : words === 2 ? Op.S_MOVRELS_B64 : Op.S_MOVRELS_B32;
  b.insert(move, [element, vector])
    .setSubReg(1, sub(first * words, words))
    .addReg(vector, RegFlag.Implicit);
};

const insert: Emitter = (b, { fn, root }) => {
  const [index, first] = splitIndex(root);
  const { lanes, elementBits } = root.type(0);
  const part = subRegNumber((first * elementBits) / 32, elementBits / 32);
  const isScalar = isSgpr(fn, root.reg(0));
  if (!isScalar && gpuFor(b).usesVgprIndexMode) {
    b.insert(opcodeNamed(`V_INDIRECT_REG_WRITE_GPR_IDX_B32_V${lanes}`), [...root.regs(0, 3), index, part]);
    return;
  }
  b.copy(R.m0, constrain(b, index, RC.sreg_32));
  b.insert(opcodeNamed(`${isScalar ? 'S' : 'V'}_INDIRECT_REG_WRITE_MOVREL_B${elementBits}_V${lanes}`), [
    ...root.regs(0, 3),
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
