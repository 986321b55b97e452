/** Depth-first order and dominance of IR blocks, by the algorithm of Lengauer and Tarjan, without recursion. */
import type { Block } from '../model/values.js';

export interface Walk {
  readonly preorder: Block[];
  readonly postorder: Block[];
  /** For each place in `preorder`, the place of the block that it was reached from. */
  readonly parents: number[];
}

/** Marks the blocks that it reaches. */
export function walkDepthFirst(blocks: readonly Block[]): Walk {
  const preorder = [blocks[0]];
  const postorder: Block[] = [];
  const parents = [-1];
  const nextEdge = [0];
  blocks[0].reachable = true;
  for (let current = 0; current >= 0;) {
    const { successors } = preorder[current];
    if (nextEdge[current] === successors.length) {
      postorder.push(preorder[current]);
      current = parents[current];
      continue;
    }
    const successor = successors[nextEdge[current]++];
    if (successor.reachable) continue;
    successor.reachable = true;
    parents.push(current);
    nextEdge.push(0);
    current = preorder.push(successor) - 1;
  }
  return { preorder, postorder, parents };
}

export class Dominance {
  /** By block index. Everything else is by place in the preorder. */
  private readonly places: Int32Array;
  /** A block dominates those whose `first` lies in [first, first + size). */
  private readonly first: Int32Array;
  private readonly size: Int32Array;

  constructor(walk: Walk, blockCount: number) {
    const count = walk.preorder.length;
    this.places = new Int32Array(blockCount);
    walk.preorder.forEach((block, place) => (this.places[block.index] = place));
    const dominators = immediateDominators(walk, this.places);
    const size = (this.size = new Int32Array(count).fill(1));
    for (let place = count - 1; place > 0; place--) size[dominators[place]] += size[place];
    const first = (this.first = new Int32Array(count));
    const taken = new Int32Array(count).fill(1);
    for (let place = 1; place < count; place++) {
      const dominator = dominators[place];
      first[place] = first[dominator] + taken[dominator];
      taken[dominator] += size[place];
    }
  }

  /** `below` must be reachable. */
  dominates(above: Block, below: Block): boolean {
    const top = this.places[above.index];
    const distance = this.first[this.places[below.index]] - this.first[top];
    return above.reachable && distance >= 0 && distance < this.size[top];
  }
}

function immediateDominators({ preorder, parents }: Walk, places: Int32Array): Int32Array {
  const count = preorder.length;
  const semi = new Int32Array(count).map((_, place) => place);
  const best = semi.slice();
  const ancestors = new Int32Array(count).fill(-1);
  // The blocks that wait for their semidominator to be linked, as a list for each semidominator.
  const firstWaiting = ancestors.slice();
  const nextWaiting = new Int32Array(count);
  const dominators = new Int32Array(count);
  const path: number[] = [];

  /** The block with the least semidominator between `place` and the root of its tree, compressing the path. */
  const leastAbove = (place: number): number => {
    for (let at = place; ancestors[at] >= 0 && ancestors[ancestors[at]] >= 0; at = ancestors[at]) path.push(at);
    for (let at = path.pop(); at !== undefined; at = path.pop()) {
      const ancestor = ancestors[at];
      if (semi[best[ancestor]] < semi[best[at]]) best[at] = best[ancestor];
      ancestors[at] = ancestors[ancestor];
    }
    return best[place];
  };

  for (let place = count - 1; place > 0; place--) {
    for (const { index, reachable } of preorder[place].predecessors) {
      if (reachable) semi[place] = Math.min(semi[place], semi[leastAbove(places[index])]);
    }
    nextWaiting[place] = firstWaiting[semi[place]];
    firstWaiting[semi[place]] = place;
    const parent = (ancestors[place] = parents[place]);
    for (let waiting = firstWaiting[parent]; waiting >= 0; waiting = nextWaiting[waiting]) {
      const least = leastAbove(waiting);
      dominators[waiting] = semi[least] < semi[waiting] ? least : parent;
    }
    firstWaiting[parent] = -1;
  }
  for (let place = 1; place < count; place++) {
    if (dominators[place] !== semi[place]) dominators[place] = dominators[dominators[place]];
  }
  return dominators;
}
