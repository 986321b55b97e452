/** Arithmetic, comparisons and conversions: each is one generic instruction. */
import { FloatPredicate, G, IntPredicate, type Opcode, type Predicate } from '@gisel/core';
import type { Instruction } from '../model/values.js';
import { involvesBfloat, translateOnBfloat } from './bfloat.js';
import type { Rule } from './translator.js';

const PREDICATES = {
  icmp: new Map<string, Predicate>(Object.entries(IntPredicate)),
  fcmp: new Map<string, Predicate>(Object.entries(FloatPredicate)),
};

export function predicateOf({ opcode, operator }: Instruction): Predicate {
  return PREDICATES[opcode === 'icmp' ? 'icmp' : 'fcmp'].get(operator) as Predicate;
}

const unary =
  (opcode: Opcode): Rule =>
  (t, instruction, b) => {
    const source = t.reg(instruction.operands[0]);
    return b.unary(opcode, t.fresh(instruction), source, instruction.flags);
  };

const binary =
  (opcode: Opcode): Rule =>
  (t, instruction, b) => {
    const left = t.reg(instruction.operands[0]);
    const right = t.reg(instruction.operands[1]);
    return b.binary(opcode, t.fresh(instruction), left, right, instruction.flags);
  };

const floating =
  (rule: Rule): Rule =>
  (t, instruction, b) =>
    involvesBfloat(instruction) ? translateOnBfloat(t, instruction, instruction.opcode, rule) : rule(t, instruction, b);

const compare: Rule = (t, instruction, b) => {
  const left = t.reg(instruction.operands[0]);
  const right = t.reg(instruction.operands[1]);
  const result = t.fresh(instruction);
  const predicate = predicateOf(instruction);
  if (predicate !== FloatPredicate.true && predicate !== FloatPredicate.false) {
    return b.compare(predicate, result, left, right, instruction.flags);
  }
  const answer = t.integer(1, Number(predicate === FloatPredicate.true));
  return t.typeOf(instruction).isVector ? b.splat(result, answer) : b.copy(result, answer);
};

const bitcast: Rule = (t, instruction, b) => {
  const [source] = instruction.operands;
  if (t.typeOf(source) !== t.typeOf(instruction)) return unary(G.BITCAST)(t, instruction, b);
  // Such a cast is how earlier passes keep a costly constant in a register.
  return source.kind === 'integer' ? unary(G.CONSTANT_FOLD_BARRIER)(t, instruction, b) : t.reg(source);
};

export const ARITHMETIC_RULES: Record<string, Rule> = {
  add: binary(G.ADD),
  sub: binary(G.SUB),
  mul: binary(G.MUL),
  udiv: binary(G.UDIV),
  sdiv: binary(G.SDIV),
  urem: binary(G.UREM),
  srem: binary(G.SREM),
  shl: binary(G.SHL),
  lshr: binary(G.LSHR),
  ashr: binary(G.ASHR),
  and: binary(G.AND),
  or: binary(G.OR),
  xor: binary(G.XOR),
  icmp: compare,
  trunc: unary(G.TRUNC),
  zext: unary(G.ZEXT),
  sext: unary(G.SEXT),
  ptrtoint: unary(G.PTRTOINT),
  ptrtoaddr: unary(G.PTRTOINT),
  inttoptr: unary(G.INTTOPTR),
  addrspacecast: unary(G.ADDRSPACE_CAST),
  bitcast,
  fneg: floating(unary(G.FNEG)),
  fadd: floating(binary(G.FADD)),
  fsub: floating(binary(G.FSUB)),
  fmul: floating(binary(G.FMUL)),
  fdiv: floating(binary(G.FDIV)),
  frem: floating(binary(G.FREM)),
  fcmp: floating(compare),
  fptrunc: floating(unary(G.FPTRUNC)),
  fpext: floating(unary(G.FPEXT)),
  fptoui: floating(unary(G.FPTOUI)),
  fptosi: floating(unary(G.FPTOSI)),
  uitofp: floating(unary(G.UITOFP)),
  sitofp: floating(unary(G.SITOFP)),
};
