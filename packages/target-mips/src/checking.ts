// What `gisel target check` would find if it were not declared here.
import { G } from '@gisel/core';
import type { Checking } from '@gisel/core/target';

export const checking: Checking = {
  omissions: () => [
    {
      of: [
        G.GET_FPENV,
        G.SET_FPENV,
        G.RESET_FPENV,
        G.GET_FPMODE,
        G.SET_FPMODE,
        G.RESET_FPMODE,
        G.SET_ROUNDING,
        G.INTRINSIC_FPTRUNC_ROUND,
      ],
      because: 'of the floating-point environment, only the rounding mode can be read, and nothing can be set',
    },
  ],
};
