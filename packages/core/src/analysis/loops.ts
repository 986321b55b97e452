// Natural loops: a block that dominates a predecessor of its own heads one. Other cycles are not loops.
import type { Block } from '../ir/block.js';
import { Dominators } from './dominators.js';
import type { MachineFunction } from '../ir/function.js';

export interface Loop {
  readonly header: Block;
  parent: Loop | undefined;
  /** In reverse post-order of their headers. */
  readonly children: Loop[];
  /** 1 for an outermost loop. */
  depth: number;
}

/** By block id: the innermost loop that holds the block. */
export function findLoops(fn: MachineFunction, dominators = new Dominators(fn)): (Loop | undefined)[] {
  const innermost = new Array<Loop | undefined>(fn.blockLimit).fill(undefined);
  /** By block id: a header of a loop around it, or itself. Following these leads to the outermost found so far. */
  const enclosing = new Array<Block>(fn.blockLimit);
  const outermost = (start: Block): Block => {
    let block = start;
    while (enclosing[block.id] !== block) block = enclosing[block.id] = enclosing[enclosing[block.id].id];
    return block;
  };
  const order = dominators.blocks;
  for (const block of order) enclosing[block.id] = block;

  const loops: Loop[] = [];
  const pending: Block[] = [];
  for (const header of order.toReversed()) {
    for (const latch of header.predecessors) {
      if (dominators.isReachable(latch) && dominators.dominates(header, latch)) pending.push(latch);
    }
    if (pending.length === 0) continue;
    const loop: Loop = (innermost[header.id] = { header, parent: undefined, children: [], depth: 1 });
    loops.push(loop);
    for (let found = pending.pop(); found; found = pending.pop()) {
      const block = outermost(found);
      if (block === header) continue;
      enclosing[block.id] = header;
      const inner = innermost[block.id];
      if (inner) inner.parent = loop;
      else innermost[block.id] = loop;
      for (const predecessor of block.predecessors) if (dominators.isReachable(predecessor)) pending.push(predecessor);
    }
  }
  for (const loop of loops.reverse()) {
    loop.parent?.children.push(loop);
    loop.depth += loop.parent?.depth ?? 0;
  }
  return innermost;
}
