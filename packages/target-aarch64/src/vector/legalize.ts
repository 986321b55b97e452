// What NEON does with the native vectors. Core computes all else lane by lane.
import { G, type LLT, type Opcode, s32 } from '@gisel/core';
import type { LegalityRules, Query } from '@gisel/core/target';
import { isAlignedEnough } from '../legalize/memory.js';
import { isAddress } from '../legalize/types.js';
import * as expand from './expand-arithmetic.js';
import { buildVector, extractElement, insertElement, reduce, selectWhole, unmerge } from './expand-lanes.js';
import { intrinsicExpansion } from './intrinsics.js';
import { isNative, withLanesOf } from './types.js';

const SATURATING = [G.SADDSAT, G.UADDSAT, G.SSUBSAT, G.USUBSAT, G.SSHLSAT, G.USHLSAT];
const MIN_MAX = [G.SMIN, G.SMAX, G.UMIN, G.UMAX];
const COUNTS = [G.CTLZ, G.CTLZ_ZERO_UNDEF, G.CTTZ, G.CTTZ_ZERO_UNDEF, G.CTPOP];
const PLAIN = [G.ADD, G.SUB, G.AND, G.OR, G.XOR, G.SHL, G.LSHR, G.ASHR, ...SATURATING];
const ROTATIONS = [G.ROTL, G.ROTR, G.FSHL, G.FSHR];
// prettier-ignore
const FLOAT = [
  G.FADD, G.FSUB, G.FMUL, G.FDIV, G.FMA, G.FSQRT, G.FNEG, G.FABS, G.FMINNUM, G.FMAXNUM, G.FMINIMUM, G.FMAXIMUM,
  G.FFLOOR, G.FCEIL, G.FRINT, G.FNEARBYINT, G.INTRINSIC_TRUNC, G.INTRINSIC_ROUND, G.INTRINSIC_ROUNDEVEN,
];

/** Those below whose operands all have one type. */
// prettier-ignore
export const LANEWISE_INTEGER: readonly Opcode[] = [
  ...PLAIN, ...MIN_MAX, ...COUNTS, ...ROTATIONS, G.MUL, G.UMULH, G.SMULH, G.ABS, G.ABDS, G.ABDU, G.BSWAP, G.BITREVERSE,
];
export const LANEWISE_FLOAT: readonly Opcode[] = [...FLOAT, G.FCOPYSIGN];

/** A vector of pointers is only held, as inline assembly may ask. */
const isHeld = (type: LLT): boolean => isNative(type) || (type.lanes === 2 && isAddress(type.element));

/** All roles have one type, which passes the test. */
const uniform =
  (test: (type: LLT) => boolean) =>
  (query: Query<never>): boolean => {
    const types = query.opcode.roles.map((role) => (query as Query)[role]);
    return test(types[0]) && types.every((type) => type === types[0]);
  };

const doubles = (narrow: LLT, wide: LLT): boolean =>
  narrow.bits === 64 && wide.bits === 128 && isNative(narrow) && isNative(wide);

const [any, short, floats] = [isNative, withLanesOf(8, 16, 32), withLanesOf(32, 64)].map(uniform);

const moves: LegalityRules = ({ on }, subtarget) => {
  on(G.IMPLICIT_DEF, G.FREEZE, G.PHI).legal({ value: isHeld });
  on(G.LOAD, G.STORE).legal(
    ({ value, address, memory }) =>
      isHeld(value) &&
      isAddress(address) &&
      memory.bits === value.bits &&
      !memory.isAtomic &&
      isAlignedEnough(memory, subtarget),
  );
  const fillsRegister = (type: LLT): boolean => isHeld(type) || (type.isScalar && type.bits === 64);
  on(G.BITCAST).legal({ result: fillsRegister, source: fillsRegister });
  on(G.PTRTOINT, G.INTTOPTR).legal(
    ({ result, source }) => isHeld(result) && isHeld(source) && result.bits === source.bits,
  );
  on(G.SHUFFLE_VECTOR).legal(any);
  on(G.CONCAT_VECTORS).legal({ result: isNative, source: isNative });
  on(G.EXTRACT_SUBVECTOR).legal(({ result, source }) => doubles(result, source));
  on(G.BUILD_VECTOR).custom(buildVector, { result: isNative });
  on(G.UNMERGE_VALUES).custom(
    unmerge,
    ({ result, source }) =>
      isNative(source) && (result === source.element || (isNative(result) && result.element === source.element)),
  );
  on(G.EXTRACT_VECTOR_ELT).custom(extractElement, { vector: isNative });
  on(G.INSERT_VECTOR_ELT).custom(insertElement, { vector: isNative });
  on(G.SELECT).custom(selectWhole, { value: isNative, condition: (type) => type.isScalar });
};

const arithmetic: LegalityRules = ({ on }) => {
  on(...PLAIN, G.ICMP).legal(any);
  on(G.MUL).custom(expand.multiply, any);
  on(G.UMULH, G.SMULH).custom(expand.multiplyHigh, short);
  on(G.ABS).custom(expand.absolute, any);
  on(...MIN_MAX, G.ABDS, G.ABDU, G.CTLZ, G.CTLZ_ZERO_UNDEF).legal(short);
  on(...MIN_MAX).custom(expand.minMax, any);
  on(G.ABDS, G.ABDU).custom(expand.absoluteDifference, any);
  on(G.CTPOP, G.BITREVERSE).legal(uniform(withLanesOf(8)));
  on(G.CTPOP).custom(expand.popCount, any);
  on(G.CTTZ, G.CTTZ_ZERO_UNDEF).custom(expand.countTrailingZeros, any);
  on(G.BSWAP, G.BITREVERSE).custom(expand.reverse, any);
  on(...ROTATIONS).custom(expand.funnelShift, any);
  on(G.SEXT_INREG).lower(any);

  on(...FLOAT, G.FCMP, G.SITOFP, G.UITOFP, G.FPTOSI, G.FPTOUI, G.FPTOSI_SAT, G.FPTOUI_SAT).legal(floats);
  on(G.FNEG, G.FABS).custom(expand.changeSign, uniform(withLanesOf(16)));
  on(G.FCOPYSIGN).custom(expand.copySign, any);
  on(G.ZEXT, G.SEXT, G.ANYEXT, G.FPEXT).legal(({ result, source }) => doubles(source, result));
  on(G.TRUNC, G.TRUNC_SSAT_S, G.TRUNC_SSAT_U, G.TRUNC_USAT_U, G.FPTRUNC).legal(({ result, source }) =>
    doubles(result, source),
  );
};

const reductions: LegalityRules = ({ on }) => {
  const minMax = [G.VECREDUCE_SMIN, G.VECREDUCE_SMAX, G.VECREDUCE_UMIN, G.VECREDUCE_UMAX];
  const floatMinMax = [G.VECREDUCE_FMAX, G.VECREDUCE_FMIN, G.VECREDUCE_FMAXIMUM, G.VECREDUCE_FMINIMUM];
  const isAcross = ({ opcode, source }: Query<'source'>): boolean =>
    isNative(source) && (source.elementBits < 64 || opcode === G.VECREDUCE_ADD);
  on(G.VECREDUCE_ADD, ...minMax)
    .custom(
      (b, mi) => b.convertResult(mi, 0, s32, G.TRUNC),
      (query) => isAcross(query) && query.result.bits < 32,
    )
    .legal((query) => isAcross(query) && query.result.bits === Math.max(32, query.source.elementBits));
  on(G.VECREDUCE_FADD, ...floatMinMax).legal({ source: withLanesOf(32, 64) });
  on(G.VECREDUCE_AND, G.VECREDUCE_OR, G.VECREDUCE_XOR, G.VECREDUCE_MUL).custom(reduce, {
    source: withLanesOf(8, 16, 32),
  });
};

export const vectorLegality: LegalityRules = (rules, subtarget) => {
  for (const part of [moves, arithmetic, reductions]) part(rules, subtarget);
  rules.intrinsics(intrinsicExpansion);
};
