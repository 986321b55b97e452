// Estimates how often each block runs in one call of its function, in one pass over the blocks.
//
// A block shares its runs among its edges by their probabilities, or where those are unknown by a guess: leaving a loop
// is unlikely, and never returning is rare. A loop has a fixed trip count, and is left as often as it is entered.
import { type Block, CERTAIN } from '../ir/block.js';
import type { MachineFunction } from '../ir/function.js';
import { type Loop, findLoops } from './loops.js';
import { reversePostOrder } from './order.js';

const TRIP_COUNT = 12;
/** Keeps deep nests and long chains of tests within what a sum can tell apart. */
const MOST = 1e12;
const LEAST = 1e-6;
/** The weights of edges, where an ordinary one has 1. */
const LEAVES_LOOP = 1 / 16;
const NEVER_RETURNS = 1e-4;

/** The return may have a delay slot after it. */
export const returns = ({ last }: Block): boolean =>
  last !== undefined && (last.opcode.isReturn || last.prev?.opcode.isReturn === true);

/** A loop that the pass is inside of. */
interface OpenLoop {
  readonly loop: Loop;
  readonly entered: number;
  readonly exits: { readonly to: Block; runs: number }[];
}

/** As the graph is when this is made. The entry block runs once. */
export class Frequencies {
  /** By block id: the innermost loop. */
  readonly loops: readonly (Loop | undefined)[];
  /** The reachable blocks in reverse post-order, except that the blocks of each loop are together. */
  readonly order: readonly Block[];
  private readonly sizes = new Map<Loop, number>();
  /** By block id. */
  private readonly places: Int32Array;
  private readonly runs: number[];
  private readonly totalWeights: number[];
  private readonly isDeadEnd: Uint8Array;

  constructor(
    fn: MachineFunction,
    loops: readonly (Loop | undefined)[] = findLoops(fn),
    reachable: readonly Block[] = reversePostOrder(fn),
  ) {
    const places = (this.places = new Int32Array(fn.blockLimit));
    for (let i = 0; i < reachable.length; i++) places[reachable[i].id] = i;
    this.loops = loops;
    this.order = loops.some(Boolean) ? this.gatherLoops(reachable) : reachable;
    this.runs = new Array<number>(fn.blockLimit).fill(0);
    this.totalWeights = this.runs.slice();
    this.isDeadEnd = new Uint8Array(fn.blockLimit);
    this.findDeadEnds();
    this.propagate();
  }

  of(block: Block): number {
    return Math.max(this.runs[block.id], LEAST);
  }

  /** The chance, from 0 to 1, that `block` goes on to its `i`th successor. */
  chance(block: Block, i: number): number {
    return this.weight(block, i) / (this.totalWeights[block.id] || 1);
  }

  /** How many blocks `loop` has. They follow its header in `order`. */
  sizeOf(loop: Loop): number {
    return this.sizes.get(loop) ?? 1;
  }

  private holds(loop: Loop, block: Block): boolean {
    const distance = this.places[block.id] - this.places[loop.header.id];
    return distance >= 0 && distance < this.sizeOf(loop);
  }

  private weight(block: Block, i: number): number {
    const known = block.statedProbability(i);
    if (known !== undefined) return (known / CERTAIN) * block.successors.length;
    const to = block.successors[i];
    const loop = this.loops[block.id];
    if (this.isDeadEnd[to.id]) return NEVER_RETURNS;
    return loop && !this.holds(loop, to) ? LEAVES_LOOP : 1;
  }

  /** The header of a loop keeps room after it for the whole loop. */
  private gatherLoops(reachable: readonly Block[]): Block[] {
    const { sizes, loops } = this;
    for (const block of reachable.toReversed()) {
      const loop = loops[block.id];
      if (!loop) continue;
      const size = (sizes.get(loop) ?? 0) + 1;
      sizes.set(loop, size);
      if (loop.header === block && loop.parent) sizes.set(loop.parent, (sizes.get(loop.parent) ?? 0) + size);
    }
    const order = reachable.slice();
    const cursors = new Map<Loop | undefined, number>();
    const reserve = (within: Loop | undefined, count: number): number => {
      const place = cursors.get(within) ?? 0;
      cursors.set(within, place + count);
      return place;
    };
    for (const block of reachable) {
      const loop = loops[block.id];
      if (loop?.header === block) cursors.set(loop, reserve(loop.parent, this.sizeOf(loop)));
      order[(this.places[block.id] = reserve(loop, 1))] = block;
    }
    return order;
  }

  private findDeadEnds(): void {
    const { order, isDeadEnd } = this;
    for (let n = order.length - 1; n >= 0; n--) {
      const { id, successors } = order[n];
      let isDead = !returns(order[n]);
      for (let i = 0; isDead && i < successors.length; i++) isDead = isDeadEnd[successors[i].id] === 1;
      if (isDead) isDeadEnd[id] = 1;
    }
  }

  private propagate(): void {
    const { order, runs, places } = this;
    const open: OpenLoop[] = [];
    const send = (from: Block, to: Block, count: number): void => {
      const inner = open.at(-1);
      if (inner && !this.holds(inner.loop, to)) inner.exits.push({ to, runs: count });
      else if (places[to.id] > places[from.id]) runs[to.id] += count;
    };
    if (order.length > 0) runs[order[0].id] = 1;
    for (const block of order) {
      const { id, successors } = block;
      const loop = this.loops[id];
      if (loop?.header === block) {
        open.push({ loop, entered: runs[id], exits: [] });
        runs[id] = Math.min(runs[id] * TRIP_COUNT, MOST);
      }
      for (let i = 0; i < successors.length; i++) this.totalWeights[id] += this.weight(block, i);
      for (let i = 0; i < successors.length; i++) send(block, successors[i], this.of(block) * this.chance(block, i));

      for (let inner = open.at(-1); inner; inner = open.at(-1)) {
        if (places[id] < places[inner.loop.header.id] + this.sizeOf(inner.loop) - 1) break;
        open.pop();
        const total = inner.exits.reduce((sum, exit) => sum + exit.runs, 0) || 1;
        for (const exit of inner.exits) send(block, exit.to, (exit.runs / total) * inner.entered);
      }
    }
  }
}
