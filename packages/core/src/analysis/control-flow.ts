// The shape of a function: dominance, loops, and a guess at how often each block runs. It describes the edges as they
// are when it is made.
import type { Block } from '../ir/block.js';
import { Dominators } from './dominators.js';
import { Frequencies } from './frequencies.js';
import type { MachineFunction } from '../ir/function.js';
import { type Loop, findLoops } from './loops.js';

export class ControlFlow {
  /** Each comes before those within it. */
  readonly loops: Loop[] = [];
  private readonly innermost: readonly (Loop | undefined)[];
  /** By the id of a header: the loops within that one are those from its place in `loops` up to its end. */
  private readonly place: Int32Array;
  private readonly end: Int32Array;
  private frequencies: Frequencies | undefined = undefined;

  constructor(
    private readonly fn: MachineFunction,
    readonly dominators = new Dominators(fn),
  ) {
    const innermost = (this.innermost = findLoops(fn, this.dominators));
    const place = (this.place = new Int32Array(fn.blockLimit));
    const end = (this.end = new Int32Array(fn.blockLimit));
    const pending: Loop[] = [];
    for (const block of this.dominators.blocks) {
      const outermost = innermost[block.id];
      if (outermost?.header === block && !outermost.parent) pending.push(outermost);
      for (let loop = pending.pop(); loop; loop = pending.pop()) {
        place[loop.header.id] = this.loops.length;
        end[loop.header.id] = this.loops.push(loop);
        for (const child of loop.children) pending.push(child);
      }
    }
    for (const { header, parent } of this.loops.toReversed()) {
      if (parent) end[parent.header.id] = Math.max(end[parent.header.id], end[header.id]);
    }
  }

  /** The innermost loop that holds the block. */
  loopOf(block: Block): Loop | undefined {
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
    const bodies = new Map<Loop, Block[]>(this.loops.toReversed().map((loop) => [loop, []]));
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

  /** How often the block runs in one call of the function. */
  frequency(block: Block): number {
    return (this.frequencies ??= new Frequencies(this.fn, this.innermost)).of(block);
  }
}
