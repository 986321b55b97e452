// Conversions between integers and floating-point numbers.
import { callLibrary, floatValue, unsignedValue } from '../../calls/library.js';
import type { Expansion, Rewriter } from '../../contracts/rewriter.js';
import { FloatConstant, floatFormatOfSize } from '../../ir/float.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { LLT, s32 } from '../../ir/llt.js';
import { FloatPredicate, IntPredicate } from '../../ir/predicate.js';
import type { Reg } from '../../ir/register.js';
import { allOnes, bitLength } from '../../support/math.js';
import { type Family, type Retyping, needs, recipes } from '../recipe.js';
import { withSign } from './arithmetic.js';
import { layoutOf } from './float-layout.js';
import { modeOf } from './runtime-names.js';
import { anyExtended, floatExtended, signExtended, zeroExtended } from './uniform.js';

/** As `lowerToUnsigned`, but it converts only once, and so raises no exception that the source does not call for. */
const lowerStrictlyToUnsigned: Expansion = (b, mi) => {
  const [[result, x], type, float] = [mi.regs(0), mi.type(0), mi.type(1)];
  const limit = b.fconstant(float, 2 ** (type.elementBits - 1));
  const isSmall = b.test(FloatPredicate.ult, x, limit);
  const reduced = b.unary(G.FPTOSI, type, b.fsub(float, x, b.select(float, isSmall, b.fconstant(float, 0), limit)));
  b.xor(
    result,
    reduced,
    b.select(type, isSmall, b.constant(type, 0), b.constant(type, 1n << BigInt(type.elementBits - 1))),
  );
};

/** Numbers too large for the signed conversion are first brought into its range. */
const lowerToUnsigned: Expansion = (b, mi) => {
  const [result, x] = mi.regs(0);
  const type = mi.type(0);
  const small = b.unary(G.FPTOSI, type, x);
  const limit = b.fconstant(mi.type(1), 2 ** (type.elementBits - 1));
  const reduced = b.unary(G.FPTOSI, type, b.fsub(mi.type(1), x, limit));
  const large = b.withConstant(G.XOR, reduced, 1n << BigInt(type.elementBits - 1));
  b.select(result, b.test(FloatPredicate.ult, x, limit), small, large);
};

/** To an integer, signed or not, that is at least as wide as the number: shifts the significand by the exponent. */
export const convertToIntegerByShifting: Expansion = (b, mi) => {
  const [type, float] = [mi.type(0), mi.type(1)];
  needs(type.isScalar && type.bits >= float.bits, 'a scalar that is as wide as its source');
  const { fractionBits, exponentShift, bias } = layoutOf(float);
  const x = mi.reg(1);
  const field = b.withConstant(G.AND, b.resize(G.ZEXT, s32, b.withConstant(G.LSHR, x, exponentShift)), 2 * bias + 1);
  const significand = b.resize(
    G.ZEXT,
    type,
    b.withConstant(G.OR, b.zextInReg(float, x, fractionBits), 1n << BigInt(fractionBits)),
  );
  const unit = b.constant(s32, bias + fractionBits);
  const raised = b.shl(type, significand, b.sub(s32, field, unit));
  const lowered = b.lshr(type, significand, b.sub(s32, unit, field));
  const scaled = b.select(type, b.test(IntPredicate.ugt, field, unit), raised, lowered);
  const magnitude = b.select(type, b.test(IntPredicate.ult, field, BigInt(bias)), b.constant(type, 0), scaled);
  if (mi.opcode === G.FPTOUI) b.copy(mi.reg(0), magnitude);
  else b.copy(mi.reg(0), withSign(b, magnitude, b.resize(G.SEXT, type, b.withConstant(G.ASHR, x, float.bits - 1))));
};

/**
 * Converts the leading bits of the magnitude, and scales by a power of two. Any bit that is dropped sets the lowest one
 * that is kept, so that the one rounding comes out right.
 */
function convertLeadingBits(b: Rewriter, mi: Instr, part: LLT): void {
  const [float, type] = [mi.type(0), mi.type(1)];
  const { fractionBits, exponentShift, leadingBit, bias, signBit } = layoutOf(float);
  needs(type.isScalar && part.bits > fractionBits + 2, 'a scalar, and a part that is wider than the significand');
  needs(mi.opcode === G.UITOFP || !b.fn.isStrictFloat, 'the default rounding mode, as it rounds the magnitude');
  const sign = mi.opcode === G.SITOFP ? b.withConstant(G.ASHR, mi.reg(1), type.bits - 1) : undefined;
  const magnitude = sign === undefined ? mi.reg(1) : withSign(b, mi.reg(1), sign);
  const excess = b.sub(s32, b.constant(s32, type.bits - part.bits), b.unary(G.CTLZ, s32, magnitude));
  const dropped = b.withConstant(G.SMAX, excess, 0);
  const leading = b.lshr(type, magnitude, dropped);
  const sticky = b.zext(part, b.test(IntPredicate.ne, b.shl(type, leading, dropped), magnitude));
  const rounded = b.unary(G.UITOFP, float, b.or(part, b.trunc(part, leading), sticky));
  const field = b.withConstant(G.UMIN, b.withConstant(G.ADD, dropped, bias), 2 * bias + 1);
  let scale = b.withConstant(G.SHL, b.resize(G.ZEXT, float, field), exponentShift);
  if (leadingBit) scale = b.withConstant(G.OR, scale, leadingBit);
  if (sign !== undefined) scale = b.or(float, scale, b.withConstant(G.AND, b.resize(G.SEXT, float, sign), signBit));
  b.fmul(mi.reg(0), rounded, scale);
}

/** The significand holds each half exactly, so only the sum rounds. */
function convertHalves(b: Rewriter, mi: Instr, half: LLT): void {
  const float = mi.type(0);
  const whole = b.resize(mi.opcode === G.SITOFP ? G.SEXT : G.ZEXT, LLT.scalar(2 * half.bits), mi.reg(1));
  const [low, high] = b.unmerge(half, whole);
  const scaled = b.fmul(float, b.unary(mi.opcode, float, high), b.fconstant(float, 2 ** half.bits));
  b.fadd(mi.reg(0), scaled, b.unary(G.UITOFP, float, low));
}

const narrowFromInteger: Retyping = (b, mi, part) => {
  const pair = LLT.scalar(2 * part.bits);
  if (!mi.type(1).isScalar || part.bits > layoutOf(mi.type(0)).fractionBits) convertLeadingBits(b, mi, part);
  else if (mi.type(1).bits > pair.bits) convertLeadingBits(b, mi, pair);
  else convertHalves(b, mi, part);
};

/** Converts, then puts right what lay outside the range or was no number. */
const lowerSaturating: Expansion = (b, mi) => {
  const [result, x] = mi.regs(0);
  const [type, float] = [mi.type(0), mi.type(1)];
  const format = floatFormatOfSize(float.elementBits);
  needs(format, 'the size of a floating-point format');
  const signed = mi.opcode === G.FPTOSI_SAT;
  const top = allOnes(type.elementBits - (signed ? 1 : 0));
  const power = (negative: boolean): Reg =>
    b.fconstant(float, FloatConstant.round(format, negative, 1n, bitLength(top)));
  let value = b.unary(signed ? G.FPTOSI : G.FPTOUI, type, x);
  value = b.select(type, b.test(FloatPredicate.oge, x, power(false)), b.constant(type, top), value);
  if (signed) value = b.select(type, b.test(FloatPredicate.ole, x, power(true)), b.constant(type, ~top), value);
  const givesZero = signed ? b.test(FloatPredicate.uno, x, x) : b.test(FloatPredicate.ule, x, b.fconstant(float, 0));
  b.select(result, givesZero, b.constant(type, 0), value);
};

const lowerFromBit: Expansion = (b, mi) => {
  needs(mi.type(1).elementBits === 1, 'a source of one bit');
  const type = mi.type(0);
  b.select(mi.reg(0), mi.reg(1), b.fconstant(type, mi.opcode === G.SITOFP ? -1 : 1), b.fconstant(type, 0));
};

function toIntegerCall(stem: string): Expansion {
  return (b, mi) =>
    callLibrary(b, `__${stem}${modeOf(mi.type(1), 'f')}${modeOf(mi.type(0), 'i')}`, mi.reg(0), [floatValue(mi.reg(1))]);
}

function fromIntegerCall(stem: string): Expansion {
  return (b, mi) =>
    callLibrary(b, `__${stem}${modeOf(mi.type(1), 'i')}${modeOf(mi.type(0), 'f')}`, floatValue(mi.reg(0)), [
      mi.opcode === G.UITOFP ? unsignedValue(mi.reg(1)) : mi.reg(1),
    ]);
}

export const floatConversions: Family = [
  recipes([G.FPTOSI, G.FPTOUI, G.LROUND, G.LLROUND, G.INTRINSIC_LRINT, G.INTRINSIC_LLRINT], {
    widen: { result: anyExtended, source: floatExtended },
  }),
  recipes([G.FPTOSI], { lower: convertToIntegerByShifting, libcall: toIntegerCall('fix') }),
  recipes([G.FPTOUI], {
    lower: (b, mi) => (b.fn.isStrictFloat ? lowerStrictlyToUnsigned : lowerToUnsigned)(b, mi),
    libcall: toIntegerCall('fixuns'),
  }),
  recipes([G.FPTOSI_SAT, G.FPTOUI_SAT], { widen: { source: floatExtended }, lower: lowerSaturating }),
  recipes([G.SITOFP], { widen: { result: floatExtended, source: signExtended }, libcall: fromIntegerCall('float') }),
  recipes([G.UITOFP], { widen: { result: floatExtended, source: zeroExtended }, libcall: fromIntegerCall('floatun') }),
  recipes([G.SITOFP, G.UITOFP], { narrow: { source: narrowFromInteger }, lower: lowerFromBit }),
];
