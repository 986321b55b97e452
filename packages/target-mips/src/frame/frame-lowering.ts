// How o32 code moves its stack pointer and reaches into its frame, whatever the frame's size.
import type { Builder, Instr, Reg } from '@gisel/core';
import { type FrameLowering, fitsSigned, fitsUnsigned } from '@gisel/core/target';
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

function addressOf(b: Builder, base: Reg, offset: number): Reg {
  if (fitsSigned(offset, 16)) return b.insert(MIPS.ADDiu, [gpr32, base, offset]).reg(0);
  const reg = loadImmediate(b, offset);
  return b.insert(MIPS.ADDu, [reg, base, reg]).reg(0);
}

function accepts(mi: Instr, i: number, value: number): boolean {
  const range = instructions.row(mi.opcode)?.operands.at(i)?.range;
  return range !== undefined && value >= range.min && value <= range.max && value % (range.step ?? 1) === 0;
}

export const frameLowering: FrameLowering = {
  stackPointer: SP,
  framePointer: FP,
  basePointer: S[7],
  returnAddress: RA,
  pointerClass: gpr32,
  callSetup: MIPS.ADJCALLSTACKDOWN,
  callTeardown: MIPS.ADJCALLSTACKUP,
  reach: REACH,
  shortestReach: (fn) => (hasMsa(fn.subtarget) ? VECTOR_REACH : REACH),

  addImmediate(b, reg, bytes) {
    if (fitsSigned(bytes, 16)) b.insert(MIPS.ADDiu, [reg, reg, bytes]);
    else b.insert(bytes < 0 ? MIPS.SUBu : MIPS.ADDu, [reg, reg, loadImmediate(b, Math.abs(bytes))]);
  },

  alignDown(b, reg, align) {
    b.insert(MIPS.AND, [reg, reg, loadImmediate(b, -align)]);
  },

  // A frame object is always followed by an offset into it.
  resolve(b, mi, i, base, objectOffset) {
    const offset = objectOffset + mi.imm(i + 1);
    const kept = accepts(mi, i + 1, offset) ? offset : accepts(mi, i + 1, REACH - 1) ? lowHalf(offset) : 0;
    mi.setReg(i, kept === offset ? base : addressOf(b, base, offset - kept)).setImm(i + 1, kept);
  },

  beforeLayout: expandStackMoves,

  // Unwinders know a double as two singles, whichever the width of the FPU.
  unwindParts(fn, reg) {
    const { bits, encoding = 0 } = registers.info(reg);
    if (bits === 32) return [reg];
    const halves = F.slice(encoding, encoding + 2);
    return fn.machine.dataLayout.bigEndian ? halves.reverse() : halves;
  },
};
