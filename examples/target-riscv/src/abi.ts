// The frame, and how the allocator moves and spills registers.
import type { Reg, Subtarget } from '@gisel/core';
import { type RegisterUsage, callMarkers, framePointers, scalarFrame, scalarMoves } from '@gisel/core/target';
import { BNE } from './instructions/control.js';
import { DOUBLE, SINGLE } from './instructions/float.js';
import { ADD, ADDI, AND, LD, LI, MV, SD, SUB } from './instructions/integer.js';
import { instructions } from './instructions/operands.js';
import { FP, GP, RA, S1, SP, T6, TP, X, ZERO, calleeSaved, gpr, most } from './registers.js';

export const frame = scalarFrame(
  {
    stackPointer: SP,
    framePointer: FP,
    basePointer: S1,
    returnAddress: RA,
    pointerClass: gpr,
    reach: 2048,
    ...callMarkers(instructions, SP),
    prologue(frame) {
      frame.allocate(frame.size);
      frame.store(frame.saves);
      // The ABI's frame record: `ra` and the caller's `s0` lie right below where `s0` points.
      if (frame.hasFramePointer) frame.setFramePointer(frame.saves[0].depth - 8);
    },
    probes: {
      touch: (b) => b.insert(LD, [ZERO, SP, 0]),
      branchUnlessAt: (b, reg, target) => b.insert(BNE, [SP, reg, target]),
    },
  },
  { addImmediate: ADDI, add: ADD, subtract: SUB, and: AND, constant: (b, value) => b.insert(LI, [gpr, value]).reg(0) },
);

/** `-ffixed-xN` leaves a register to the program: it is neither allocated nor saved. */
function registerLists(subtarget: Subtarget): Record<'fixed' | 'reserved' | 'saved', Reg[]> {
  const fixed = X.filter((reg, n) => reg !== SP && subtarget.has(`reserve-x${n}`));
  const saved = calleeSaved.preserved.filter((reg) => !fixed.includes(reg));
  return { fixed, reserved: [ZERO, GP, TP, T6, ...fixed], saved };
}

const FLOATS = [SINGLE, DOUBLE];

export const registerUsage: RegisterUsage = {
  reserved(fn) {
    const { fixed, reserved } = fn.subtarget.get(registerLists);
    if (!fixed.some((reg) => framePointers(fn).includes(reg))) return reserved;
    throw fn.error(undefined, 'this frame needs x8, or x9 too, as a pointer: reserve another register');
  },
  constants: [ZERO],
  exceptionRegisters: [X[10], X[11]],
  calleeSaved: (fn) => fn.subtarget.get(registerLists).saved,
  preservingConventions: { preserve_mostcc: most },
  ...scalarMoves({
    copies: [
      [gpr, gpr, MV],
      ...FLOATS.map(({ regClass, move }) => [regClass, regClass, move] as const),
      ...FLOATS.map(({ regClass, fromInteger }) => [regClass, gpr, fromInteger] as const),
      ...FLOATS.map(({ regClass, toInteger }) => [gpr, regClass, toInteger] as const),
    ],
    spills: [[gpr, SD, LD], ...FLOATS.map(({ regClass, store, load }) => [regClass, store, load] as const)],
  }),
};
