// Calls and returns under AAPCS64.
import {
  type Assignment,
  type Convention,
  alignUp,
  callInstructions,
  chooseCalls,
  conventionCalls,
} from '@gisel/core/target';
import { darwinConvention } from '../darwin/calls.js';
import { isDarwin } from '../darwin/system.js';
import { frame } from '../frame.js';
import { op } from '../instructions/index.js';
import { preserved } from '../register-usage.js';
import { X } from '../registers.js';
import { classify } from './aggregates.js';
import { placeArguments, placeResult } from './placement.js';
import { receiveVariadic, vaList } from './variadic.js';

const aapcs64: Convention<Assignment> = {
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
  poppedSize: ({ stackSize }) => alignUp(stackSize, 16),
  receiveVariadic,
  vaList: () => vaList,
};

const [standard, apple] = [aapcs64, { ...aapcs64, ...darwinConvention }].map(conventionCalls);

export const calls = chooseCalls(({ triple }) => (isDarwin(triple) ? apple : standard));
