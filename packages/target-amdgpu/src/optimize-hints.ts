// What core's optimising passes need to know of these processors.
import { type Instr, isVirtual } from '@gisel/core';
import { type OptimizeHints, bankOf } from '@gisel/core/target';
import { Bank, R } from './registers.js';

/** A mask of lanes, or a scalar that is taken from the active ones. */
function seesOtherLanes(mi: Instr): boolean {
  const readsExec = mi.reads(R.exec) || mi.reads(R.exec_lo);
  for (let i = 0; i < mi.numDefs; i++) {
    const bank = isVirtual(mi.reg(i)) ? bankOf(mi.fn, mi.reg(i)) : undefined;
    if (bank === Bank.vcc || (readsExec && bank !== Bank.vgpr)) return true;
  }
  return false;
}

export const optimizeHints: OptimizeHints = {
  foldsOffset: (_, offset) => offset >= 0 && offset < 2048,
  // The legalizer expands them all.
  mostInlinedStores: 0,
  ambientRegisters: [R.exec, R.mode],
  seesOtherLanes,
};
