// Floating-point arithmetic in terms of other arithmetic, and signs in terms of bits.
import type { Expansion } from '../../contracts/rewriter.js';
import { G } from '../../ir/generic-opcodes.js';
import { InstrFlag } from '../../ir/instr.js';
import { s1 } from '../../ir/llt.js';
import type { Opcode } from '../../ir/opcode.js';
import { FloatPredicate, type Predicate } from '../../ir/predicate.js';
import type { Reg } from '../../ir/register.js';
import { type Family, recipes } from '../recipe.js';
import { layoutOf } from './float-layout.js';
import { anyExtended, converting, floatExtended, signExtended } from './uniform.js';

const { oeq, ogt, olt, uno } = FloatPredicate;

const SIGNALING_CLASS = 1;

const lowerCopySign: Expansion = (b, mi) => {
  const [result, magnitude, sign] = mi.regs(0);
  const [type, signType] = [mi.type(0), mi.type(2)];
  const { signBit } = layoutOf(type);
  const [signMask, restMask] = [b.constant(type, signBit), b.constant(type, ~signBit)];
  const rest = b.and(type, magnitude, restMask);
  const growth = type.elementBits - signType.elementBits;
  let aligned = sign;
  if (growth < 0) aligned = b.trunc(type, b.withConstant(G.LSHR, sign, -growth));
  else if (growth > 0) {
    const by = b.constant(type, growth);
    aligned = b.shl(type, b.zext(type, sign), by);
  }
  b.or(result, rest, b.and(type, aligned, signMask), mi.flags | InstrFlag.Disjoint);
};

const lowerSubtract: Expansion = (b, mi) =>
  b.binary(
    mi.opcode === G.FSUB ? G.FADD : G.STRICT_FADD,
    mi.reg(0),
    mi.reg(1),
    b.unary(G.FNEG, mi.type(0), mi.reg(2)),
    mi.flags,
  );

const lowerMultiplyAdd: Expansion = (b, mi) =>
  b.fadd(mi.reg(0), b.fmul(mi.type(0), mi.reg(1), mi.reg(2), mi.flags), mi.reg(3), mi.flags);

/**
 * A minimum or maximum by comparisons. `nan` says whether a NaN source gives way to the other source or is the result.
 * Of equal sources, which may be zeros of either sign, `tie` merges the bits.
 */
function lowerMinMax(beats: Predicate, nan: 'loses' | 'wins', tie?: Opcode): Expansion {
  return (b, mi) => {
    const [result, x, y] = mi.regs(0);
    const type = mi.type(0);
    let value: Reg = b.select(type, b.test(beats, x, y), x, y);
    if (tie && !mi.has(InstrFlag.NoSignedZeros))
      value = b.select(type, b.test(oeq, x, y), b.binary(tie, type, x, y), value);
    // So far, any NaN has made y the result.
    const suspect = nan === 'loses' ? y : x;
    if (mi.has(InstrFlag.NoNaNs)) b.copy(result, value);
    else b.select(result, b.test(uno, suspect, suspect), x, value);
  };
}

/** A quiet NaN gives way, but a signaling one makes the result a quiet one. */
function lowerIeeeExtreme(opcode: Opcode): Expansion {
  return (b, mi) => {
    const [result, x, y] = mi.regs(0);
    const type = mi.type(0);
    const flag = type.withElement(s1);
    const [left, right] = [x, y].map((source) => b.build(G.IS_FPCLASS, [flag, source, SIGNALING_CLASS]).reg(0));
    b.select(result, b.or(flag, left, right), b.fconstant(type, NaN), b.binary(opcode, type, x, y, mi.flags));
  };
}

const lowerIntegerPower: Expansion = (b, mi) =>
  b.binary(G.FPOW, mi.reg(0), mi.reg(1), b.unary(G.SITOFP, mi.type(0), mi.reg(2)), mi.flags);

const lowerSinCos: Expansion = (b, mi) => {
  b.unary(G.FSIN, mi.reg(0), mi.reg(2), mi.flags);
  b.unary(G.FCOS, mi.reg(1), mi.reg(2), mi.flags);
};

/** Operations in which every operand is a number of one format. */
// prettier-ignore
export const FLOAT_OPERATIONS = [
  G.FADD, G.FSUB, G.FMUL, G.FDIV, G.FREM, G.FMA, G.FMAD, G.FNEG, G.FABS, G.FCANONICALIZE, G.FSQRT,
  G.FMINNUM, G.FMAXNUM, G.FMINNUM_IEEE, G.FMAXNUM_IEEE, G.FMINIMUM, G.FMAXIMUM, G.FMINIMUMNUM, G.FMAXIMUMNUM,
  G.FCEIL, G.FFLOOR, G.FRINT, G.FNEARBYINT, G.INTRINSIC_TRUNC, G.INTRINSIC_ROUND, G.INTRINSIC_ROUNDEVEN, G.FMODF,
  G.FPOW, G.FEXP, G.FEXP2, G.FEXP10, G.FLOG, G.FLOG2, G.FLOG10,
  G.FSIN, G.FCOS, G.FSINCOS, G.FTAN, G.FASIN, G.FACOS, G.FATAN, G.FATAN2, G.FSINH, G.FCOSH, G.FTANH,
  G.STRICT_FADD, G.STRICT_FSUB, G.STRICT_FMUL, G.STRICT_FDIV, G.STRICT_FREM, G.STRICT_FMA, G.STRICT_FSQRT,
];

export const floats: Family = [
  recipes(FLOAT_OPERATIONS, { widen: floatExtended }),
  recipes([G.FPOWI, G.FLDEXP, G.STRICT_FLDEXP, G.FFREXP], {
    widen: { value: floatExtended, exponent: signExtended },
    narrow: { exponent: converting(G.TRUNC_SSAT_S, G.SEXT) },
  }),
  recipes([G.FCMP], { widen: { result: anyExtended, source: floatExtended } }),
  recipes([G.FNEG], { lower: (b, mi) => b.withConstant(G.XOR, mi.reg(1), layoutOf(mi.type(0)).signBit, mi.reg(0)) }),
  recipes([G.FABS], { lower: (b, mi) => b.withConstant(G.AND, mi.reg(1), ~layoutOf(mi.type(0)).signBit, mi.reg(0)) }),
  recipes([G.FCOPYSIGN], { widen: floatExtended, lower: lowerCopySign }),
  recipes([G.FCANONICALIZE], { lower: (b, mi) => b.fmul(mi.reg(0), mi.reg(1), b.fconstant(mi.type(0), 1), mi.flags) }),
  recipes([G.FSUB, G.STRICT_FSUB], { lower: lowerSubtract }),
  recipes([G.FMAD], { lower: lowerMultiplyAdd }),
  recipes([G.FMINNUM_IEEE], { lower: lowerIeeeExtreme(G.FMINIMUMNUM) }),
  recipes([G.FMAXNUM_IEEE], { lower: lowerIeeeExtreme(G.FMAXIMUMNUM) }),
  recipes([G.FMINNUM], { lower: lowerMinMax(olt, 'loses') }),
  recipes([G.FMAXNUM], { lower: lowerMinMax(ogt, 'loses') }),
  recipes([G.FMINIMUMNUM], { lower: lowerMinMax(olt, 'loses', G.OR) }),
  recipes([G.FMAXIMUMNUM], { lower: lowerMinMax(ogt, 'loses', G.AND) }),
  recipes([G.FMINIMUM], { lower: lowerMinMax(olt, 'wins', G.OR) }),
  recipes([G.FMAXIMUM], { lower: lowerMinMax(ogt, 'wins', G.AND) }),
  recipes([G.FPOWI], { lower: lowerIntegerPower }),
  recipes([G.FSINCOS], { lower: lowerSinCos }),
];
