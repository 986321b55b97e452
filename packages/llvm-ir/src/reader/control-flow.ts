/**
 * Checks what no single instruction shows: that phis match the edges into their blocks, and that definitions dominate
 * their uses. Fills in each block's predecessors and whether it is reachable.
 */
import type { SourceFile } from '@gisel/core';
import { showName } from '../model/spelling.js';
import type { Block, Instruction, Value } from '../model/values.js';
import { Dominance, type Walk, walkDepthFirst } from './dominance.js';

/** Returns the reachable blocks in reverse post-order. */
export function checkControlFlow(source: SourceFile, blocks: readonly Block[]): Block[] {
  let hasPhis = false;
  for (let i = 0; i < blocks.length; i++) {
    const block = blocks[i];
    const { targets, position } = block.terminator;
    hasPhis ||= block.instructions[0].opcode === 'phi';
    for (let edge = 0; edge < targets.length; edge++) {
      if (targets[edge].index === 0) throw source.error(position, 'nothing may branch to the entry block');
      targets[edge].predecessors.push(block);
    }
  }
  if (hasPhis) checkPhis(source, blocks);
  const walk = walkDepthFirst(blocks);
  checkUses(source, walk, blocks.length);
  return walk.postorder.reverse();
}

function checkPhis(source: SourceFile, blocks: readonly Block[]): void {
  const edges = new Int32Array(blocks.length);
  const incoming = new Array<Value | undefined>(blocks.length);
  for (const { instructions, predecessors } of blocks) {
    for (let at = 0; instructions[at].opcode === 'phi'; at++) {
      const { targets, operands, position } = instructions[at];
      for (const { index } of predecessors) {
        edges[index]++;
        incoming[index] = undefined;
      }
      for (let i = 0; i < targets.length; i++) {
        const { index, name } = targets[i];
        if (edges[index]-- === 0) {
          throw source.error(
            position,
            `the phi has more entries for ${showName('%', name)} than there are edges from it`,
          );
        }
        if ((incoming[index] ??= operands[i]) !== operands[i] && !operands[i].type.isAggregate) {
          throw source.error(position, `the phi has different values for ${showName('%', name)}`);
        }
      }
      for (const { index, name } of predecessors) {
        if (edges[index] > 0) throw source.error(position, `the phi has no entry for ${showName('%', name)}`);
      }
    }
  }
}

function checkUses(source: SourceFile, walk: Walk, blockCount: number): void {
  // Unoptimised code seldom uses a value outside its block, the entry block's aside.
  let dominance: Dominance | undefined;
  for (let visited = 0; visited < walk.preorder.length; visited++) {
    const block = walk.preorder[visited];
    for (let at = 0; at < block.instructions.length; at++) {
      const user = block.instructions[at];
      const { operands } = user;
      const isPhi = user.opcode === 'phi';
      for (let i = 0; i < operands.length; i++) {
        const used = operands[i];
        if (used.kind !== 'local' || used.block === undefined) continue;
        const place = isPhi ? user.targets[i] : block;
        const available =
          used.block === place
            ? isPhi || used.id < user.id
            : used.block.index === 0 ||
              !place.reachable ||
              (dominance ??= new Dominance(walk, blockCount)).dominates(used.block, place);
        if (!available) throw source.error(user.position, undominated(used));
      }
    }
  }
}

function undominated(used: Instruction): string {
  return `${showName('%', used.name ?? '')} is used here, but is not defined on every path to this point`;
}
