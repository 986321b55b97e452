// Floating point belongs to the vector unit. The scalar unit can only change a sign, which is logic.
import { G } from '@gisel/core';
import type { BankRowsFor } from '@gisel/core/target';
import { AG, FROM_BYTE } from '../instructions/generic.js';
import { hasScalarSource, sgpr, vgpr } from './common.js';

export function floatRows(on: BankRowsFor): void {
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
