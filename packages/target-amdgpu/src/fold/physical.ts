// Whether VCC is free at an instruction. Searches are short, which keeps the pass linear.
import { type Instr, type Reg, RegFlag } from '@gisel/core';
import { clobbers, readsPhysical } from '../physical-operands.js';
import { R, registers } from '../registers.js';

export const SEARCH_LIMIT = 20;

/** The operand that writes all of VCC, or -1. */
function vccResult(mi: Instr): number {
  for (let i = 0; i < mi.numOperands; i++) if (mi.isDef(i) && mi.reg(i) === R.vcc) return i;
  return -1;
}

const holdsVcc = (liveIns: readonly Reg[]): boolean => liveIns.some((reg) => registers.overlap(reg, R.vcc));

/** Whether VCC certainly holds nothing that `at` or a later instruction reads. */
export function isVccFree(at: Instr): boolean {
  if (!at.fn.properties.tracksRegLiveness) return false;
  let mi: Instr | undefined = at;
  for (let left = SEARCH_LIMIT; mi && left > 0; mi = mi.next, left--) {
    if (readsPhysical(mi, R.vcc)) return false;
    if (vccResult(mi) >= 0) return true;
  }
  if (!mi) return !at.block.successors.some((successor) => holdsVcc(successor.liveIns));
  mi = at.prev;
  for (let left = SEARCH_LIMIT; mi && left > 0; mi = mi.prev, left--) {
    if (clobbers(mi, R.vcc)) return vccResult(mi) >= 0 && mi.hasRegFlag(vccResult(mi), RegFlag.Dead);
  }
  return !mi && !holdsVcc(at.block.liveIns);
}
