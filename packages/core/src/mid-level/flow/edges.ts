// Edits of the flow graph that keep branches, edges and phis in step. In the optimiser no block falls through, so the
// order of blocks means nothing.
import { postOrder, unreachableBlocks } from '../../analysis/order.js';
import { type Block, CERTAIN } from '../../ir/block.js';
import { Builder } from '../../ir/builder.js';
import type { MachineFunction } from '../../ir/function.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import type { Reg } from '../../ir/register.js';

/** An edge costs time in proportion to the others at its ends, so those of a block with more are left alone. */
export const MOST_EDGES = 1000;

export function phisOf(block: Block): Instr[] {
  const phis: Instr[] = [];
  for (let mi = block.first; mi?.opcode.isPhi; mi = mi.next) phis.push(mi);
  return phis;
}

function inputFrom(phi: Instr, from: Block): number {
  const index = phi.packed.lastIndexOf(from);
  if (index < 0) throw new Error(`a phi has no value for bb.${from.id}`);
  return index - 1;
}

export const incoming = (phi: Instr, from: Block): Reg => phi.reg(inputFrom(phi, from));

export const addIncoming = (phi: Instr, value: Reg, from: Block): Instr => phi.addReg(value).addObject(from);

/** `G_BRCOND` and the `G_BR` after it. */
export interface CondBranch {
  readonly branch: Instr;
  readonly condition: Reg;
  readonly ifTrue: Block;
  readonly ifFalse: Block;
}

export function condBranchOf({ last }: Block): CondBranch | undefined {
  const branch = last?.prev;
  if (!last || branch?.opcode !== G.BRCOND) return undefined;
  return { branch, condition: branch.reg(0), ifTrue: branch.object(1, 'block'), ifFalse: last.object(0, 'block') };
}

/** Where the block goes, if it ends in a plain jump. */
export const jumpTargetOf = ({ last, successors }: Block): Block | undefined =>
  last?.opcode === G.BR && last.prev?.opcode !== G.BRCOND ? successors[0] : undefined;

/** Those of a computed jump lead to addresses that the program holds. */
export const hasMovableEdges = (block: Block): boolean =>
  block.last?.opcode !== G.BRINDIRECT && block.successors.length <= MOST_EDGES;

/** Ends the builder's block with a jump. */
export function link(b: Builder, target: Block): void {
  b.branch(target);
  b.block.addSuccessor(target);
}

/** Front ends let a block run on into the next. */
export function makeJumpExplicit(block: Block): void {
  const { fn, next, successors, last } = block;
  if (next && successors.length > 0 && !last?.opcode.isBarrier) new Builder(fn).at(block).branch(next);
}

export function dropIncoming(block: Block, from: Block): void {
  for (let phi = block.first; phi?.opcode.isPhi; phi = phi.next) {
    const index = inputFrom(phi, from);
    phi.removeOperand(index + 1).removeOperand(index);
  }
}

function removeEdges(block: Block, kept?: Block): void {
  for (const successor of block.successors.toReversed()) {
    if (successor === kept) continue;
    block.removeSuccessor(successor);
    dropIncoming(successor, block);
  }
}

/** Leaves `mi` the last of its block, with no way out. What it dominated may still read the results that have gone. */
export function cutAfter(mi: Instr): void {
  while (mi.next) mi.next.erase();
  removeEdges(mi.block);
}

/** Makes the block always go to one of its successors. */
export function foldBranchTo(block: Block, target: Block): void {
  const b = new Builder(block.fn).before(block.last as Instr);
  while (block.last?.opcode.isTerminator) block.last.erase();
  removeEdges(block, target);
  block.probabilities[0] = undefined;
  b.at(block).branch(target);
}

/** The phis of `target` are the caller's to complete. */
export function retarget(from: Block, old: Block, target: Block): void {
  const table = from.last?.opcode === G.BRJT ? from.last.object(1, 'symbol').symbol : undefined;
  if (table?.kind === 'jump-table') table.targets.forEach((each, i, all) => (all[i] = each === old ? target : each));
  from.replaceBranchTarget(old, target);
  dropIncoming(old, from);
  const { successors, probabilities } = from;
  const [index, existing] = [successors.indexOf(old), successors.indexOf(target)];
  if (existing < 0) {
    successors[index] = target;
    target.predecessors.push(from);
    old.predecessors.splice(old.predecessors.lastIndexOf(from), 1);
    return;
  }
  const [one, other] = [probabilities[index], probabilities[existing]];
  probabilities[existing] = one === undefined || other === undefined ? undefined : Math.min(CERTAIN, one + other);
  from.removeSuccessor(old);
  if (successors.length === 1) foldBranchTo(from, target);
}

/** Makes these edges into `block` meet in a new one first. */
export function splitPredecessors(block: Block, sources: readonly Block[]): Block {
  const { fn } = block;
  const joint = fn.createBlock(block.prev);
  const b = new Builder(fn).at(joint);
  for (const phi of phisOf(block)) {
    const values = sources.map((source) => incoming(phi, source));
    const own = values.every((value) => value === values[0]) ? undefined : b.insert(G.PHI, [phi.type(0)]);
    if (own) sources.forEach((source, i) => addIncoming(own, values[i], source));
    addIncoming(phi, own?.reg(0) ?? values[0], joint);
  }
  for (const source of sources) retarget(source, block, joint);
  link(b, block);
  return joint;
}

/** A block whose address is taken stays, empty. */
export function removeUnreachable(fn: MachineFunction): boolean {
  const dead = new Set(unreachableBlocks(fn, postOrder(fn)).filter((block) => block.first ?? !block.address));
  const joins = new Set([...dead].flatMap(({ successors }) => successors).filter((block) => !dead.has(block)));
  // All the edges into a block go at once, as one at a time would be quadratic.
  for (const join of joins) {
    const sources = join.predecessors.splice(0).filter((source) => !dead.has(source));
    for (const source of sources) join.predecessors.push(source);
    for (const phi of phisOf(join)) {
      const inputs = [];
      for (let i = 1; i < phi.numOperands; i += 2) {
        if (!dead.has(phi.object(i + 1, 'block'))) inputs.push(phi.reg(i), phi.object(i + 1, 'block'));
      }
      new Builder(fn).replace(phi, G.PHI, [phi.reg(0), ...inputs], phi.flags);
    }
  }
  for (const block of dead) {
    block.successors.length = block.probabilities.length = block.predecessors.length = 0;
    while (block.last) block.last.erase();
    if (!block.address) fn.eraseBlock(block);
  }
  return dead.size > 0;
}
