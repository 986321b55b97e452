// A preheader is a block that leads to a loop and nowhere else: the place for what the loop needs done once.
import type { ControlFlow } from '../../analysis/control-flow.js';
import type { Loop } from '../../analysis/loops.js';
import { type Block, CERTAIN } from '../../ir/block.js';
import { Builder } from '../../ir/builder.js';
import { G } from '../../ir/generic-opcodes.js';

/** The only block outside the loop that leads into it, if there is just one. */
export function enteringBlockOf(loop: Loop, flow: ControlFlow): Block | undefined {
  const outside = loop.header.predecessors.filter((block) => !flow.loops.contains(loop, block));
  return outside.length === 1 ? outside[0] : undefined;
}

/** Gives one to each loop of generic code that a single conditional branch enters. Returns whether it added any. */
export function addPreheaders(flow: ControlFlow): boolean {
  const edges = flow.loops.all.flatMap((loop) => {
    const from = enteringBlockOf(loop, flow);
    return from?.firstTerminator?.opcode === G.BRCOND && from.successors.length === 2 ? { from, to: loop.header } : [];
  });
  for (const { from, to } of edges) splitEdge(from, to);
  return edges.length > 0;
}

function splitEdge(from: Block, header: Block): void {
  const { fn, prev } = header;
  const b = new Builder(fn);
  if (prev && prev !== from && !prev.last?.opcode.isBarrier && prev.successors.includes(header))
    b.at(prev).branch(header);
  const preheader = fn.createBlock(prev);
  b.at(preheader).branch(header);
  from.replaceBranchTarget(header, preheader);
  const probability = from.probabilities[from.successors.indexOf(header)];
  from.removeSuccessor(header);
  from.addSuccessor(preheader, probability);
  preheader.addSuccessor(header, probability === undefined ? undefined : CERTAIN);
  header.replaceIncoming(from, preheader);
}
