// What RV64 has beyond the basics. Core brings everything else down to this: i128 to pairs, fp128 to library calls.
import { G, s32, s64 } from '@gisel/core';
import { type Checking, scalarLegality } from '@gisel/core/target';
import { UPDATES } from './instructions/atomic.js';

/** Of integers and floats alike. */
const SIZES = [s32, s64];

export const legality = scalarLegality(SIZES, ({ on }) => {
  on(G.SDIV, G.UDIV, G.SREM, G.UREM).legal({ value: SIZES }).atLeast('value', s32);
  on(G.SMULH, G.UMULH).legal({ value: s64 });
  on(G.ATOMIC_CMPXCHG, ...Object.values(UPDATES)).legal({ value: SIZES, memory: ({ isAligned }) => isAligned });
  on(G.DEBUGTRAP).legal();
  on(G.READCYCLECOUNTER, G.READSTEADYCOUNTER).legal({ value: s64 });
  on(G.GET_ROUNDING).legal({ value: s32 });

  on(G.FCONSTANT, G.FADD, G.FSUB, G.FMUL, G.FDIV, G.FMA, G.FSQRT, G.FNEG, G.FABS).legal({ value: SIZES });
  on(G.FMINNUM, G.FMAXNUM, G.FMINIMUMNUM, G.FMAXIMUMNUM).legal({ value: SIZES });
  on(G.FCOPYSIGN).legal({ value: s32, sign: s32 }, { value: s64, sign: s64 });
  on(G.FCMP, G.FPEXT, G.FPTRUNC, G.FPTOSI, G.FPTOUI, G.SITOFP, G.UITOFP).legal({ result: SIZES, source: SIZES });
  on(G.FCMP).atLeast('result', s32);
});

const ROUNDING = [G.SET_ROUNDING, G.INTRINSIC_FPTRUNC_ROUND];
const ENVIRONMENT = [G.GET_FPENV, G.SET_FPENV, G.RESET_FPENV, G.GET_FPMODE, G.SET_FPMODE, G.RESET_FPMODE];

/** What `gisel target check` would otherwise report. */
export const checking: Checking = {
  omissions: () => [
    { of: [...ROUNDING, ...ENVIRONMENT], because: 'the floating-point environment is left to the C library' },
  ],
};
