// Takes needless steps out of the flow graph: blocks that only jump on, branches whose two ways meet at once, blocks
// that cannot be reached, and equal ends of blocks. Requires physical registers.
import { ControlFlow } from '../analysis/control-flow.js';
import { areFlagsLiveOut, flagsDef } from '../analysis/flags.js';
import { unreachableBlocks } from '../analysis/order.js';
import type { Pass } from '../contracts/pass.js';
import type { Block } from '../ir/block.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import { Branches, findPredecessors, takeSuccessors } from './branches.js';
import { mergeEqualBlocks, mergeTails } from './merge-tails.js';

export const foldBranches: Pass = {
  name: 'branch-folder',
  run(fn) {
    if (!fn.machine.target.branches || fn.numBlocks === 1) return;
    const branches = new Branches(fn);
    branches.makeJumpsExplicit();
    bypassEmptyBlocks(branches);
    if (mergeTails(branches)) bypassEmptyBlocks(branches);
    findPredecessors(fn);
    if (mergeEqualBlocks(branches)) bypassEmptyBlocks(branches);
    branches.dropJumps();
  },
};

function bypassEmptyBlocks(branches: Branches): void {
  const { fn } = branches;
  const destinations = findDestinations(branches);
  const places = new Int32Array(fn.blockLimit);
  for (let block = fn.firstBlock; block; block = block.next) {
    if (
      block.successors.some((successor) => destinations[successor.id] !== successor) &&
      !joinsEarlyExit(block, destinations)
    ) {
      redirect(block, destinations, places);
    }
    if (block.successors.length === 1) eraseConditions(branches, block);
  }
  for (const { targets } of fn.jumpTables) {
    for (let i = 0; i < targets.length; i++) targets[i] = destinations[targets[i].id];
  }
  eraseUnreachable(fn);
}

/** The edges that leave at a call or at assembly stay apart from the last, as only that one runs what follows. */
const joinsEarlyExit = ({ firstTerminator, successors }: Block, destinations: readonly Block[]): boolean =>
  firstTerminator?.opcode.isTerminator === false &&
  new Set(successors.map(({ id }) => destinations[id])).size < successors.length;

/** All its ways out have come to lead to one place. */
function eraseConditions(branches: Branches, block: Block): void {
  if (!branches.conditionOf(block)) return;
  for (let branch; (branch = branches.conditionOf(block));) branch.erase();
  const compare = block.last?.prev;
  if (compare && onlySetsFlags(compare) && !areFlagsLiveOut(block)) compare.erase();
}

function onlySetsFlags(mi: Instr): boolean {
  const { isRemovable, mayLoad, raisesFloatExceptions, numDefs, writes } = mi.opcode;
  const hasEffect = !isRemovable || mayLoad || raisesFloatExceptions;
  return !hasEffect && numDefs === 0 && writes.length === 1 && flagsDef(mi) >= 0;
}

/** By block id: where control gets to from there before anything happens. An empty loop is entered, and stays. */
function findDestinations(branches: Branches): Block[] {
  const { fn } = branches;
  const destinations = new Array<Block>(fn.blockLimit);
  const seen = new Uint8Array(fn.blockLimit);
  const path: Block[] = [];
  for (let start = fn.firstBlock; start; start = start.next) {
    let block = start;
    while (!seen[block.id]) {
      seen[block.id] = 1;
      destinations[block.id] = block;
      const jump = branches.jumpOf(block);
      if (!jump || jump !== block.first || block.address) break;
      path.push(block);
      block = jump.object(0, 'block');
    }
    for (let passed = path.pop(); passed; passed = path.pop()) destinations[passed.id] = destinations[block.id];
  }
  return destinations;
}

/** Edges that come to share an end become one. `places` is scratch space, by block id. */
function redirect(block: Block, destinations: readonly Block[], places: Int32Array): void {
  for (let mi = block.firstTerminator; mi; mi = mi.next) {
    for (let i = 0; i < mi.numOperands; i++) {
      const target = mi.objectIf(i, 'block');
      if (target) mi.setObject(i, destinations[target.id]);
    }
  }
  const { successors, probabilities } = block;
  let count = 0;
  for (let i = 0; i < successors.length; i++) {
    const successor = destinations[successors[i].id];
    const probability = probabilities[i];
    const place = places[successor.id];
    if (place < count && successors[place] === successor) {
      const earlier = probabilities[place];
      probabilities[place] = earlier === undefined || probability === undefined ? undefined : earlier + probability;
    } else {
      places[successor.id] = count;
      successors[count] = successor;
      probabilities[count++] = probability;
    }
  }
  successors.length = probabilities.length = count;
}

/** One that data or a table names stays, empty. */
function eraseUnreachable(fn: MachineFunction): void {
  const unreachable = unreachableBlocks(fn, ControlFlow.of(fn).postOrder);
  if (unreachable.length === 0) return;
  const listed = new Set(fn.jumpTables.flatMap(({ targets }) => targets));
  for (const block of unreachable) {
    takeSuccessors(block);
    if (block.address || listed.has(block)) while (block.last) block.last.erase();
    else fn.eraseBlock(block);
  }
}
