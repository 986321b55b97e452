// What SSE has for floats and doubles. A half or an fp128 is an integer, but for the calls that compute with it.
import { G, InstrFlag, IntPredicate, type LLT, type MachineFunction, s16, s32, s64 } from '@gisel/core';
import type { Expansion, LegalityRules, RuleBook } from '@gisel/core/target';
import { INTEGERS } from '../legalize/types.js';
import { environmentOf } from '../windows/system.js';
import { environmentLegality } from './environment.js';
import { JOIN_HALVES, SPLIT_HALVES } from './passing.js';
import { x87Legality } from './x87.js';

const FLOATS = [s32, s64];
const isFloat = (type: LLT): boolean => FLOATS.includes(type);
const isScalar = (type: LLT): boolean => type.isScalar;

const toUnsigned32: Expansion = (b, mi) => b.trunc(mi.reg(0), b.unary(G.FPTOSI, s64, mi.reg(1)));

/** A number with its top bit set is halved first. Its lowest bit stays, so that the one rounding comes out right. */
const fromUnsigned: Expansion = (b, mi) => {
  const [[result, x], float] = [mi.regs(0), mi.type(0)];
  if (mi.has(InstrFlag.NonNegative)) mi.setOpcode(G.SITOFP);
  else if (mi.type(1) === s32) b.unary(G.SITOFP, result, b.zext(s64, x));
  else if (float === s64) {
    const [high, low] = [b.withConstant(G.LSHR, x, 32), b.zextInReg(s64, x, 32)].map((half) =>
      b.unary(G.SITOFP, s64, half),
    );
    b.fadd(result, b.fmul(s64, high, b.fconstant(s64, 2 ** 32)), low);
  } else {
    const isLarge = b.test(IntPredicate.slt, x, 0n);
    const halved = b.or(s64, b.withConstant(G.LSHR, x, 1), b.withConstant(G.AND, x, 1));
    const converted = b.unary(G.SITOFP, float, b.select(s64, isLarge, halved, x));
    b.fadd(result, converted, b.select(float, isLarge, converted, b.fconstant(float, 0)));
  }
};

export const floatLegality: LegalityRules = (rules, subtarget) => {
  const { on } = rules;
  const float = { value: FLOATS };
  const rounds = subtarget.has('sse4.1') && float;
  on(G.FCONSTANT, G.FADD, G.FSUB, G.FMUL, G.FDIV, G.FSQRT, G.FNEG, G.FABS).legal(float);
  on(G.FCOPYSIGN).legal(({ value, sign }) => isFloat(value) && sign === value);
  on(G.FMA).legal(subtarget.has('fma') && float);
  on(G.FFLOOR, G.FCEIL, G.FRINT, G.FNEARBYINT, G.INTRINSIC_TRUNC, G.INTRINSIC_ROUNDEVEN).legal(rounds);
  on(G.FCMP).legal({ result: INTEGERS, source: FLOATS }).atLeast('result', s32, { source: FLOATS });
  on(JOIN_HALVES, SPLIT_HALVES).legal();
  if (environmentOf(subtarget.machine) === 'msvc') microsoftLibrary(rules);
  x87Legality(rules, subtarget);
  environmentLegality(rules, subtarget);
  conversions(rules);
};

/** Microsoft's runtime has no `ldexpf`, `frexpf` or `__powidf2`. A double holds any exponent exactly. */
function microsoftLibrary({ on }: RuleBook): void {
  on(G.FLDEXP, G.STRICT_FLDEXP, G.FFREXP, G.FPOWI).atLeast('value', s64, { value: s32 });
  on(G.FPOWI).custom((b, mi) => b.binary(G.FPOW, mi.reg(0), mi.reg(1), b.unary(G.SITOFP, s64, mi.reg(2))), {
    value: s64,
  });
}

function conversions({ on }: RuleBook): void {
  on(G.FPEXT).legal({ result: s64, source: s32 }).libcall({ result: s32, source: s16 });
  on(G.FPTRUNC).legal({ result: s32, source: s64 }).libcall({ result: isScalar });
  on(G.FPTOSI, G.INTRINSIC_LRINT, G.INTRINSIC_LLRINT).legal({ result: INTEGERS, source: FLOATS });
  on(G.FPTOUI).custom(toUnsigned32, { result: s32, source: FLOATS }).lower({ result: s64, source: FLOATS });
  on(G.FPTOSI, G.FPTOUI).atLeast('result', s32, { source: FLOATS });
  on(G.SITOFP).legal({ result: FLOATS, source: INTEGERS });
  on(G.UITOFP).custom(fromUnsigned, { result: FLOATS, source: INTEGERS });
  on(G.SITOFP, G.UITOFP).atLeast('source', s32, { result: FLOATS });
}

export const prefersFma = ({ subtarget }: MachineFunction, type: LLT): boolean => isFloat(type) && subtarget.has('fma');
