// Dominance over the control-flow graph.
import type { Block } from '../ir/block.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import { reversePostOrder } from './order.js';

/** Dominance as it is when this is made: it does not follow later changes to the edges. */
export class Dominators {
  /** The reachable blocks, in reverse post-order. */
  readonly blocks: readonly Block[];
  /** By block id: the place in reverse post-order, or -1 if unreachable. The other tables are by that place. */
  private readonly place: Int32Array;
  private readonly parent: Int32Array;
  /** A block dominates those whose `start` lies within `size` of its own. */
  private readonly start: Int32Array;
  private readonly size: Int32Array;

  constructor(fn: MachineFunction, blocks: readonly Block[] = reversePostOrder(fn)) {
    this.blocks = blocks;
    this.place = new Int32Array(fn.blockLimit).fill(-1);
    for (let i = 0; i < blocks.length; i++) this.place[blocks[i].id] = i;
    this.parent = new Int32Array(blocks.length).fill(-1, 1);
    this.size = new Int32Array(blocks.length);
    this.start = new Int32Array(blocks.length);
    this.refineParents();
    this.numberTree();
    // The first round sees only forward edges. The others matter only in irreducible cycles, and are slow in deep nests.
    if (this.isReducible()) return;
    while (this.refineParents());
    this.numberTree();
  }

  /** The reachable blocks, each followed at once by all that it dominates. */
  treeOrder(): Block[] {
    const order = this.blocks.slice();
    for (let i = 0; i < order.length; i++) order[this.start[i]] = this.blocks[i];
    return order;
  }

  /** @internal The place of a reachable block in `treeOrder`. */
  rank(block: Block): number {
    return this.start[this.place[block.id]];
  }

  /** @internal The first place after those of the blocks that it dominates. */
  rankAfter(block: Block): number {
    return this.rank(block) + this.size[this.place[block.id]];
  }

  isReachable(block: Block): boolean {
    return this.place[block.id] >= 0;
  }

  immediateDominator(block: Block): Block | undefined {
    const place = this.place[block.id];
    return place > 0 ? this.blocks[this.parent[place]] : undefined;
  }

  /** Every block dominates itself, and all that are unreachable. */
  dominates(a: Block, b: Block): boolean {
    const from = this.place[a.id];
    const to = this.place[b.id];
    if (to < 0 || from < 0) return to < 0;
    return this.start[to] >= this.start[from] && this.start[to] < this.start[from] + this.size[from];
  }

  /** Whether `a` has always run when `b` is reached. */
  precedes(a: Instr, b: Instr): boolean {
    return a.block === b.block ? a.block.comesBefore(a, b) : this.dominates(a.block, b.block);
  }

  private numberTree(): void {
    const { parent, size, start } = this;
    size.fill(1);
    for (let i = size.length - 1; i > 0; i--) size[parent[i]] += size[i];
    const taken = new Int32Array(size.length).fill(1);
    for (let i = 1; i < size.length; i++) {
      start[i] = start[parent[i]] + taken[parent[i]];
      taken[parent[i]] += size[i];
    }
  }

  private isReducible(): boolean {
    const { blocks, place } = this;
    for (let i = 0; i < blocks.length; i++) {
      for (const next of blocks[i].successors) if (place[next.id] < i && !this.dominates(next, blocks[i])) return false;
    }
    return true;
  }

  /** One round of the iteration of Cooper, Harvey and Kennedy. Returns whether it changed anything. */
  private refineParents(): boolean {
    const { blocks, place, parent } = this;
    // Climbing stops at what this block's earlier predecessors have climbed, so wide joins stay linear.
    const climbedFor = new Int32Array(blocks.length);
    let changed = false;
    for (let i = 1; i < blocks.length; i++) {
      let common = -1;
      for (const predecessor of blocks[i].predecessors) {
        let other = place[predecessor.id];
        if (other < 0 || parent[other] < 0) continue;
        if (common < 0) common = other;
        while (other !== common && climbedFor[other] !== i) {
          if (other > common) {
            climbedFor[other] = i;
            other = parent[other];
          } else {
            climbedFor[common] = i;
            common = parent[common];
          }
        }
      }
      changed ||= parent[i] !== common;
      parent[i] = common;
    }
    return changed;
  }
}
