// Makes branches reach across a function of any size. A conditional branch that is too far hops, on the opposite
// condition, over a jump that reaches. Only `successors` are kept right: the caller recomputes predecessors.
import { type Block, type Builder, CERTAIN, type Instr, InstrFlag, type MachineFunction } from '@gisel/core';
import {
  type BranchReach,
  type CfiDirective,
  addFrameEffect,
  findFarBranches,
  oppositeOf,
  sizeBound,
} from '@gisel/core/target';
import { MIPS, instructions } from '../instructions/index.js';
import { AT, RA, SP } from '../registers.js';
import { isPic, isR6 } from '../subtarget.js';
import { addNop, slotOf, targetIndex, targetOf } from './branches.js';

const WORD = 4;
const SHORTEST_REACH = 2 ** 17;

/** From the branch itself, which is a word before the processor's own origin. */
const RANGES: Readonly<Record<string, readonly [number, number] | undefined>> = {
  pc16: [WORD - SHORTEST_REACH, SHORTEST_REACH],
  pc21: [WORD - 2 ** 22, 2 ** 22],
};

const reach: BranchReach = {
  rangeOf: (branch) => RANGES[instructions.row(branch.opcode)?.operands[targetIndex(branch)].fixup?.name ?? ''],
  growthOf: ({ fn: { subtarget } }) => WORD * (isR6(subtarget) ? 1 : isPic(subtarget) ? 9 : 2),
  // A forbidden slot may yet get a nop.
  sizeOf: ({ opcode }) => (instructions.row(opcode)?.forbiddenSlot ? 2 * WORD : WORD),
};

/** It holds before delay slots are filled too, which at most doubles the code. */
export const mayNeedLongBranches = (fn: MachineFunction): boolean => 2 * sizeBound(fn, WORD) >= SHORTEST_REACH;

export function lengthenBranches(b: Builder): void {
  if (mayNeedLongBranches(b.fn)) for (const branch of findFarBranches(b.fn, reach)) lengthen(b, branch);
}

function lengthen(b: Builder, branch: Instr): void {
  const { block, fn } = branch;
  const target = targetOf(branch);
  const following = block.next;
  const opposite = oppositeOf(branch);
  const far = newBlock(b.before(branch), block, target);
  if (opposite && following) branch.setOpcode(opposite).setObject(targetIndex(branch), following);
  else {
    const slot = slotOf(branch);
    if (slot) slot.flags &= ~InstrFlag.Bundled;
    branch.erase();
  }
  block.successors[block.successors.indexOf(target)] = far;

  if (isPic(fn.subtarget) && !isR6(fn.subtarget)) {
    jumpRelatively(b, far, target);
    return;
  }
  far.addSuccessor(target, CERTAIN);
  if (isR6(fn.subtarget)) b.insert(MIPS.BC, [target]);
  else addNop(b, b.insert(MIPS.J, [target]));
}

const lowering = (offset: number): CfiDirective => ({ kind: 'cfi', directive: 'adjust_cfa_offset', offset });

/** Only a call can read the program counter before r6, so $ra steps aside for a moment. */
function jumpRelatively(b: Builder, far: Block, target: Block): void {
  const { stackAlign } = b.fn.frame;
  const anchor = newBlock(b, far, target);
  far.addSuccessor(anchor, CERTAIN);
  anchor.addSuccessor(target, CERTAIN);
  anchor.addLiveIn(AT);
  anchor.addLiveIn(RA);
  far.addLiveIn(RA);
  b.insert(MIPS.ADDu, [AT, RA, AT]);
  b.insert(MIPS.LW, [RA, SP, 0]);
  b.insert(MIPS.JR, [AT]);
  addFrameEffect(b.insert(MIPS.ADDiu, [SP, SP, stackAlign], InstrFlag.Bundled), lowering(-stackAlign));

  addFrameEffect(b.at(far).insert(MIPS.ADDiu, [SP, SP, -stackAlign]), lowering(stackAlign));
  addFrameEffect(b.insert(MIPS.SW, [RA, SP, 0]), { kind: 'cfi', directive: 'rel_offset', register: RA, offset: 0 });
  b.insert(MIPS.LONG_BRANCH_LUi, [AT, target, anchor]);
  b.insert(MIPS.BAL_BR, [anchor]);
  b.insert(MIPS.LONG_BRANCH_ADDiu, [AT, AT, target, anchor], InstrFlag.Bundled);
}

/** A block after `previous` on the way to `target`. Leaves the builder in it. */
function newBlock(b: Builder, previous: Block, target: Block): Block {
  const block = b.fn.createBlock(previous);
  block.name = previous.name;
  block.liveIns.push(...target.liveIns);
  b.at(block);
  return block;
}
