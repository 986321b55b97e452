// The scheduler's strategy for long blocks that would run out of registers. A vector operation that has been taken apart
// leaves all its lanes live at once, where finishing one lane before beginning the next needs few registers.
//
// A value is made only when a node that must come next needs it, deepest source first. A node that frees as many
// registers as it takes runs as soon as it can. The new order is kept if it is estimated to spill less.
import { Constraint } from '../analysis/mobility.js';
import type { Pass } from '../contracts/pass.js';
import type { Block } from '../ir/block.js';
import type { Instr } from '../ir/instr.js';
import { Pressure } from './pressure.js';
import { type Node, buildGraph, isScheduled, reorderBlock } from './graph.js';

/** In instructions. */
const SHORTEST = 64;
/** Of the old order's excess. The estimate is rough, and the old order may hide latencies. */
const WORTHWHILE = 0.8;

export const reducePressure: Pass = {
  name: 'reduce-pressure',
  run(fn) {
    if (!fn.properties.isSSA || fn.isStrictFloat) return;
    let pressure: Pressure | undefined;
    for (let block = fn.firstBlock; block; block = block.next) {
      let length = 0;
      for (let mi = block.first; mi && length < SHORTEST; mi = mi.next) if (isScheduled(mi)) length++;
      if (length === SHORTEST) reorder(block, (pressure ??= new Pressure(fn)));
    }
  },
};

function reorder(block: Block, pressure: Pressure): void {
  const code = block.instructions().filter(isScheduled);
  const excess = pressure.excessOf(code);
  if (excess < code.length) return;
  const order = new Orderer(code).run(buildGraph(code, pressure.sets));
  if (pressure.excessOf(order) <= WORTHWHILE * excess) reorderBlock(block, order);
}

class Orderer {
  private readonly order: Instr[] = [];
  private readonly stack: Node[] = [];
  private readonly candidates: Node[] = [];
  /** The place of the next barrier. */
  private limit = 0;

  constructor(private readonly code: readonly Instr[]) {}

  run(nodes: readonly Node[]): Instr[] {
    for (let first = 0, end = 0; first < nodes.length; first = ++end) {
      while (end < nodes.length && nodes[end].constraint !== Constraint.Barrier) end++;
      const barrier = nodes.at(end);
      const limit = (this.limit = barrier?.start ?? this.code.length);
      for (let i = first; i < end; i++) {
        const { constraint, results } = nodes[i];
        const isNeeded = results.some(({ readers }) => readers.length > 0 && readers[0].start < limit);
        if (constraint === Constraint.Ordered || !isNeeded) this.schedule(nodes[i]);
      }
      if (barrier) this.schedule(barrier);
    }
    return this.order;
  }

  private schedule(goal: Node): void {
    const { stack, candidates } = this;
    stack.push(goal);
    for (let node = stack.pop(); node; node = stack.pop()) {
      if (node.isPlaced) continue;
      if (node.missing > 0) {
        stack.push(node);
        this.pushProducers(node);
        continue;
      }
      this.place(node);
      for (let next = candidates.pop(); next; next = candidates.pop()) if (this.costsNothing(next)) this.place(next);
    }
  }

  /** Sorts them as they go on the stack, which leaves the deepest on top, and of equals the first. */
  private pushProducers({ sources }: Node): void {
    const { stack } = this;
    const base = stack.length;
    for (let i = sources.length - 1; i >= 0; i--) {
      const { producer } = sources[i];
      if (!producer || producer.isPlaced) continue;
      let at = stack.length;
      for (; at > base && stack[at - 1].depth > producer.depth; at--) stack[at] = stack[at - 1];
      stack[at] = producer;
    }
  }

  private place(node: Node): void {
    const { candidates } = this;
    node.isPlaced = true;
    for (let n = node.start; n < node.end; n++) this.order.push(this.code[n]);
    for (const source of node.sources) {
      if (--source.waiting === 1) candidates.push(source.readers.find(({ isPlaced }) => !isPlaced) as Node);
    }
    for (const { readers } of node.results)
      for (const reader of readers) if (--reader.missing === 0) candidates.push(reader);
  }

  private costsNothing(node: Node): boolean {
    if (node.isPlaced || node.missing > 0 || node.constraint !== Constraint.None || node.start >= this.limit)
      return false;
    let growth = 0;
    for (const { size } of node.results) growth += size;
    for (const { size, waiting, elsewhere } of node.sources) if (waiting === 1 && elsewhere === 0) growth -= size;
    return growth <= 0;
  }
}
