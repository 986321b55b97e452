// Calls and returns under AAPCS64.
import { type Assignment, callInstructions, conventionCalls } from '@gisel/core/target';
import { frame } from '../frame.js';
import { op } from '../instructions/index.js';
import { preserved } from '../register-usage.js';
import { X } from '../registers.js';
import { classify } from './aggregates.js';
import { placeArguments, placeResult } from './placement.js';
import { receiveVariadic, vaList } from './variadic.js';

export const calls = conventionCalls<Assignment>({
  ...callInstructions({
    frame,
    preserved,
    call: op('BL'),
    callIndirect: op('BLR'),
    return: op('RET'),
    // No epilogue writes it, and `bti c` lets a jump through it land.
    tailCall: { direct: op('TAIL_B'), indirect: op('TAIL_BR'), through: X[17] },
  }),
  placeArguments: ({ args }, subtarget) => placeArguments(args, subtarget),
  placeResult,
  classify,
  // The dynamic linker may overwrite the static chain.
  survivesStubs: (reg) => reg !== X[15],
  receiveVariadic,
  vaList: () => vaList,
});
