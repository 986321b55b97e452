// The analyses of a function's flow graph: orders, dominance, loops and frequencies. Each is made when it is first asked
// for, and kept from pass to pass until one changes the graph.
//
// No pass declares what it preserves. Passes and targets' hooks edit the lists of edges in place, so a declaration could
// be wrong, and stale dominance is wrong code. The graph is compared with a record of it instead: one walk over the
// edges, which allocates nothing.
import type { Block } from '../ir/block.js';
import type { MachineFunction } from '../ir/function.js';
import { Dominators } from './dominators.js';
import { Frequencies, returns } from './frequencies.js';
import { LoopNest } from './loops.js';
import { postOrder } from './order.js';

/** All that the analyses depend on, in a row: each block with its id, its ending and its edges. */
type Shape = (Block | number | boolean | undefined)[];

function shapeOf(fn: MachineFunction): Shape {
  let length = 1;
  for (let block = fn.firstBlock; block; block = block.next) length += 4 + 2 * block.successors.length;
  const shape: Shape = new Array<Shape[number]>(length);
  let at = 0;
  shape[at++] = fn.blockLimit;
  for (let block = fn.firstBlock; block; block = block.next) {
    const { successors, probabilities } = block;
    shape[at++] = block;
    shape[at++] = block.id;
    shape[at++] = returns(block);
    shape[at++] = successors.length;
    for (let i = 0; i < successors.length; i++) {
      shape[at++] = successors[i];
      shape[at++] = probabilities[i];
    }
  }
  return shape;
}

function hasShape(fn: MachineFunction, shape: Shape): boolean {
  let at = 0;
  if (shape[at++] !== fn.blockLimit) return false;
  for (let block = fn.firstBlock; block; block = block.next) {
    const { successors, probabilities } = block;
    if (at === shape.length || shape[at++] !== block || shape[at++] !== block.id) return false;
    if (shape[at++] !== returns(block) || shape[at++] !== successors.length) return false;
    for (let i = 0; i < successors.length; i++) {
      if (shape[at++] !== successors[i] || shape[at++] !== probabilities[i]) return false;
    }
  }
  return at === shape.length;
}

export const keptControlFlow = (): { latest: ControlFlow | undefined } => ({ latest: undefined });

/** It does not follow changes to the graph: after one, ask `ControlFlow.of` again. */
export class ControlFlow {
  /** The reachable blocks, each after those that it leads to, back edges aside. */
  readonly postOrder: readonly Block[];
  private readonly shape: Shape;
  private reversed: readonly Block[] | undefined = undefined;
  private tree: Dominators | undefined = undefined;
  private nest: LoopNest | undefined = undefined;
  private estimate: Frequencies | undefined = undefined;

  private constructor(private readonly fn: MachineFunction) {
    this.shape = shapeOf(fn);
    this.postOrder = postOrder(fn);
  }

  /** Of the graph as it is now. It takes time in proportion to the edges, so call it once in a pass. */
  static of(fn: MachineFunction): ControlFlow {
    const kept = fn.get(keptControlFlow);
    return kept.latest && hasShape(fn, kept.latest.shape) ? kept.latest : (kept.latest = new ControlFlow(fn));
  }

  get reversePostOrder(): readonly Block[] {
    return (this.reversed ??= this.postOrder.toReversed());
  }

  get dominators(): Dominators {
    return (this.tree ??= new Dominators(this.fn, this.reversePostOrder));
  }

  get loops(): LoopNest {
    return (this.nest ??= new LoopNest(this.fn, this.dominators));
  }

  get frequencies(): Frequencies {
    return (this.estimate ??= new Frequencies(this.fn, this.loops.innermost, this.reversePostOrder));
  }
}
