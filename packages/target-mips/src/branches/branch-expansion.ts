// The last pass: it settles the size and place of every instruction. Requires filled delay slots. Afterwards a block
// ends in one branch at most, every branch reaches its target, and the blocks are numbered in order.
import { type Block, Builder, CERTAIN, type Instr, type MachineFunction, type Pass, SymbolRef } from '@gisel/core';
import { MIPS } from '../instructions/index.js';
import { Flag } from '../operand-flags.js';
import { V0 } from '../registers.js';
import { isR6 } from '../subtarget.js';
import { guardForbiddenSlots } from './delay-slots.js';
import { finalBranch, lengthenBranches, setDistances, targetOf } from './long-branches.js';

export const expandBranches: Pass = {
  name: 'mips-branch-expansion',
  run(fn) {
    const b = new Builder(fn);
    if (fn.entry.liveIns.includes(V0)) loadGlobalDistance(b);
    for (let block = fn.firstBlock; block; block = block.next) separateBranches(block);
    const longJumps = lengthenBranches(b);
    if (isR6(fn.subtarget)) guardForbiddenSlots(fn);
    if (longJumps.length > 0) setDistances(fn, longJumps);
    findPredecessors(fn);
    fn.renumberBlocks();
  },
};

/** The linker gives `_gp_disp` the distance from its lui to the global offset table, so that must come first. */
function loadGlobalDistance(b: Builder): void {
  const { entry, liveIns, module } = b.fn;
  const distance = module.external('_gp_disp');
  b.at(entry, entry.first).insert(MIPS.LUi, [V0, new SymbolRef(distance, 0, Flag.high)]);
  b.insert(MIPS.ADDiu, [V0, V0, new SymbolRef(distance, 0, Flag.low)]);
  entry.liveIns.splice(entry.liveIns.indexOf(V0), 1);
  liveIns.delete(V0);
}

/** Gives the jump after a conditional branch a block of its own. */
function separateBranches(block: Block): void {
  const jump = finalBranch(block.last);
  const conditional = finalBranch(jump?.prev);
  if (!jump || !conditional) return;
  const target = targetOf(jump);
  const tail = block.fn.createBlock(block);
  tail.name = block.name;
  tail.liveIns.push(...target.liveIns);
  for (let mi: Instr | undefined = jump, next; mi; mi = next) {
    next = mi.next;
    mi.moveTo(tail);
  }
  tail.addSuccessor(target, CERTAIN);
  if (target === targetOf(conditional)) block.addSuccessor(tail, 0);
  else block.successors[block.successors.indexOf(target)] = tail;
}

/** Edges are redirected at their source alone, since editing the other end of each would be quadratic at wide joins. */
function findPredecessors(fn: MachineFunction): void {
  for (let block = fn.firstBlock; block; block = block.next) while (block.predecessors.pop());
  for (let block = fn.firstBlock; block; block = block.next) {
    for (const successor of block.successors) successor.predecessors.push(block);
  }
}
