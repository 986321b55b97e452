// The instruction after a branch or call runs before control moves. This pass puts one there, in one bundle with the
// branch: a nop, or above -O0 something useful if it can. On r6 it prefers the compact form of the branch, which has no
// such slot.
import { Builder, type Instr, type MachineFunction, type Opcode, type Pass, Pseudo } from '@gisel/core';
import { findPredecessors } from '@gisel/core/target';
import { MIPS, instructions } from '../instructions/index.js';
import { ZERO } from '../registers.js';
import { isR6 } from '../subtarget.js';
import { addNop, separateBranches, slotOf } from './branches.js';
import { fillSlots } from './slot-filler.js';

export const fillDelaySlots: Pass = {
  name: 'mips-delay-slot-filler',
  run(fn) {
    const prefersCompact = isR6(fn.subtarget);
    const open: Instr[] = [];
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        if (!movesControl(mi) || !instructions.row(mi.opcode)?.delaySlot || slotOf(mi)) continue;
        if (!(prefersCompact && makeCompact(mi))) open.push(mi);
      }
    }
    const b = new Builder(fn);
    for (const mi of fn.machine.options.optLevel > 0 ? fillUsefully(fn, open) : open) addNop(b, mi);
  },
};

/** Returns the branches for which nothing was found. */
function fillUsefully(fn: MachineFunction, open: readonly Instr[]): Instr[] {
  for (let block = fn.firstBlock; block; block = block.next) separateBranches(block);
  findPredecessors(fn);
  const unfilled = fillSlots(fn, open);
  // A call may now read a register that its slot writes.
  fn.properties.tracksRegLiveness = false;
  findPredecessors(fn);
  return unfilled;
}

const movesControl = ({ opcode }: Instr): boolean => opcode.isTerminator || opcode.isCall;

/** Returns false if it has no compact form. */
function makeCompact(mi: Instr): boolean {
  switch (mi.opcode) {
    case MIPS.B:
      mi.setOpcode(MIPS.BC);
      return true;
    case MIPS.BEQ:
      return makeCompactComparison(mi, MIPS.BEQC, MIPS.BEQZC);
    case MIPS.BNE:
      return makeCompactComparison(mi, MIPS.BNEC, MIPS.BNEZC);
    case MIPS.JR:
    case MIPS.PseudoIndirectBranch:
    case MIPS.PseudoReturn:
      mi.setOpcode(MIPS.JIC).insertImm(1, 0);
      return true;
    case MIPS.JALRPseudo:
      mi.setOpcode(MIPS.JIALC).insertImm(1, 0);
      return true;
    default:
      return false;
  }
}

function makeCompactComparison(mi: Instr, ofTwo: Opcode, withZero: Opcode): boolean {
  if (mi.reg(0) === mi.reg(1)) return false;
  const zero = mi.regs(0, 2).indexOf(ZERO);
  if (zero < 0) mi.setOpcode(ofTwo);
  else mi.setOpcode(withZero).removeOperand(zero);
  return true;
}

/** A compact branch that may fall through must not be followed by another branch. */
export function guardForbiddenSlots(fn: MachineFunction): void {
  const b = new Builder(fn);
  let exposed: Instr | undefined;
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let mi = block.first; mi; mi = mi.next) {
      if (mi.opcode.isMeta) continue;
      if (exposed && (movesControl(mi) || mi.opcode === Pseudo.INLINEASM)) addNop(b, exposed);
      exposed = instructions.row(mi.opcode)?.forbiddenSlot ? mi : undefined;
    }
  }
  if (exposed) addNop(b, exposed);
}
