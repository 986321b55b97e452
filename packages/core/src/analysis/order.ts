// Orders of the control-flow graph.
import type { Block } from '../ir/block.js';
import type { MachineFunction } from '../ir/function.js';

/** The reachable blocks, each after those that it leads to, back edges aside. */
export function postOrder(fn: MachineFunction): Block[] {
  const order: Block[] = [];
  /** For each block that has been reached, one more than the number of its successors tried. */
  const progress = new Int32Array(fn.blockLimit);
  const stack = fn.firstBlock ? [fn.firstBlock] : [];
  if (fn.firstBlock) progress[fn.firstBlock.id] = 1;
  while (stack.length > 0) {
    const block = stack[stack.length - 1];
    const tried = progress[block.id]++ - 1;
    if (tried === block.successors.length) {
      order.push(block);
      stack.pop();
    } else if (progress[block.successors[tried].id] === 0) {
      progress[block.successors[tried].id] = 1;
      stack.push(block.successors[tried]);
    }
  }
  return order;
}

export const reversePostOrder = (fn: MachineFunction): Block[] => postOrder(fn).reverse();

/** The blocks that are not among `reachable`, in layout order. */
export function unreachableBlocks(fn: MachineFunction, reachable: readonly Block[]): Block[] {
  if (reachable.length === fn.numBlocks) return [];
  const reached = new Set(reachable);
  return fn.blocks().filter((block) => !reached.has(block));
}
