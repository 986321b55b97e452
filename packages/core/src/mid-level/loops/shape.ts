// The shape that the passes over loops expect.
import { ControlFlow } from '../../analysis/control-flow.js';
import type { Loop } from '../../analysis/loops.js';
import type { Block } from '../../ir/block.js';
import type { MachineFunction } from '../../ir/function.js';
import { MOST_EDGES, hasMovableEdges, jumpTargetOf, splitPredecessors } from '../flow/edges.js';

export const enteringBlocksOf = (loop: Loop, { loops }: ControlFlow): Block[] =>
  loop.header.predecessors.filter((block) => !loops.contains(loop, block));

export const latchesOf = (loop: Loop, { loops }: ControlFlow): Block[] =>
  loop.header.predecessors.filter((block) => loops.contains(loop, block));

/** The one block that leads into the loop, if it leads nowhere else. */
export function preheaderOf(loop: Loop, flow: ControlFlow): Block | undefined {
  const entering = enteringBlocksOf(loop, flow);
  return entering.length === 1 && jumpTargetOf(entering[0]) ? entering[0] : undefined;
}

export function addPreheaders(fn: MachineFunction): void {
  const flow = ControlFlow.of(fn);
  for (const loop of flow.loops.all) {
    const entering = enteringBlocksOf(loop, flow);
    const isPossible = loop.header.predecessors.length <= MOST_EDGES && entering.every(hasMovableEdges);
    if (isPossible && !preheaderOf(loop, flow)) splitPredecessors(loop.header, entering);
  }
}
