// Rounding to whole numbers, and the fractions and remainders that it leaves, mostly from rounding towards zero.
import type { Expansion } from '../../contracts/rewriter.js';
import { G } from '../../ir/generic-opcodes.js';
import { InstrFlag } from '../../ir/instr.js';
import { s1, s32 } from '../../ir/llt.js';
import type { Opcode } from '../../ir/opcode.js';
import { FloatPredicate, type Predicate } from '../../ir/predicate.js';
import type { Reg } from '../../ir/register.js';
import { type Family, needs, recipes } from '../recipe.js';
import { layoutOf } from './float-layout.js';
import { becoming } from './uniform.js';

const { oeq, oge, ogt, olt } = FloatPredicate;

/** Takes a step further where truncation has gone the wrong way. Adding zero elsewhere would lose the sign of -0. */
function lowerDirected(beyond: Predicate, step: number): Expansion {
  return (b, mi) => {
    const [type, x] = [mi.type(0), mi.reg(1)];
    const whole = b.unary(G.INTRINSIC_TRUNC, type, x, mi.flags);
    b.select(mi.reg(0), b.test(beyond, x, whole), b.fadd(type, whole, b.fconstant(type, step), mi.flags), whole);
  };
}

const lowerTiesAway: Expansion = (b, mi) => {
  const [type, x, { flags }] = [mi.type(0), mi.reg(1), mi];
  const whole = b.unary(G.INTRINSIC_TRUNC, type, x, flags);
  const fraction = b.unary(G.FABS, type, b.fsub(type, x, whole, flags), flags);
  const goesOn = b.compare(oge, type.withElement(s1), fraction, b.fconstant(type, 0.5), flags);
  const step = b.select(type, goesOn, b.fconstant(type, 1), b.fconstant(type, 0));
  b.fadd(mi.reg(0), whole, b.binary(G.FCOPYSIGN, type, step, x), flags);
};

/** Adding a number whose ulp is 1 rounds the fraction away. Larger ones have none. */
const lowerTiesToEven: Expansion = (b, mi) => {
  const [type, x] = [mi.type(0), mi.reg(1)];
  const magnitude = b.unary(G.FABS, type, x);
  const anchor = b.fconstant(type, 2 ** layoutOf(type).fractionBits);
  const rounded = b.binary(G.FCOPYSIGN, type, b.fsub(type, b.fadd(type, magnitude, anchor), anchor), x);
  b.select(mi.reg(0), b.test(olt, magnitude, anchor), rounded, x);
};

function toInteger(rounding: Opcode): Expansion {
  return (b, mi) => b.unary(G.FPTOSI, mi.reg(0), b.unary(rounding, mi.type(1), mi.reg(1), mi.flags));
}

/** The fraction of an infinity is zero, where subtraction would give a NaN. */
const lowerFractionAndWhole: Expansion = (b, mi) => {
  const [fraction, whole, x] = mi.regs(0);
  const type = mi.type(0);
  b.unary(G.INTRINSIC_TRUNC, whole, x, mi.flags);
  const magnitude = b.select(type, b.test(oeq, x, whole), b.fconstant(type, 0), b.fsub(type, x, whole));
  b.binary(G.FCOPYSIGN, fraction, magnitude, x);
};

/** The flags are not handed on: a rough quotient puts the result off by a whole divisor, and 1 / y may overflow. */
const lowerRoughRemainder: Expansion = (b, mi) => {
  const [result, x, y] = mi.regs(0);
  const type = mi.type(0);
  const quotient = b.unary(G.INTRINSIC_TRUNC, type, b.binary(G.FDIV, type, x, y));
  b.ternary(G.FMA, result, b.unary(G.FNEG, type, quotient), y, x);
};

/** Long division: each iteration takes off the divisor times the largest power of two that fits, which is exact. */
const lowerExactRemainder: Expansion = (b, mi) => {
  const [result, x, y] = mi.regs(0);
  const type = mi.type(0);
  needs(type.isScalar, 'a scalar');
  const [dividend, divisor] = [x, y].map((source) => b.unary(G.FABS, type, source));
  const isFinite = b.test(olt, dividend, b.fconstant(type, Infinity));
  const isDefined = b.and(s1, isFinite, b.test(ogt, divisor, b.fconstant(type, 0)));
  const [unit] = b.pair(G.FFREXP, type, s32, divisor);
  const fitsIn = (rest: Reg): Reg => b.test(oge, rest, divisor);
  const [remainder] = b.loop(mi, [b.select(type, isDefined, dividend, b.fconstant(type, NaN))], ([rest]) => {
    const [significand, exponent] = b.pair(G.FFREXP, type, s32, rest);
    const scale = b.sub(s32, exponent, b.zext(s32, b.test(olt, significand, unit)));
    const left = b.select(type, fitsIn(rest), b.fsub(type, rest, b.binary(G.FLDEXP, type, unit, scale)), rest);
    return { next: [left], again: fitsIn(left) };
  });
  b.binary(G.FCOPYSIGN, result, remainder, x);
};

const lowerRemainder: Expansion = (b, mi) =>
  (mi.has(InstrFlag.ApproximateFunctions) ? lowerRoughRemainder : lowerExactRemainder)(b, mi);

export const floatRoundings: Family = [
  recipes([G.FFLOOR], { lower: lowerDirected(olt, -1) }),
  recipes([G.FCEIL], { lower: lowerDirected(ogt, 1) }),
  recipes([G.INTRINSIC_ROUND], { lower: lowerTiesAway }),
  recipes([G.INTRINSIC_ROUNDEVEN], { lower: lowerTiesToEven }),
  recipes([G.FRINT, G.FNEARBYINT], { lower: becoming(G.INTRINSIC_ROUNDEVEN) }),
  recipes([G.LROUND, G.LLROUND], { lower: toInteger(G.INTRINSIC_ROUND) }),
  recipes([G.INTRINSIC_LRINT, G.INTRINSIC_LLRINT], { lower: toInteger(G.FRINT) }),
  recipes([G.FMODF], { lower: lowerFractionAndWhole }),
  recipes([G.FREM], { lower: lowerRemainder }),
];
