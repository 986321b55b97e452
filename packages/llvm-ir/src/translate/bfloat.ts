/**
 * A register type cannot tell bfloat from half, so no generic instruction computes with one. Its bits are the top half
 * of a float's: operands are widened, the ordinary rule runs, and the result is rounded to nearest, ties to even. That
 * is the correctly rounded sum, product, quotient or root. What a float would itself round is first rounded to odd.
 */
import { type Builder, FloatPredicate, G, IntPredicate, LLT, type Opcode, type Reg, s1 } from '@gisel/core';
import type { IRType } from '../model/types.js';
import { Instruction } from '../model/values.js';
import type { Result, Rule, Translator } from './translator.js';

/** Of a float's significand. */
const PRECISION = 24;
const QUIET_BIT = 0x40;

const isBfloat = ({ scalar }: IRType): boolean => scalar.name === 'bfloat';

export const involvesBfloat = ({ type, operands }: Instruction): boolean =>
  isBfloat(type) || operands.some((operand) => isBfloat(operand.type));

export function rejectBfloat(t: Translator, instruction: Instruction): void {
  if (involvesBfloat(instruction)) throw t.error('this operation is not supported on bfloat');
}

const resized = (b: Builder, reg: Reg, bits: number): LLT => b.typeOf(reg).withElementBits(bits);

function withConstant(b: Builder, opcode: Opcode, x: Reg, value: number): Reg {
  const type = b.typeOf(x);
  return b.binary(opcode, type, x, b.constant(type, value));
}

const test = (b: Builder, predicate: Parameters<Builder['compare']>[0], x: Reg, y: Reg): Reg =>
  b.compare(predicate, b.typeOf(x).withElement(s1), x, y);

const widen = (b: Builder, x: Reg): Reg => withConstant(b, G.SHL, b.zext(resized(b, x, 32), x), 16);
const topHalf = (b: Builder, x: Reg): Reg => b.trunc(resized(b, x, 16), withConstant(b, G.LSHR, x, 16));

function round(b: Builder, x: Reg): Reg {
  const type = b.typeOf(x);
  const isOdd = withConstant(b, G.AND, withConstant(b, G.LSHR, x, 16), 1);
  const rounded = b.add(type, withConstant(b, G.ADD, x, 0x7fff), isOdd);
  const isNaN = test(b, IntPredicate.ugt, withConstant(b, G.AND, x, 0x7fff_ffff), b.constant(type, 0x7f80_0000));
  return topHalf(b, b.select(type, isNaN, withConstant(b, G.OR, x, QUIET_BIT << 16), rounded));
}

/** Of the two neighbours of the exact value, the odd one. `nearest` is one of them. */
function toOdd(b: Builder, nearest: Reg, isInexact: Reg, isTooLarge: Reg): Reg {
  const type = b.typeOf(nearest);
  const truncated = b.sub(type, nearest, b.zext(type, isTooLarge));
  return b.select(type, isInexact, withConstant(b, G.OR, truncated, 1), nearest);
}

function floatRoundedToOdd(b: Builder, x: Reg): Reg {
  const type = b.typeOf(x);
  if (type.elementBits === 32) return x;
  const nearest = b.unary(G.FPTRUNC, resized(b, x, 32), x);
  const [given, found] = [x, b.unary(G.FPEXT, type, nearest)].map((each) => b.unary(G.FABS, type, each));
  return toOdd(b, nearest, test(b, FloatPredicate.one, found, given), test(b, FloatPredicate.ogt, found, given));
}

/** Keeps as many leading bits as a float has, and sets the last of them if any other was set. */
function integerRoundedToOdd(b: Builder, x: Reg, isSigned: boolean): Reg {
  const type = b.typeOf(x);
  const { elementBits: bits } = type;
  if (bits <= PRECISION) return x;
  const magnitude = isSigned ? b.xor(type, x, withConstant(b, G.ASHR, x, bits - 1)) : x;
  const zeros = b.unary(G.CTLZ, type, withConstant(b, G.OR, magnitude, 1 << (PRECISION - 1)));
  const dropped = b.lshr(type, withConstant(b, G.LSHR, b.constant(type, -1), PRECISION), zeros);
  const sticky = b.add(type, b.and(type, x, dropped), dropped);
  return b.and(type, b.or(type, x, sticky), withConstant(b, G.XOR, dropped, -1));
}

const fromInteger =
  (opcode: Opcode): Rule =>
  (t, { operands }, b) => {
    const x = integerRoundedToOdd(b, t.reg(operands[0]), opcode === G.SITOFP);
    return round(b, b.unary(opcode, resized(b, x, 32), x));
  };

/** A double holds the product exactly, and Knuth's two-sum gives the error of the addition. */
const fusedMultiplyAdd: Rule = (t, call, b) => {
  const type = t.typeOf(call).withElementBits(64);
  const [x, y, z] = call.operands.slice(0, 3).map((each) => b.unary(G.FPEXT, type, widen(b, t.reg(each))));
  const product = b.fmul(type, x, y);
  const sum = b.fadd(type, product, z);
  const added = b.fsub(type, sum, product);
  const error = b.fadd(type, b.fsub(type, product, b.fsub(type, sum, added)), b.fsub(type, z, added));
  const isInexact = test(b, FloatPredicate.one, error, b.fconstant(type, 0));
  const isTooLarge = test(b, IntPredicate.slt, b.xor(type, error, sum), b.constant(type, 0));
  return round(b, floatRoundedToOdd(b, toOdd(b, sum, isInexact, isTooLarge)));
};

/** Each step rounds. */
const reduction =
  (step: Opcode): Rule =>
  (t, { operands }, b) => {
    const [start, vector] = [t.reg(operands[0]), t.reg(operands[1])];
    const type = b.typeOf(vector);
    const lanes = type.isVector ? b.unmerge(type.element, vector) : [vector];
    return lanes.reduce((sum, lane) => round(b, b.binary(step, LLT.scalar(32), widen(b, sum), widen(b, lane))), start);
  };

const maskedOperand = (t: Translator, { operands }: Instruction, i: number, mask: number, b: Builder): Reg =>
  withConstant(b, G.AND, t.reg(operands[i]), mask);

/** By instruction or intrinsic: those that would round twice, and those that change only the sign, even of a NaN. */
const OWN_RULES: Readonly<Record<string, Rule | undefined>> = {
  fptrunc: (t, { operands }, b) => round(b, floatRoundedToOdd(b, t.reg(operands[0]))),
  fpext(t, instruction, b) {
    const [x, type] = [widen(b, t.reg(instruction.operands[0])), t.typeOf(instruction)];
    return type.elementBits === 32 ? x : b.unary(G.FPEXT, type, x);
  },
  sitofp: fromInteger(G.SITOFP),
  uitofp: fromInteger(G.UITOFP),
  fma: fusedMultiplyAdd,
  fmuladd: fusedMultiplyAdd,
  'vector.reduce.fadd': reduction(G.FADD),
  'vector.reduce.fmul': reduction(G.FMUL),
  fneg: (t, { operands }, b) => withConstant(b, G.XOR, t.reg(operands[0]), 0x8000),
  fabs: (t, call, b) => maskedOperand(t, call, 0, 0x7fff, b),
  copysign: (t, call, b) =>
    b.or(t.fresh(call), maskedOperand(t, call, 0, 0x7fff, b), maskedOperand(t, call, 1, 0x8000, b)),
};

function promoted(t: Translator, type: IRType): IRType {
  const { types } = t.context.ir;
  if (type.kind === 'struct') {
    return types.struct(
      type.members.map((member) => promoted(t, member)),
      false,
    );
  }
  return isBfloat(type) ? types.shapedLike(type, types.find('float') as IRType) : type;
}

/** Translates the instruction or intrinsic of this name, for which `rule` knows no bfloat. */
export function translateOnBfloat(t: Translator, instruction: Instruction, name: string, rule: Rule): Result {
  const { b } = t;
  const own = OWN_RULES[name];
  if (own) return own(t, instruction, b);
  const { type } = instruction;
  const operands = instruction.operands.map((operand) =>
    isBfloat(operand.type) ? t.temporary(promoted(t, operand.type), widen(b, t.reg(operand))) : operand,
  );
  const result = rule(t, Object.assign(new Instruction(type), instruction, { type: promoted(t, type), operands }), b);
  const types = type.kind === 'struct' ? type.members : [type];
  const regs = typeof result === 'number' ? [result] : result.slice();
  return regs.map((reg, i) => (isBfloat(types[i]) ? round(b, reg) : reg));
}
