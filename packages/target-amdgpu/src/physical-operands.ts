// What instructions do to a physical register, or to any part of it.
import { type Block, type Instr, isPhysical, type Reg } from '@gisel/core';
import { R, registers } from './registers.js';

const touches = (mi: Instr, i: number, reg: Reg): boolean => isPhysical(mi.reg(i)) && registers.overlap(mi.reg(i), reg);

export function readsPhysical(mi: Instr, reg: Reg): boolean {
  for (let i = 0; i < mi.numOperands; i++) if (mi.isUse(i) && touches(mi, i, reg)) return true;
  return false;
}

export function writesPhysical(mi: Instr, reg: Reg): boolean {
  for (let i = 0; i < mi.numOperands; i++) if (mi.isDef(i) && touches(mi, i, reg)) return true;
  return false;
}

/** It writes `reg`, or is a call that does not preserve it. */
export function clobbers(mi: Instr, reg: Reg): boolean {
  for (let i = 0; i < mi.numOperands; i++) {
    if (mi.isDef(i) ? touches(mi, i, reg) : mi.objectIf(i, 'register-mask')?.preserves(reg) === false) return true;
  }
  return false;
}

/** Whether SCC is live before `start`, or without one at the end of `block`. */
export function isSccLive(block: Block, start: Instr | undefined): boolean {
  for (let mi = start; mi; mi = mi.next) {
    if (mi.reads(R.scc)) return true;
    if (mi.opcode.isCall || writesPhysical(mi, R.scc)) return false;
  }
  return block.successors.some(({ liveIns }) => liveIns.includes(R.scc));
}
