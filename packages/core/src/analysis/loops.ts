// Natural loops: a block that dominates a predecessor of its own heads one. Other cycles are not loops.
import type { Block } from '../ir/block.js';
import type { MachineFunction } from '../ir/function.js';
import { Dominators } from './dominators.js';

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

/** The loops of a function, and which blocks each holds. */
export class LoopNest {
  /** Each comes before those within it. */
  readonly all: readonly Loop[];
  /** By block id: the innermost loop that holds the block. */
  readonly innermost: readonly (Loop | undefined)[];
  /** By the id of a header: the loops within that one are those from its place in `all` up to its end. */
  private readonly place: number[];
  private readonly end: number[];

  /** @internal */
  constructor(
    fn: MachineFunction,
    private readonly dominators: Dominators,
  ) {
    const innermost = (this.innermost = findLoops(fn, dominators));
    const place = (this.place = new Array<number>(fn.blockLimit).fill(0));
    const end = (this.end = place.slice());
    const all: Loop[] = (this.all = []);
    const pending: Loop[] = [];
    for (const block of dominators.blocks) {
      const outermost = innermost[block.id];
      if (outermost?.header === block && !outermost.parent) pending.push(outermost);
      for (let loop = pending.pop(); loop; loop = pending.pop()) {
        place[loop.header.id] = all.length;
        end[loop.header.id] = all.push(loop);
        for (const child of loop.children) pending.push(child);
      }
    }
    for (const { header, parent } of all.toReversed()) {
      if (parent) end[parent.header.id] = Math.max(end[parent.header.id], end[header.id]);
    }
  }

  /** The innermost loop that holds the block. */
  of(block: Block): Loop | undefined {
    return this.innermost[block.id];
  }

  contains({ header }: Loop, block: Block): boolean {
    const inner = this.innermost[block.id];
    if (!inner) return false;
    const place = this.place[inner.header.id];
    return place >= this.place[header.id] && place < this.end[header.id];
  }

  /** Each loop, inner ones first, with the blocks that it is the innermost loop of, in reverse post-order. */
  bodies(): Map<Loop, Block[]> {
    const bodies = new Map<Loop, Block[]>(this.all.toReversed().map((loop) => [loop, []]));
    for (const block of bodies.size > 0 ? this.dominators.blocks : []) {
      const loop = this.innermost[block.id];
      if (loop) bodies.get(loop)?.push(block);
    }
    return bodies;
  }

  /** The last block on every way into the loop. */
  blockBefore({ header }: Loop): Block | undefined {
    return this.dominators.immediateDominator(header);
  }
}
