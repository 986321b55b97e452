/** Operations on aggregates, which are lists of registers, and on vectors. A vector of one lane is a scalar. */
import { type Builder, G, LLT, type Reg } from '@gisel/core';
import type { Value } from '../model/values.js';
import type { Rule, Translator } from './translator.js';

const select: Rule = (t, { operands, flags }, b) => {
  const condition = t.reg(operands[0]);
  const ifTrue = t.regs(operands[1]);
  const ifFalse = t.regs(operands[2]);
  return ifTrue.map((reg, i) => b.select(t.fn.regs.clone(reg), condition, reg, ifFalse[i], flags));
};

const freeze: Rule = (t, { operands }, b) => t.regs(operands[0]).map((reg) => b.unary(G.FREEZE, b.typeOf(reg), reg));

const extractvalue: Rule = (t, { operands: [aggregate], indices, type }) => {
  const first = t.layouts.firstLeaf(aggregate.type, indices);
  return t.aggregate(aggregate).slice(first, t.layouts.of(type).leafCount);
};

const insertvalue: Rule = (t, { operands: [aggregate, member], indices }) => {
  const first = t.layouts.firstLeaf(aggregate.type, indices);
  return t.aggregate(aggregate).with(first, t.regs(member));
};

const laneIndexType = (t: Translator): LLT =>
  LLT.scalar(t.rules.laneIndexBits ?? t.fn.machine.dataLayout.pointerType().bits);

function laneIndex(t: Translator, index: Value, b: Builder): Reg {
  const type = laneIndexType(t);
  if (index.kind === 'integer') return t.integer(type.bits, index.value);
  return index.type.bits === type.bits ? t.reg(index) : b.resize(G.ZEXT, type, t.reg(index));
}

const extractelement: Rule = (t, instruction, b) => {
  const [vector, index] = instruction.operands;
  if (vector.type.count === 1) return t.reg(vector);
  return b.binary(G.EXTRACT_VECTOR_ELT, t.fresh(instruction), t.reg(vector), laneIndex(t, index, b));
};

const insertelement: Rule = (t, instruction, b) => {
  const [vector, element, index] = instruction.operands;
  if (vector.type.count === 1) return t.reg(element);
  return b.ternary(G.INSERT_VECTOR_ELT, t.fresh(instruction), t.reg(vector), t.reg(element), laneIndex(t, index, b));
};

function lanesOf(mask: Value): number[] {
  if (mask.kind === 'elements') return mask.value.map((lane) => (lane.kind === 'integer' ? Number(lane.value) : -1));
  return new Array<number>(mask.type.count).fill(mask.kind === 'zero' ? 0 : -1);
}

const shufflevector: Rule = (t, instruction, b) => {
  const { operands } = instruction;
  const { count } = operands[0].type;
  const lanes = lanesOf(operands[2]);
  const element = t.typeOf(instruction).element;
  if (lanes.length === 1) {
    const [lane] = lanes;
    if (lane < 0) return b.undef(t.fresh(instruction));
    const source = t.reg(operands[lane < count ? 0 : 1]);
    if (count === 1) return b.copy(element, source);
    return b.binary(G.EXTRACT_VECTOR_ELT, element, source, b.constant(laneIndexType(t), lane % count));
  }
  if (count === 1) {
    const picked = lanes.map((lane) => (lane < 0 ? b.undef(element) : t.reg(operands[lane])));
    return b.merge(t.fresh(instruction), picked);
  }
  const sources = [t.reg(operands[0]), t.reg(operands[1])];
  return b.insert(G.SHUFFLE_VECTOR, [t.fresh(instruction), ...sources, { kind: 'shuffle-mask', lanes }]).reg(0);
};

export const COMPOSITE_RULES: Record<string, Rule> = {
  select,
  freeze,
  extractvalue,
  insertvalue,
  extractelement,
  insertelement,
  shufflevector,
};
