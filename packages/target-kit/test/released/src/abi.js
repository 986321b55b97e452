// The stack frame, the calling convention, and how the allocator moves and spills registers.
/** @import { RegisterUsage } from '@gisel/core/target' */
import { callMarkers, registerCalls, scalarFrame, scalarMoves } from '@gisel/core/target';
import { ADD, ADDI, AND, CALL, JALR, LI, LW, MV, RET, SUB, SW, instructions } from './instructions.js';
import { ARGUMENTS, GP, RA, S0, S1, SP, TP, ZERO, calleeSaved, gpr } from './registers.js';

export const frame = scalarFrame(
  {
    stackPointer: SP,
    framePointer: S0,
    basePointer: S1,
    returnAddress: RA,
    pointerClass: gpr,
    // How far the offset of a load or store goes.
    reach: 2048,
    ...callMarkers(instructions, SP),
  },
  { addImmediate: ADDI, add: ADD, subtract: SUB, and: AND, constant: (b, value) => b.insert(LI, [gpr, value]).reg(0) },
);

export const calls = registerCalls({
  frame,
  arguments: { integers: ARGUMENTS },
  results: { integers: ARGUMENTS.slice(0, 2) },
  preserved: calleeSaved,
  call: CALL,
  callIndirect: JALR,
  return: RET,
});

const RESERVED = [ZERO, GP, TP];

/** @type {RegisterUsage} */
export const registerUsage = {
  reserved: () => RESERVED,
  constants: [ZERO],
  calleeSaved: () => calleeSaved.preserved,
  ...scalarMoves({ copies: [[gpr, gpr, MV]], spills: [[gpr, SW, LW]] }),
};
