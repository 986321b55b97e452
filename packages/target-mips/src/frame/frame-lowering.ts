// How o32 code moves its stack pointer and reaches into its frame, whatever the frame's size.
import type { Builder, Reg } from '@gisel/core';
import { type FrameLowering, callMarkers, fitsSigned, fitsUnsigned, scalarFrame } from '@gisel/core/target';
import { MIPS, instructions } from '../instructions/index.js';
import { F, FP, RA, S, SP, ZERO, gpr32, registers } from '../registers.js';
import { hasMsa } from '../subtarget.js';
import { highHalf, lowHalf } from './halves.js';
import { expandStackMoves } from './stack-moves.js';

const REACH = 2 ** 15;
const VECTOR_REACH = 2 ** 9;

function loadImmediate(b: Builder, value: number): Reg {
  if (fitsSigned(value, 16)) return b.insert(MIPS.ADDiu, [gpr32, ZERO, value]).reg(0);
  if (fitsUnsigned(value, 16)) return b.insert(MIPS.ORi, [gpr32, ZERO, value]).reg(0);
  const reg = b.insert(MIPS.LUi, [gpr32, highHalf(value)]).reg(0);
  if (lowHalf(value) !== 0) b.insert(MIPS.ADDiu, [reg, reg, lowHalf(value)]);
  return reg;
}

export const frameLowering: FrameLowering = scalarFrame(
  {
    stackPointer: SP,
    framePointer: FP,
    basePointer: S[7],
    returnAddress: RA,
    pointerClass: gpr32,
    ...callMarkers(instructions, SP),
    reach: REACH,
    shortestReach: (fn) => (hasMsa(fn.subtarget) ? VECTOR_REACH : REACH),

    probes: {
      touch: (b) => b.insert(MIPS.LW, [ZERO, SP, 0]),
      branchUnlessAt: (b, reg, target) => b.insert(MIPS.BNE, [SP, reg, target]),
    },

    beforeLayout: expandStackMoves,
    describesEpilogues: (fn) => !fn.machine.options.matchLLVM,

    // Unwinders know a double as two singles, whichever the width of the FPU.
    unwindParts(fn, reg) {
      const { bits, encoding = 0 } = registers.info(reg);
      if (bits === 32) return [reg];
      const halves = F.slice(encoding, encoding + 2);
      return fn.machine.dataLayout.isBigEndian ? halves.reverse() : halves;
    },
  },
  { addImmediate: MIPS.ADDiu, add: MIPS.ADDu, subtract: MIPS.SUBu, and: MIPS.AND, constant: loadImmediate },
);
