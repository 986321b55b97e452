// Floating-point operations. Singles and doubles are native everywhere, halves from GFX8 and pairs of them from GFX9.
import { FloatPredicate, G, InstrFlag, IntPredicate, type Opcode, type Reg, s1, s16, s32, s64 } from '@gisel/core';
import { type Expansion, type RuleBook, type RuleChain, ValueTracker } from '@gisel/core/target';
import { infoOf } from '../function-info.js';
import { Gen, type Gpu } from '../gpu.js';
import { builderFor, floatExpansion } from './float-builder.js';
import { clampedReciprocalRoot, divideFast, divideFloats, squareRoot } from './float-divide.js';
import { halves, inPairs, smallest } from './packed.js';
import { integerPower, power } from './powers.js';
import {
  BASE_10,
  BASE_E,
  binaryExponential,
  binaryLogarithm,
  exponential,
  inTurns,
  logarithm,
} from './transcendentals.js';
import { isSmallOddVector, oneMoreLane, v2s16 } from './types.js';

export function floatRules(rules: RuleBook, gpu: Gpu): void {
  const { on } = rules;
  const scalars = [smallest(gpu), s32, s64];
  const native = [s32, s64, ...halves(gpu)];

  on(G.FMA, G.STRICT_FMA).custom(fuseHalves, !gpu.has16BitInsts && { value: s16 });
  const arithmetic = on(G.FADD, G.FMUL, G.FMA, G.FCANONICALIZE, G.STRICT_FADD, G.STRICT_FMUL, G.STRICT_FMA);
  inPairs(arithmetic.legal({ value: native }), gpu.hasPackedInsts).atLeast('value', smallest(gpu));
  inPairs(on(G.FNEG, G.FABS).legal({ value: [s16, s32, s64, v2s16] }));
  on(G.FCOPYSIGN).lower();
  on(G.FSUB, G.STRICT_FSUB)
    .legal({ value: [smallest(gpu), s32] })
    .lower({ value: [s16, s64, v2s16] })
    .scalarize('value');
  on(G.FMAD)
    .custom(multiplyAdd, gpu.hasMadF32 && { value: s32 }, gpu.hasMadF16 && { value: s16 })
    .scalarize('value')
    .lower();

  toScalars(on(G.FDIV, G.FREM, G.FMODF, G.FFREXP, G.FLDEXP, G.STRICT_FLDEXP), gpu);
  on(G.FDIV).custom(divideFloats, { value: scalars });
  on(G.FREM, G.FMODF).lower({ value: scalars });
  on(G.FFREXP).custom(splitExponent, { value: scalars });
  on(G.FLDEXP, G.STRICT_FLDEXP)
    .legal({ value: [s32, s64], exponent: s32 }, { value: s16, exponent: s16 })
    .atMost('exponent', s16, gpu.has16BitInsts && { value: s16 })
    .atLeast('exponent', s16, gpu.has16BitInsts && { value: s16 })
    .clamp('exponent', s32);
  on(G.FSQRT)
    .legal(gpu.has16BitInsts && { value: s16 })
    .custom(squareRoot, { value: [s16, s32, s64] })
    .scalarize('value');
  rules.intrinsic('llvm.amdgcn.fdiv.fast', divideFast);
  if (gpu.gen < Gen.GFX9) rules.intrinsic('llvm.amdgcn.fmed3', medianOfSingles);
  if (gpu.gen >= Gen.GFX8) rules.intrinsic('llvm.amdgcn.rsq.clamp', clampedReciprocalRoot);

  on(G.FCMP, G.IS_FPCLASS).legal({ result: s1, source: scalars }).scalarize('result');
  on(G.FCMP)
    .legal(gpu.hasScalarFloats && { result: s32, source: [s16, s32] })
    .atLeast('source', s32);
  on(G.IS_FPCLASS).lower();

  extremeRules(rules, gpu);
  roundingRules(rules, gpu);
  transcendentalRules(rules, gpu);
}

const toScalars = <Role extends string>(chain: RuleChain<Role | 'value'>, gpu: Gpu): typeof chain =>
  chain.scalarize('value').atLeast('value', smallest(gpu));

function extremeRules({ on }: RuleBook, gpu: Gpu): void {
  const native = { value: [s32, s64, ...halves(gpu)] };
  on(G.FMINNUM_IEEE, G.FMAXNUM_IEEE).legal(native);
  on(G.FMINNUM, G.FMINIMUMNUM).custom(ignoringNaN(G.FMINNUM_IEEE), native);
  on(G.FMAXNUM, G.FMAXIMUMNUM).custom(ignoringNaN(G.FMAXNUM_IEEE), native);
  on(G.FMINIMUM).custom(propagatingNaN(G.FMINNUM_IEEE), native);
  on(G.FMAXIMUM).custom(propagatingNaN(G.FMAXNUM_IEEE), native);
  // prettier-ignore
  const all = on(G.FMINNUM, G.FMAXNUM, G.FMINNUM_IEEE, G.FMAXNUM_IEEE, G.FMINIMUM, G.FMAXIMUM, G.FMINIMUMNUM, G.FMAXIMUMNUM);
  if (gpu.hasPackedInsts)
    all.pad('value', oneMoreLane('value'), { value: isSmallOddVector }).noLongerThan('value', v2s16);
  toScalars(all, gpu);
}

function roundingRules({ on, byDefault }: RuleBook, gpu: Gpu): void {
  const roundings = on(G.FFLOOR, G.FCEIL, G.INTRINSIC_TRUNC, G.INTRINSIC_ROUNDEVEN);
  toScalars(roundings.legal({ value: [smallest(gpu), s32] }, gpu.hasF64Rounding && { value: s64 }), gpu);
  byDefault(G.INTRINSIC_TRUNC).custom(truncateDouble, { value: s64 });
  byDefault(G.FFLOOR, G.FCEIL, G.INTRINSIC_ROUNDEVEN).lower({ value: s64 });
  on(G.INTRINSIC_ROUND, G.FRINT, G.FNEARBYINT).scalarize('value').lower();
}

/** Those of doubles are the business of a library. */
function transcendentalRules({ on }: RuleBook, gpu: Gpu): void {
  const small = { value: [s16, s32] };
  on(G.FLOG2, G.FEXP2).legal(gpu.has16BitInsts && { value: s16 });
  on(G.FLOG2, G.FLOG, G.FLOG10, G.FEXP2, G.FEXP, G.FEXP10).scalarize('value');
  on(G.FLOG2).custom(binaryLogarithm, small);
  on(G.FLOG).custom(logarithm(Math.LN2), small);
  on(G.FLOG10).custom(logarithm(Math.log10(2)), small);
  on(G.FEXP2).custom(binaryExponential, small);
  on(G.FEXP).custom(exponential(BASE_E), small);
  on(G.FEXP10).custom(exponential(BASE_10), small);
  toScalars(on(G.FPOW, G.FPOWI, G.FSIN, G.FCOS, G.FSINCOS), gpu);
  on(G.FPOW).custom(power, small);
  on(G.FSIN).custom(inTurns('sin'));
  on(G.FCOS).custom(inTurns('cos'));
  on(G.FPOWI).custom(integerPower);
  on(G.FSINCOS).lower();
}

/** Halves have a median instruction only from GFX9 on. */
const medianOfSingles = floatExpansion((f, dst, ...sources) => {
  if (f.type === s16) {
    const single = f.at(s32);
    const widened = sources.map((source) => single.unary(G.FPEXT, source));
    f.unary(G.FPTRUNC, single.call('fmed3', widened), dst);
  } else f.b.keep();
});

/** A sum in singles would be rounded twice. Doubles hold it exactly wherever that could change the half. */
const fuseHalves: Expansion = (b, mi) => {
  const [x, y, z] = mi.regs(1).map((source) => b.unary(G.FPEXT, s64, source));
  b.unary(G.FPTRUNC, mi.reg(0), b.ternary(mi.opcode, s64, x, y, z, mi.flags));
};

/** The instruction flushes denormals, whatever the mode. */
const multiplyAdd: Expansion = (b, mi) => {
  if (infoOf(b.fn).flushesDenormals(mi.type(0).bits)) b.keep();
  else builderFor(b, mi).mulAdd(mi.reg(1), mi.reg(2), mi.reg(3), mi.reg(0));
};

/** In IEEE mode a signalling NaN would become the result, so it is quieted first. */
function ignoringNaN(opcode: Opcode): Expansion {
  return floatExpansion((f, dst, x, y) => {
    if (!f.mode.ieee) {
      f.b.keep();
      return;
    }
    const isQuiet = (source: Reg): boolean =>
      f.has(InstrFlag.NoNaNs) || ValueTracker.of(f.b.fn).isNeverNaN(source, true);
    const [p, q] = [x, y].map((source) => (isQuiet(source) ? source : f.unary(G.FCANONICALIZE, source)));
    return f.binary(opcode, p, q, dst);
  });
}

/** The instructions already put -0 below +0. */
function propagatingNaN(opcode: Opcode): Expansion {
  return floatExpansion((flagged, dst, x, y) => {
    const f = flagged.plain;
    const extreme = f.binary(opcode, x, y);
    if (flagged.has(InstrFlag.NoNaNs)) f.b.copy(dst, extreme);
    else f.b.copy(dst, f.select(f.test(FloatPredicate.ord, x, y), extreme, f.constant(NaN)));
  });
}

const splitExponent: Expansion = (b, mi) => {
  const f = builderFor(b, mi);
  const x = mi.reg(2);
  let significand = f.call('frexp.mant', [x]);
  let exponent = f.call('frexp.exp', [x], f.type === s16 ? s16 : s32);
  if (f.gpu.hasFractBug) {
    const isFinite = f.test(FloatPredicate.olt, f.plain.unary(G.FABS, x), f.constant(Infinity));
    exponent = b.select(s32, isFinite, exponent, b.constant(s32, 0));
    significand = f.plain.select(isFinite, significand, x);
  }
  b.copy(mi.reg(0), significand);
  b.resize(G.SEXT, mi.reg(1), exponent);
};

/** Clears the bits below the point. */
const truncateDouble = floatExpansion((f, dst, x) => {
  const { b } = f;
  const k = (value: number): Reg => b.constant(s32, value);
  const [, high] = b.unmerge(s32, x);
  const exponent = b.sub(s32, f.plain.call('ubfe', [high, k(20), k(11)], s32), k(1023));
  const sign = b.and(s32, high, k(0x80000000));
  const [fractionMask, zero] = [b.constant(s64, 2 ** 52 - 1), k(0)];
  const signedZero = b.merge(s64, [zero, sign]);
  const whole = b.and(s64, x, b.not(s64, b.ashr(s64, fractionMask, exponent)));
  const last = k(51);
  const [isSmall, isWhole] = [b.test(IntPredicate.slt, exponent, zero), b.test(IntPredicate.sgt, exponent, last)];
  b.select(dst, isWhole, x, b.select(s64, isSmall, signedZero, whole));
});
