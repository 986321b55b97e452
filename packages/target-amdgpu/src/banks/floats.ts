// Floating point belongs to the vector unit. Until GFX11.5 the scalar unit can only change a sign, which is logic.
import { G, type Instr, LLT, s16, s32 } from '@gisel/core';
import type { BankRowsFor } from '@gisel/core/target';
import { Gpu } from '../gpu.js';
import { AG, FROM_BYTE } from '../instructions/generic.js';
import { hasScalarSource, isScalar, sgpr, vgpr } from './common.js';

const fits = (mi: Instr, i: number): boolean => mi.type(i) === s32 || mi.type(i) === s16;

function scalarRows(on: BankRowsFor): void {
  const sized =
    (result: LLT, source: LLT) =>
    (mi: Instr): boolean =>
      isScalar(mi) && mi.type(0) === result && mi.type(1) === source;
  on(
    G.FADD,
    G.FSUB,
    G.FMUL,
    G.FMA,
    G.FMINNUM,
    G.FMAXNUM,
    G.FMINNUM_IEEE,
    G.FMAXNUM_IEEE,
    G.FCEIL,
    G.FFLOOR,
    G.INTRINSIC_TRUNC,
    G.INTRINSIC_ROUNDEVEN,
  ).map([sgpr], { if: (mi) => isScalar(mi) && fits(mi, 0) });
  on(G.FPTOSI, G.FPTOUI, G.SITOFP, G.UITOFP).map([sgpr], { if: sized(s32, s32) });
  on(G.FPEXT).map([sgpr], { if: sized(s32, s16) });
  on(G.FPTRUNC).map([sgpr], { if: sized(s16, s32) });
}

/** It has no comparison that always or never holds. */
export const comparesScalarFloats = (mi: Instr): boolean =>
  isScalar(mi) && fits(mi, 2) && mi.object(1, 'predicate').outcomes % 15 !== 0;

export function floatRows(on: BankRowsFor, gpu: Gpu): void {
  if (gpu.hasScalarFloats) scalarRows(on);
  on(G.FNEG, G.FABS).map([sgpr], { if: hasScalarSource }).map([vgpr]);

  on(G.FADD, G.FSUB, G.FMUL, G.FMA, G.FMAD, G.FLDEXP, G.FCANONICALIZE, G.FCOPYSIGN).map([vgpr]);
  on(G.STRICT_FADD, G.STRICT_FSUB, G.STRICT_FMUL, G.STRICT_FMA, G.STRICT_FLDEXP).map([vgpr]);
  on(G.FMINNUM, G.FMAXNUM, G.FMINNUM_IEEE, G.FMAXNUM_IEEE, G.FMINIMUMNUM, G.FMAXIMUMNUM).map([vgpr]);
  on(G.FMINIMUM, G.FMAXIMUM, AG.FMIN_LEGACY, AG.FMAX_LEGACY, AG.FMED3, AG.CLAMP).map([vgpr]);
  on(G.FSQRT, G.FEXP2, G.FLOG2, AG.RCP_IFLAG).map([vgpr]);
  on(G.FCEIL, G.FFLOOR, G.FRINT, G.INTRINSIC_TRUNC, G.INTRINSIC_ROUNDEVEN).map([vgpr]);
  on(G.FPEXT, G.FPTRUNC, G.INTRINSIC_FPTRUNC_ROUND, G.FPTOSI, G.FPTOUI, G.SITOFP, G.UITOFP).map([vgpr]);
  on(G.FPTOSI_SAT, G.FPTOUI_SAT).map([vgpr]);
  on(...FROM_BYTE).map([vgpr]);
}
