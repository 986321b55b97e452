// Floats and doubles. A half is converted to compute with it, and an fp128 is an integer but for the calls that do.
import { G, type LLT, type MachineFunction, s128, s16, s32, s64 } from '@gisel/core';
import type { Expansion, LegalityRules } from '@gisel/core/target';
import { FROM_HALF, JOIN_HALVES, SPLIT_HALVES, TO_HALF } from './opcodes.js';
import { SCALARS } from './types.js';

const isScalar = (type: LLT): boolean => type.isScalar;

const fromHalf: Expansion = (b, mi) => b.insert(FROM_HALF, [mi.reg(0), b.anyext(s32, mi.reg(1))]);
const toHalf: Expansion = (b, mi) => b.trunc(mi.reg(0), b.insert(TO_HALF, [s32, mi.reg(1)]).reg(0));

export const floatLegality: LegalityRules = ({ on }) => {
  const floats = { value: SCALARS };
  const conversions = { result: SCALARS, source: SCALARS };
  on(G.FCONSTANT, G.FADD, G.FSUB, G.FMUL, G.FDIV, G.FMA, G.FSQRT, G.FNEG, G.FABS).legal(floats);
  on(G.FMINNUM, G.FMAXNUM, G.FMINIMUM, G.FMAXIMUM).legal(floats);
  on(G.FFLOOR, G.FCEIL, G.FRINT, G.FNEARBYINT, G.INTRINSIC_TRUNC, G.INTRINSIC_ROUND, G.INTRINSIC_ROUNDEVEN).legal(
    floats,
  );
  on(G.FCOPYSIGN).legal({ value: s32, sign: s32 }, { value: s64, sign: s64 });
  // For inline assembly that has an fp128 in a register.
  on(G.MERGE_VALUES).legal({ result: s128, source: s64 });
  on(G.UNMERGE_VALUES).legal({ result: s64, source: s128 });
  on(JOIN_HALVES, SPLIT_HALVES, FROM_HALF, TO_HALF).legal();

  on(G.FPEXT).legal(conversions).custom(fromHalf, { result: SCALARS, source: s16 });
  on(G.FPTRUNC).legal(conversions).custom(toHalf, { result: s16, source: SCALARS }).libcall({ result: isScalar });
  on(G.FCMP, G.FPTOSI, G.FPTOUI, G.FPTOSI_SAT, G.FPTOUI_SAT, G.SITOFP, G.UITOFP).legal(conversions);
  on(G.LROUND, G.LLROUND, G.INTRINSIC_LRINT, G.INTRINSIC_LLRINT).legal(conversions);
  on(G.FCMP, G.FPTOSI, G.FPTOUI).atLeast('result', s32, { source: SCALARS });
  on(G.SITOFP, G.UITOFP).atLeast('source', s32, { result: SCALARS });
};

export const prefersFma = (_: MachineFunction, type: LLT): boolean => SCALARS.includes(type.element);
