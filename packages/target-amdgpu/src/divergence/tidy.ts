// Shortens the code around branches, once registers are known and nothing more will be put between its instructions.
import { type Block, Builder, type Instr, type Pass } from '@gisel/core';
import { type Gpu, gpuOf } from '../gpu.js';
import { oppositeBranches } from '../instructions/branches.js';
import { Op, formOf, opcodeNamed } from '../instructions/index.js';
import { readsPhysical, writesPhysical } from '../physical-operands.js';

/** So many instructions cost less with no lane active than a branch around them does with some. */
const NOT_WORTH_SKIPPING = 4;

export const tidyBranches: Pass = {
  name: 'si-pre-emit-peephole',
  run(fn) {
    if (fn.numBlocks === 1) return;
    const gpu = gpuOf(fn.subtarget);
    for (let block = fn.lastBlock; block; block = block.prev) {
      usePlainForms(block);
      fallThrough(block);
      dropShortSkip(block, gpu);
      dropFinalRestore(block, gpu);
      saveAndNarrowAtOnce(block, gpu);
    }
  },
};

/** The first instruction that runs when control falls into `start`, and on through blocks that emit nothing. */
function firstFrom(start: Block | undefined): Instr | undefined {
  for (let block = start, left = NOT_WORTH_SKIPPING; block && left > 0; block = block.next, left--) {
    for (let mi = block.first; mi; mi = mi.next) if (!mi.opcode.isMeta) return mi;
    if (block.successors.length === 0) break;
  }
  return undefined;
}

/** What changes EXEC has been a terminator only to keep other code ahead of it. */
function usePlainForms(block: Block): void {
  for (let mi = block.firstTerminator; mi; mi = mi.next) {
    const form = formOf(mi.opcode);
    if (form?.suffix === '_term') mi.setOpcode(opcodeNamed(form.base));
  }
}

function fallThrough(block: Block): void {
  const jump = block.last;
  if (jump?.opcode !== Op.S_BRANCH) return;
  const branch = jump.prev;
  const opposite = branch && oppositeBranches().get(branch.opcode);
  if (jump.object(0, 'block') === block.next) jump.erase();
  else if (opposite && branch.object(0, 'block') === block.next) {
    branch.setOpcode(opposite).setObject(0, jump.object(0, 'block'));
    jump.erase();
  }
}

function dropShortSkip(block: Block, { exec }: Gpu): void {
  const skip = block.last;
  if (skip?.opcode !== Op.S_CBRANCH_EXECZ) return;
  const target = skip.object(0, 'block');
  let left = NOT_WORTH_SKIPPING;
  for (let next = block.next; next !== target; next = next.next) {
    if (next?.successors.length !== 1) return;
    for (let mi = next.first; mi; mi = mi.next) {
      if (!mi.opcode.isMeta && (--left < 0 || !isHarmless(mi) || writesPhysical(mi, exec))) return;
    }
  }
  skip.erase();
  if (target !== block.next) block.removeSuccessor(target);
}

/** With no lane active it touches no memory, and writes nothing that is read afterwards. */
function isHarmless({ opcode }: Instr): boolean {
  const { mayLoad, mayStore, hasSideEffects, isTerminator, isCall, isConvergent } = opcode;
  const isLaneMove = opcode === Op.V_WRITELANE_B32 || opcode === Op.V_READLANE_B32;
  return !(mayLoad || mayStore || hasSideEffects || isTerminator || isCall || isConvergent || isLaneMove);
}

/** A wave need not wake its lanes to end. */
function dropFinalRestore(block: Block, { exec, waveSize }: Gpu): void {
  const restore = block.last;
  if (restore?.opcode !== Op[`S_MOV_B${waveSize}`] || restore.reg(0) !== exec) return;
  if (firstFrom(block.next)?.opcode === Op.S_ENDPGM) restore.erase();
}

function saveAndNarrowAtOnce(block: Block, { exec, waveSize }: Gpu): void {
  let narrow = block.last;
  while (narrow?.opcode.isBranch) narrow = narrow.prev;
  if (narrow?.opcode !== Op[`S_AND_B${waveSize}`] || narrow.reg(0) !== exec || narrow.reg(1) !== exec) return;
  let save = narrow.prev;
  while (save?.opcode.isMeta) save = save.prev;
  if (save?.opcode !== Op[`S_MOV_B${waveSize}`] || save.reg(1) !== exec || readsPhysical(narrow, save.reg(0))) return;
  new Builder(block.fn).before(narrow).insert(Op[`S_AND_SAVEEXEC_B${waveSize}`], [save.reg(0), narrow.reg(2)]);
  save.erase();
  narrow.erase();
}
