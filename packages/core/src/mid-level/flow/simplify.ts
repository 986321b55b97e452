// Folds branches whose way is known, joins blocks that follow one another, and goes round those that do nothing.
import { reversePostOrder } from '../../analysis/order.js';
import { resultsOf } from '../../calls/abstract.js';
import type { Block } from '../../ir/block.js';
import { landingOf } from '../../ir/exceptions.js';
import type { MachineFunction } from '../../ir/function.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import type { Reg } from '../../ir/register.js';
import { callHas, isCall } from '../calls/sites.js';
import { constantIn, targetFor } from '../values/evaluate.js';
import { substitute } from '../values/evaluate.js';
import { replaceResult } from '../values/leaves.js';
import {
  MOST_EDGES,
  addIncoming,
  cutAfter,
  condBranchOf,
  hasMovableEdges,
  incoming,
  jumpTargetOf,
  phisOf,
  removeUnreachable,
  retarget,
  foldBranchTo,
} from './edges.js';

export function simplifyFlow(fn: MachineFunction): boolean {
  if (fn.numBlocks === 1) return false;
  const count = fn.numBlocks;
  let changed = false;
  for (let block = fn.firstBlock; block; block = block.next) changed = foldBranch(block) || changed;
  removeUnreachable(fn);
  const order = reversePostOrder(fn);
  const headers = loopHeaders(fn, order);
  for (const block of order) while (absorbSuccessor(block));
  for (const block of order) if (bypass(block, headers)) changed = true;
  for (const block of order) while (absorbSuccessor(block));
  return changed || fn.numBlocks < count;
}

/** Nothing follows a call that does not return, and nothing lands after one that does not unwind. */
export function cutDeadEnds(fn: MachineFunction): void {
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let mi = block.first; mi; mi = mi.next) {
      if (!isCall(mi)) continue;
      const landing = landingOf(mi);
      if (landing && callHas(mi, 'nounwind')) {
        for (const reg of resultsOf(landing)) substitute(fn, reg, 0n);
        landing.erase();
      }
      if (callHas(mi, 'noreturn') && !landingOf(mi)) cutAfter(mi);
    }
  }
  removeUnreachable(fn);
}

/** The blocks that an edge leads back to. */
export function loopHeaders(fn: MachineFunction, order: readonly Block[]): Set<Block> {
  const headers = new Set<Block>();
  const seen = new Uint8Array(fn.blockLimit);
  for (const block of order) {
    seen[block.id] = 1;
    for (const successor of block.successors) if (seen[successor.id]) headers.add(successor);
  }
  return headers;
}

/** It is `unreachable` in the source, and no more. */
const neverRuns = (block: Block): boolean => !block.firstNonPhi && !block.address;

function foldBranch(block: Block): boolean {
  const { fn, last } = block;
  const condBr = condBranchOf(block);
  const branch = condBr?.branch ?? (last?.opcode === G.BRJT ? last : undefined);
  if (!branch) return false;
  let target = targetFor(branch, (reg) => constantIn(fn, reg));
  if (condBr && (condBr.ifTrue === condBr.ifFalse || neverRuns(condBr.ifFalse))) target ??= condBr.ifTrue;
  else if (condBr && neverRuns(condBr.ifTrue)) target ??= condBr.ifFalse;
  if (target) foldBranchTo(block, target);
  return target !== undefined;
}

const isWide = ({ predecessors }: Block): boolean => predecessors.length > MOST_EDGES;

function absorbSuccessor(block: Block): boolean {
  const next = jumpTargetOf(block);
  if (next?.predecessors.length !== 1 || next === block || next.address || next.successors.some(isWide)) return false;
  for (const phi of phisOf(next)) replaceResult(phi, phi.reg(1));
  block.last?.erase();
  block.removeSuccessor(next);
  while (next.first) next.first.moveTo(block);
  for (const successor of next.successors) {
    successor.predecessors[successor.predecessors.indexOf(next)] = block;
    successor.replaceIncoming(next, block);
  }
  for (const successor of next.successors.splice(0)) block.successors.push(successor);
  for (const probability of next.probabilities.splice(0)) block.probabilities.push(probability);
  block.fn.eraseBlock(next);
  return true;
}

/** Sends the edges into a block of phis alone straight on to its target. A loop keeps its one way in and its one back. */
function bypass(block: Block, headers: ReadonlySet<Block>): boolean {
  const { fn } = block;
  const target = block.firstNonPhi === block.last ? jumpTargetOf(block) : undefined;
  if (!target || block === fn.entry || block.address || headers.has(block) || isWide(block) || isWide(target))
    return false;
  if (headers.has(target) && block.predecessors.length > 1) return false;
  const phis = phisOf(target);
  const isHandedOn = (own: Instr): boolean =>
    fn.regs.useCount(own.reg(0)) === phis.filter((phi) => incoming(phi, block) === own.reg(0)).length;
  if (phis.length > MOST_EDGES || !phisOf(block).every(isHandedOn)) return false;

  let changed = false;
  for (const source of block.predecessors.filter(hasMovableEdges)) {
    const values = phis.map((phi): Reg => {
      const def = fn.regs.def(incoming(phi, block)) as Instr;
      return def.block === block ? incoming(def, source) : incoming(phi, block);
    });
    if (!source.successors.includes(target)) phis.forEach((phi, i) => addIncoming(phi, values[i], source));
    else if (phis.some((phi, i) => incoming(phi, source) !== values[i])) continue;
    retarget(source, block, target);
    changed = true;
  }
  if (block.predecessors.length > 0) return changed;
  cutAfter(block.first as Instr);
  fn.eraseBlock(block);
  return true;
}
