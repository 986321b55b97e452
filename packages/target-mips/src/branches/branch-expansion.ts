// MIPS's last pass: it settles the size and place of every instruction. Requires filled delay slots. Afterwards a
// block ends in one branch at most, every branch reaches its target, and the blocks are numbered in order.
import { Builder, type Pass, SymbolRef, sizeOfData } from '@gisel/core';
import { findPredecessors } from '@gisel/core/target';
import { MIPS } from '../instructions/index.js';
import { Flag } from '../operand-flags.js';
import { V0 } from '../registers.js';
import { isR6 } from '../subtarget.js';
import { separateBranches } from './branches.js';
import { guardForbiddenSlots } from './delay-slots.js';
import { lengthenBranches } from './long-branches.js';

export const expandBranches: Pass = {
  name: 'mips-branch-expansion',
  run(fn) {
    const b = new Builder(fn);
    if (fn.entry.liveIns.includes(V0)) loadGlobalDistance(b);
    for (let block = fn.firstBlock; block; block = block.next) separateBranches(block);
    lengthenBranches(b);
    if (isR6(fn.subtarget)) guardForbiddenSlots(fn);
    findPredecessors(fn);
    fn.renumberBlocks();
  },
};

/** The linker gives `_gp_disp` the distance from its lui to the global offset table, so that must come first. */
function loadGlobalDistance(b: Builder): void {
  const { entry, liveIns, module, symbol } = b.fn;
  const distance = module.external('_gp_disp');
  b.at(entry, entry.first).insert(MIPS.LUi, [V0, new SymbolRef(distance, 0, Flag.high)]);
  b.insert(MIPS.ADDiu, [V0, V0, new SymbolRef(distance, 0, Flag.low)]);
  // The function's own address, to which that is added, lies before its prologue data.
  if (symbol.prologue) b.insert(MIPS.ADDiu, [V0, V0, sizeOfData(symbol.prologue)]);
  entry.liveIns.splice(entry.liveIns.indexOf(V0), 1);
  liveIns.delete(V0);
}
