// A branch reaches 2^15 words either way. One that may not reach its target becomes a jump through a register.
//
// Requires final code: no later pass may add or move an instruction.
import { type Block, Builder, type Instr, type Opcode, type Pass, RegFlag, SymbolRef } from '@gisel/core';
import { type BranchReach, findFarBranches, findPredecessors, sizeBound, takeSuccessors } from '@gisel/core/target';
import { Dependency, waitFor } from '../finish/dependencies.js';
import { budgetOf } from '../frame/budget.js';
import { addToProgramCounter } from '../frame/program-counter.js';
import { Gen, type Gpu, gpuOf } from '../gpu.js';
import { oppositeBranches } from '../instructions/branches.js';
import { Op } from '../instructions/index.js';
import { R, registers, sub } from '../registers.js';
import { FAULTY_DISTANCE } from './layout.js';
import { LARGEST_INSTRUCTION, sizeOf } from './sizes.js';

const REACH = 2 ** 17;
/** From the branch itself, which is a word before the processor's own origin. */
const RANGE = [4 - REACH, REACH] as const;
/** In bytes: all that `jumpThroughRegister` builds. */
const LONG_JUMP = 56;

const targetOf = (mi: Instr): Block | undefined => (mi.opcode.isBranch ? mi.objectIf(0, 'block') : undefined);

/** Leaves `predecessors` to be found again at the end: editing them edge by edge is quadratic at a wide join. */
function setSuccessors(block: Block, successors: readonly Block[], except?: Block): void {
  const kept = successors.filter((successor) => successor !== except);
  takeSuccessors(block);
  for (const successor of kept) block.addSuccessor(successor);
}

const branchesTo = (block: Block, target: Block): boolean => block.instructions().some((mi) => targetOf(mi) === target);

/** Makes `branch` the last of its block, and returns the new block that it falls into, which takes the other edges. */
function endBlockAt(branch: Instr, target: Block): Block {
  const { block } = branch;
  const successors = [...block.successors];
  takeSuccessors(block);
  const rest = block.splitAt(branch.next);
  const fallsInto = rest.next === target && !rest.last?.opcode.isBarrier;
  setSuccessors(rest, successors, fallsInto || branchesTo(rest, target) ? undefined : target);
  for (const successor of rest.successors) for (const reg of successor.liveIns) rest.addLiveIn(reg);
  for (const mi of rest.instructions()) for (const reg of mi.opcode.reads) rest.addLiveIn(reg);
  block.addSuccessor(rest);
  return rest;
}

/** The additions write SCC, which the target may read, so it is put back. */
function jumpThroughRegister(b: Builder, target: Block, gpu: Gpu): void {
  const { spareSgprs } = budgetOf(b.fn);
  const [address, condition] = [sub(0, 2), sub(2)].map((part) => registers.subRegister(spareSgprs, part));
  if (gpu.gen >= Gen.GFX10) waitFor(Dependency.VectorSources)(b);
  const save = b.insert(Op.S_CSELECT_B32, [condition, 1n, 0n]);
  if (!target.liveIns.includes(R.scc)) save.setRegFlag(save.numOperands - 1, RegFlag.Undef);
  addToProgramCounter(
    b,
    address,
    (index, bytes) => new SymbolRef(target, bytes, `amdgpu-rel32-${index ? 'hi' : 'lo'}`),
  );
  b.insert(Op.S_CMP_LG_U32, [condition, 0n]);
  if (gpu.gen >= Gen.GFX12) waitFor(Dependency.ScalarResults)(b);
  b.insert(Op.S_SETPC_B64, [address]);
}

function lengthen(b: Builder, branch: Instr, gpu: Gpu): void {
  const { block, opcode } = branch;
  const target = branch.object(0, 'block');
  if (opcode.isBarrier && !branch.prev?.opcode.isTerminator) {
    branch.erase();
    jumpThroughRegister(b.at(block), target, gpu);
    return;
  }
  const rest = opcode.isBarrier ? undefined : endBlockAt(branch, target);
  const far = b.fn.createBlock(block);
  if (rest) branch.setOpcode(oppositeBranches().get(opcode) as Opcode).setObject(0, rest);
  else {
    branch.erase();
    if (!branchesTo(block, target)) setSuccessors(block, block.successors, target);
  }
  block.addSuccessor(far);
  far.addSuccessor(target);
  for (const reg of target.liveIns) far.addLiveIn(reg);
  jumpThroughRegister(b.at(far), target, gpu);
}

/** A pad changes only the distances of branches that come before it, so the walk goes backwards. */
function avoidFaultyDistance(b: Builder, gpu: Gpu): void {
  const { fn } = b;
  const toEnd = new Int32Array(fn.blockLimit).fill(-1);
  let distance = 0;
  for (let block = fn.lastBlock; block; block = block.prev) {
    for (let mi = block.last; mi; mi = mi.prev) {
      const target = targetOf(mi);
      if (target && toEnd[target.id] >= 0 && distance - toEnd[target.id] === 4 * FAULTY_DISTANCE) {
        const rest = mi.opcode.isBarrier ? fn.createBlock(block) : endBlockAt(mi, target);
        if (!mi.opcode.isBarrier) block.addSuccessor(target);
        b.at(rest, rest.first).insert(Op.S_NOP, [0]);
        distance += 4;
      }
      distance += sizeOf(mi, gpu);
    }
    toEnd[block.id] = distance;
  }
}

/** GFX6 and GFX7 have no encodings here to measure. Any branch may yet get a pad. */
const reachOn = (gpu: Gpu): BranchReach => ({
  rangeOf: () => RANGE,
  growthOf: () => LONG_JUMP,
  sizeOf: (mi) => sizeOf(mi, gpu) + (gpu.hasBranchDistanceBug && mi.opcode.isBranch ? 4 : 0),
});

export const lengthenBranches: Pass = {
  name: 'branch-relaxation',
  run(fn) {
    if (fn.firstBlock === fn.lastBlock && fn.entry.successors.length === 0) return;
    const gpu = gpuOf(fn.subtarget);
    const b = new Builder(fn);
    const { blockLimit } = fn;
    if (sizeBound(fn, LARGEST_INSTRUCTION) >= REACH)
      for (const branch of findFarBranches(fn, reachOn(gpu))) lengthen(b, branch, gpu);
    if (gpu.hasBranchDistanceBug) avoidFaultyDistance(b, gpu);
    if (fn.blockLimit > blockLimit) findPredecessors(fn);
  },
};
