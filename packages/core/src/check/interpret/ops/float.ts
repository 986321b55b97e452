// Floating-point operations, in IEEE 754's default environment: rounding to nearest, denormals kept, no exceptions.
import { G, InstrFlag, type Opcode, Outcome, hiddenForm } from '../../../index.js';
import { allOnes } from '../../../target.js';
import { approximate, boolean, floating, formatOf, moving, unsigned } from '../kit.js';
import { Real, type Rounding } from '../real.js';
import type { Operation, OperationRow, Step } from '../step.js';
import { POISON } from '../value.js';

/** Beyond this, every format has overflowed or underflowed. */
const LARGEST_SCALING = 40_000;

/** As FLT_ROUNDS numbers them. */
const ROUNDINGS: readonly Rounding[] = ['zero', 'even', 'up', 'down', 'away'];

const signBit = (bits: number): bigint => 1n << BigInt(bits - 1);

/** Whether a NaN source is the result, and does not give way to the other source. */
type NaNWins = (nan: Real, step: Step) => boolean;

const never: NaNWins = () => false;
const always: NaNWins = () => true;
const ifSignaling: NaNWins = ({ kind }) => kind === 'signaling';
const perhapsIfSignaling: NaNWins = (nan, step) =>
  step.run.takesLiberties && ifSignaling(nan, step) && step.choose(1) === 1n;

function extreme(wanted: Outcome, nanWins: NaNWins, ordersZeros: boolean): Operation {
  return floating('f=ff', ([a, b], step) => {
    if (a.isNaN || b.isNaN)
      return [a, b].some((each) => each.isNaN && nanWins(each, step)) ? Real.NAN : a.isNaN ? b : a;
    if (!a.isZero || !b.isZero || a.isNegative === b.isNegative) return a.compare(b) === wanted ? a : b;
    return a.withSign(ordersZeros ? wanted === Outcome.Less : step.choose(1) === 1n);
  });
}

function saturating(letter: 's' | 'u'): Operation {
  return floating(`${letter}=f`, ([a], step) => {
    const top = allOnes(step.results[0].elementBits - (letter === 's' ? 1 : 0));
    const [least, greatest] = [Real.of(letter === 's' ? ~top : 0n), Real.of(top)];
    if (a.isNaN) return Real.of(0n);
    return a.compare(least) === Outcome.Less ? least : a.compare(greatest) === Outcome.Greater ? greatest : a;
  });
}

function truncateRounding([a]: readonly Real[], step: Step): Real {
  if (!a.isFinite || a.isZero) return a;
  const format = formatOf(step.results[0], step);
  const rounding = ROUNDINGS.at(step.immediate);
  step.require(rounding, 'a fixed rounding mode');
  const unit = Math.max(a.exponent - format.fractionBits - 1, Real.decode(format, 1n).scale);
  const value = a.scaled(-unit).integral(rounding).scaled(unit);
  const shrinks = rounding === 'zero' || rounding === (a.isNegative ? 'up' : 'down');
  const rounded = value.rounded(format);
  return shrinks && rounded.isInfinite
    ? Real.decode(hiddenForm(format), rounded.encode(hiddenForm(format)) - 1n)
    : value;
}

/** G_IS_FPCLASS has a bit for each kind of NaN, then for the classes from -infinity up to +infinity. */
function isInClass([bits]: readonly bigint[], size: number, step: Step): bigint {
  const format = formatOf(step.sources[0], step);
  const value = Real.decode(format, bits);
  const isNormal = BigInt.asUintN(size - 1, bits) >> BigInt(format.fractionBits) !== 0n;
  const rank = value.isInfinite ? 3 : isNormal ? 2 : value.isZero ? 0 : 1;
  const bit = value.isNaN ? Number(value.kind === 'quiet') : value.isNegative ? 5 - rank : 6 + rank;
  return boolean(((step.immediate >> bit) & 1) === 1, step.results[0]);
}

/** C differs from JavaScript where the base is 1, and where it is -1 and the power infinite. */
const power = (a: number, b: number): number => (a === 1 || (a === -1 && Math.abs(b) === Infinity) ? 1 : a ** b);

/** The power may be one number for all lanes. */
function integerPower(): Operation {
  const operation = floating('f=fs', ([a, b]) => Real.of(power(a.value, b.value)));
  return ([a, b], step) => operation([a, b.length === 1 ? a.map(() => b[0]) : b], step);
}

function fromUnsigned(): Operation {
  const operation = floating('f=u', ([a]) => a);
  return ([source], step) => {
    const limit = step.has(InstrFlag.NonNegative) ? signBit(step.sources[0].elementBits) : Infinity;
    return operation([source.map((lane) => (lane !== POISON && lane < limit ? lane : POISON))], step);
  };
}

function fractionAndExponent([a]: readonly Real[], step: Step): Real[] {
  if (a.isFinite) return a.isZero ? [a, a] : [a.scaled(-a.exponent), Real.of(a.exponent)];
  const bits = step.results[1].elementBits;
  return [a, Real.of(BigInt.asIntN(bits, step.choose(bits)))];
}

function fractionAndWhole([a]: readonly Real[]): Real[] {
  const whole = a.integral('zero');
  return [(a.isInfinite ? Real.of(0n) : a.plus(whole.negated())).withSign(a.isNegative), whole];
}

export function floatOperations(): OperationRow[] {
  const each = (operation: Operation, ...opcodes: Opcode[]): OperationRow[] =>
    opcodes.map((opcode) => [opcode, operation]);
  const integral = (shape: string, rounding: Rounding): Operation => floating(shape, ([a]) => a.integral(rounding));
  const converting = (shape: string): Operation => floating(shape, ([a]) => a);
  const scaling = (by: Real): number => Math.max(-LARGEST_SCALING, Math.min(LARGEST_SCALING, by.value));
  const checked = moving((sources) => sources);
  const clearSign = unsigned(([a], bits) => a & ~signBit(bits));
  const { Less, Greater } = Outcome;
  // prettier-ignore
  return [
    ...each(floating('f=ff', ([a, b]) => a.plus(b)), G.FADD, G.STRICT_FADD),
    ...each(floating('f=ff', ([a, b]) => a.plus(b.negated())), G.FSUB, G.STRICT_FSUB),
    ...each(floating('f=ff', ([a, b]) => a.times(b)), G.FMUL, G.STRICT_FMUL),
    ...each(floating('f=ff', ([a, b]) => a.over(b)), G.FDIV, G.STRICT_FDIV),
    ...each(floating('f=ff', ([a, b]) => a.remainder(b)), G.FREM, G.STRICT_FREM),
    ...each(floating('f=fff', ([a, b, c]) => a.times(b).plus(c)), G.FMA, G.STRICT_FMA),
    ...each(floating('f=f', ([a]) => a.squareRoot()), G.FSQRT, G.STRICT_FSQRT),
    ...each(floating('f=fs', ([a, b]) => a.scaled(scaling(b))), G.FLDEXP, G.STRICT_FLDEXP),
    [G.FMAD, floating('f=fff', ([a, b, c], step) => a.times(b).rounded(formatOf(step.results[0], step)).plus(c))],
    [G.FFREXP, floating('fs=f', fractionAndExponent)],
    [G.FMODF, floating('ff=f', fractionAndWhole)],
    [G.FCANONICALIZE, converting('q=f')],

    [G.FNEG, moving(unsigned(([a], bits) => a ^ signBit(bits)))],
    [G.FABS, (sources, step) => clearSign(checked(sources, step), step)],
    [G.FCOPYSIGN, moving(unsigned(([a, b], bits, { sources }) =>
      b & signBit(sources[1].elementBits) ? a | signBit(bits) : a & ~signBit(bits)))],

    [G.FCMP, floating('b=ff', ([a, b], { mi }) => Real.of(BigInt(mi.object(1, 'predicate').outcomes & a.compare(b))))],
    [G.IS_FPCLASS, unsigned(isInClass)],
    [G.FMINNUM, extreme(Less, perhapsIfSignaling, false)],
    [G.FMAXNUM, extreme(Greater, perhapsIfSignaling, false)],
    [G.FMINNUM_IEEE, extreme(Less, ifSignaling, true)],
    [G.FMAXNUM_IEEE, extreme(Greater, ifSignaling, true)],
    [G.FMINIMUM, extreme(Less, always, true)],
    [G.FMAXIMUM, extreme(Greater, always, true)],
    [G.FMINIMUMNUM, extreme(Less, never, true)],
    [G.FMAXIMUMNUM, extreme(Greater, never, true)],

    [G.FCEIL, integral('f=f', 'up')],
    [G.FFLOOR, integral('f=f', 'down')],
    [G.INTRINSIC_TRUNC, integral('f=f', 'zero')],
    [G.INTRINSIC_ROUND, integral('f=f', 'away')],
    ...each(integral('f=f', 'even'), G.FRINT, G.FNEARBYINT, G.INTRINSIC_ROUNDEVEN),
    ...each(integral('s=f', 'even'), G.INTRINSIC_LRINT, G.INTRINSIC_LLRINT),
    ...each(integral('s=f', 'away'), G.LROUND, G.LLROUND),

    ...each(converting('f=f'), G.FPEXT, G.FPTRUNC),
    [G.INTRINSIC_FPTRUNC_ROUND, floating('f=f', truncateRounding)],
    [G.FPTOSI, converting('s=f')],
    [G.FPTOUI, converting('u=f')],
    [G.FPTOSI_SAT, saturating('s')],
    [G.FPTOUI_SAT, saturating('u')],
    [G.SITOFP, converting('f=s')],
    [G.UITOFP, fromUnsigned()],

    [G.FPOW, approximate(power)],
    [G.FPOWI, integerPower()],
    [G.FEXP, approximate(Math.exp)], [G.FEXP2, approximate((a) => 2 ** a)], [G.FEXP10, approximate((a) => 10 ** a)],
    [G.FLOG, approximate(Math.log)], [G.FLOG2, approximate(Math.log2)], [G.FLOG10, approximate(Math.log10)],
    [G.FSIN, approximate(Math.sin)], [G.FCOS, approximate(Math.cos)], [G.FTAN, approximate(Math.tan)],
    [G.FASIN, approximate(Math.asin)], [G.FACOS, approximate(Math.acos)], [G.FATAN, approximate(Math.atan)],
    [G.FSINH, approximate(Math.sinh)], [G.FCOSH, approximate(Math.cosh)], [G.FTANH, approximate(Math.tanh)],
    [G.FATAN2, approximate(Math.atan2)],
    [G.FSINCOS, floating('ff=f', ([{ value }]) => [Real.of(Math.sin(value)), Real.of(Math.cos(value))])],

    [G.GET_ROUNDING, () => [[BigInt(ROUNDINGS.indexOf('even'))]]],
    ...each((_, { results }) => results.map(() => [0n]), G.GET_FPENV, G.GET_FPMODE, G.RESET_FPENV, G.RESET_FPMODE),
    ...each(keepingEnvironment(0n), G.SET_FPENV, G.SET_FPMODE),
    [G.SET_ROUNDING, keepingEnvironment(BigInt(ROUNDINGS.indexOf('even')))],
  ];
}

function keepingEnvironment(present: bigint): Operation {
  return ([[wanted]], step: Step) => {
    step.require(wanted === present, 'the default floating-point environment');
    return [];
  };
}
