// The comments beside a block's label that place it in the nest of loops, in the form that LLVM's tests check.
import type { Block } from '../../ir/block.js';
import type { Loop } from '../../analysis/loops.js';

/** Deeper loops are left out of the lists of parents and children, which would grow with the square of the depth. */
const DEEPEST_LISTED = 32;

const indent = (depth: number): string => '  '.repeat(Math.min(depth, DEEPEST_LISTED));

export function loopComments(block: Block, loop: Loop, functionIndex: number): string[] {
  const name = ({ header }: Loop): string => `BB${functionIndex}_${header.id}`;
  if (loop.header !== block) return [`  in Loop: Header=${name(loop)} Depth=${loop.depth}`];

  const kind = loop.children.length > 0 ? 'Loop' : 'Inner Loop';
  const lines = [`=>${indent(loop.depth - 1)}This ${kind} Header: Depth=${loop.depth}`];
  if (loop.depth > DEEPEST_LISTED) return lines;
  for (let outer = loop.parent; outer; outer = outer.parent) {
    lines.unshift(`${indent(outer.depth)}Parent Loop ${name(outer)} Depth=${outer.depth}`);
  }
  const pending = loop.children.toReversed();
  for (let inner = pending.pop(); inner; inner = pending.pop()) {
    lines.push(`${indent(inner.depth)}Child Loop ${name(inner)} Depth ${inner.depth}`);
    if (inner.depth < DEEPEST_LISTED) for (const child of inner.children.toReversed()) pending.push(child);
  }
  return lines;
}
