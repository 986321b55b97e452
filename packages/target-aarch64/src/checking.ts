// What `gisel target check` finds, and we accept.
import { G, s32 } from '@gisel/core';
import type { Checking } from '@gisel/core/target';

export const checking: Checking = {
  omissions: () => [
    { of: [G.INTRINSIC_FPTRUNC_ROUND], because: 'no conversion between floats names its own rounding mode' },
    { of: [G.GET_FPENV, G.SET_FPENV], where: ([type]) => type === s32, because: 'the environment has 64 bits' },
    { of: ['ubfiz', 'negs'], because: 'aliases of one instruction overlap' },
  ],
};
