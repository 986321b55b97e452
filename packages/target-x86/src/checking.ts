// What `gisel target check` finds, and we accept.
import { G } from '@gisel/core';
import type { Checking } from '@gisel/core/target';

export const checking: Checking = {
  omissions: () => [
    { of: [G.INTRINSIC_FPTRUNC_ROUND], because: 'no instruction before AVX-512 names its own rounding mode' },
    { of: [G.GET_FPENV, G.SET_FPENV], because: 'the environment has 256 bits, and is not read in parts' },
  ],
};
