// MIPS's branches: which are opposites, and how their targets and delay slots are reached.
import { type Block, type Builder, CERTAIN, type Instr, InstrFlag } from '@gisel/core';
import type { BranchRules } from '@gisel/core/target';
import { MIPS } from '../instructions/index.js';
import { ZERO } from '../registers.js';
import { isPic } from '../subtarget.js';

export const branches: BranchRules = {
  jump: (subtarget) => (isPic(subtarget) ? MIPS.B : MIPS.J),
  opposites: [
    [MIPS.BEQ, MIPS.BNE],
    [MIPS.BLEZ, MIPS.BGTZ],
    [MIPS.BLTZ, MIPS.BGEZ],
    [MIPS.BC1F, MIPS.BC1T],
    [MIPS.BEQC, MIPS.BNEC],
    [MIPS.BEQZC, MIPS.BNEZC],
    [MIPS.BC1EQZ, MIPS.BC1NEZ],
  ],
};

export const targetIndex = (branch: Instr): number => branch.opcode.operands.length - 1;

export const targetOf = (branch: Instr): Block => branch.object(targetIndex(branch), 'block');

/** Leaves predecessors as they were. */
export function retarget(branch: Instr, target: Block): void {
  const { successors } = branch.block;
  successors[successors.indexOf(targetOf(branch))] = target;
  branch.setObject(targetIndex(branch), target);
}

/** The branch to a block that ends at `last`, which may be its delay slot. */
export function finalBranch(last: Instr | undefined): Instr | undefined {
  const mi = last?.has(InstrFlag.Bundled) ? last.prev : last;
  return mi?.opcode.isBranch && mi.kind(targetIndex(mi)) === 'block' ? mi : undefined;
}

/** What fills the slot after `mi`. */
export const slotOf = ({ next }: Instr): Instr | undefined => (next?.has(InstrFlag.Bundled) ? next : undefined);

export function addNop(b: Builder, after: Instr): void {
  b.after(after).insert(MIPS.SLL, [ZERO, ZERO, 0], InstrFlag.Bundled);
}

/** Gives the jump after a conditional branch a block of its own. */
export function separateBranches(block: Block): void {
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
