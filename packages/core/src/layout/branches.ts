// The edits of the flow graph that the layout passes share.
//
// Those passes first make every fall-through a jump, so that blocks can stand in any order, and in the end drop the
// jumps that they can. In between they keep only `successors` right: editing the far end of each edge would be
// quadratic at wide joins.
import { conditionOperand } from '../analysis/flags.js';
import { partOf } from '../contracts/target.js';
import type { Block } from '../ir/block.js';
import { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import type { Machine } from '../ir/machine.js';
import type { Opcode } from '../ir/opcode.js';

function oppositesOf({ target }: Machine): Map<Opcode, Opcode> {
  return bothWays(partOf(target, 'branches').opposites);
}

function oppositeConditionsOf({ target }: Machine): Map<number, number> {
  return bothWays(partOf(target, 'branches').conditions?.opposites);
}

function bothWays<T>(pairs: readonly (readonly [T, T])[] = []): Map<T, T> {
  return new Map([...pairs, ...pairs.map(([a, b]) => [b, a] as const)]);
}

/** The branch that is taken exactly when `branch` is not. */
export const oppositeOf = (branch: Instr): Opcode | undefined => branch.fn.machine.get(oppositesOf).get(branch.opcode);

function oppositeCondition(branch: Instr): number | undefined {
  const operand = conditionOperand(branch);
  return operand < 0 ? undefined : branch.fn.machine.get(oppositeConditionsOf).get(branch.imm(operand));
}

/** Makes `branch` be taken exactly when it was not, by its opcode or its condition. Returns false if it cannot. */
export function invertBranch(branch: Instr): boolean {
  const opcode = oppositeOf(branch);
  const condition = oppositeCondition(branch);
  if (opcode) branch.setOpcode(opcode);
  else if (condition !== undefined) branch.setImm(conditionOperand(branch), condition);
  return opcode !== undefined || condition !== undefined;
}

function isInvertible(mi: Instr): boolean {
  const isDirectBranch = mi.opcode.isBranch && mi.kind(targetIndex(mi)) === 'block';
  return isDirectBranch && (oppositeOf(mi) ?? oppositeCondition(mi)) !== undefined;
}

const targetIndex = (branch: Instr): number => branch.opcode.operands.length - 1;
const targetOf = (branch: Instr): Block => branch.object(targetIndex(branch), 'block');

export class Branches {
  private readonly jumpOpcode: Opcode;
  private readonly b: Builder;

  constructor(readonly fn: MachineFunction) {
    this.jumpOpcode = partOf(fn.machine.target, 'branches').jump(fn.subtarget);
    this.b = new Builder(fn);
  }

  /** The jump that ends `block`. */
  jumpOf({ last }: Block): Instr | undefined {
    return last?.opcode === this.jumpOpcode && last.kind(0) === 'block' ? last : undefined;
  }

  /** The branch before that jump, if it can be inverted. Any before it are decided first, and need not change. */
  conditionOf(block: Block): Instr | undefined {
    const branch = this.jumpOf(block)?.prev;
    return branch && isInvertible(branch) ? branch : undefined;
  }

  /** The successors that could follow `block` and spare it a jump. */
  exitsOf(block: Block): Block[] {
    const jump = this.jumpOf(block);
    const condition = this.conditionOf(block);
    return !jump ? [] : condition ? [targetOf(jump), targetOf(condition)] : [targetOf(jump)];
  }

  addJump(block: Block, target: Block): void {
    this.b.at(block).insert(this.jumpOpcode, [target]);
  }

  /** Makes the conditional branch lead where the jump did, and the other way round. */
  exchangeExits(block: Block): void {
    const [otherwise, taken] = this.exitsOf(block);
    const condition = this.conditionOf(block) as Instr;
    invertBranch(condition);
    condition.setObject(targetIndex(condition), otherwise);
    block.last?.setObject(0, taken);
  }

  makeJumpsExplicit(): void {
    for (let block = this.fn.firstBlock; block?.next; block = block.next) {
      if (!block.last?.opcode.isBarrier && block.successors.includes(block.next)) this.addJump(block, block.next);
    }
  }

  /** Lets each block fall into the next where it can, and makes `predecessors` right again. */
  dropJumps(): void {
    for (let block = this.fn.firstBlock; block; block = block.next) {
      const jump = this.jumpOf(block);
      const condition = this.conditionOf(block);
      if (jump && targetOf(jump) === block.next) jump.erase();
      else if (jump && condition && targetOf(condition) === block.next) {
        this.exchangeExits(block);
        jump.erase();
      }
    }
    findPredecessors(this.fn);
  }
}

/** Works out every block's `predecessors` from the `successors` of the others. */
export function findPredecessors(fn: MachineFunction): void {
  for (let block = fn.firstBlock; block; block = block.next) while (block.predecessors.pop());
  for (let block = fn.firstBlock; block; block = block.next) {
    for (const successor of block.successors) successor.predecessors.push(block);
  }
}

/** Gives `block` the edges of `source` in place of its own, or none. */
export function takeSuccessors(block: Block, source?: Block): void {
  block.successors.length = block.probabilities.length = 0;
  source?.successors.forEach((successor, i) => {
    block.successors.push(successor);
    block.probabilities.push(source.probabilities[i]);
  });
}
