// Reorders the long blocks that would run out of registers. A vector operation that has been taken apart leaves all its
// lanes live at once, where finishing one lane before beginning the next needs few registers.
//
// A value is made only when a step that must come next needs it, deepest source first. A step that frees as many
// registers as it takes runs as soon as it can. The new order is kept if it is estimated to spill less.
import { Constraint } from '../../analysis/mobility.js';
import type { Pass } from '../../contracts/pass.js';
import type { Block } from '../../ir/block.js';
import type { Instr } from '../../ir/instr.js';
import { Pressure } from './pressure.js';
import { type Step, findSteps } from './steps.js';

/** In instructions. */
const SHORTEST = 64;
/** Of the old order's overflow. The estimate is rough, and the old order may hide latencies. */
const WORTHWHILE = 0.8;

export const reducePressure: Pass = {
  name: 'reduce-pressure',
  run(fn) {
    if (!fn.properties.isSSA || fn.isStrictFloat) return;
    let pressure: Pressure | undefined;
    for (let block = fn.firstBlock; block; block = block.next) {
      let length = 0;
      for (let mi = block.first; mi && length < SHORTEST; mi = mi.next) if (isOrdinary(mi)) length++;
      if (length === SHORTEST) reorder(block, (pressure ??= new Pressure(fn)));
    }
  },
};

const isOrdinary = ({ opcode }: Instr): boolean => !opcode.isPhi && !opcode.isDebug;

function reorder(block: Block, pressure: Pressure): void {
  const all = block.instructions();
  const code = all.filter(isOrdinary);
  const overflow = pressure.overflowOf(code);
  if (overflow < code.length) return;
  const order = new Orderer(code).run(findSteps(code, pressure));
  if (pressure.overflowOf(order) > WORTHWHILE * overflow) return;
  for (const mi of order) mi.moveTo(block);
  // There, every value that they describe has been made.
  for (const mi of all) if (mi.opcode.isDebug) mi.moveTo(block, block.firstTerminator);
}

class Orderer {
  private readonly order: Instr[] = [];
  private readonly stack: Step[] = [];
  private readonly candidates: Step[] = [];
  /** The place of the next barrier. */
  private limit = 0;

  constructor(private readonly code: readonly Instr[]) {}

  run(steps: readonly Step[]): Instr[] {
    for (let first = 0, end = 0; first < steps.length; first = ++end) {
      while (end < steps.length && steps[end].constraint !== Constraint.Barrier) end++;
      const barrier = steps.at(end);
      const limit = (this.limit = barrier?.start ?? this.code.length);
      for (let i = first; i < end; i++) {
        const { constraint, results } = steps[i];
        const isNeeded = results.some(({ readers }) => readers.length > 0 && readers[0].start < limit);
        if (constraint === Constraint.Ordered || !isNeeded) this.schedule(steps[i]);
      }
      if (barrier) this.schedule(barrier);
    }
    return this.order;
  }

  private schedule(goal: Step): void {
    const { stack, candidates } = this;
    stack.push(goal);
    for (let step = stack.pop(); step; step = stack.pop()) {
      if (step.isPlaced) continue;
      if (step.missing > 0) {
        stack.push(step);
        this.pushProducers(step);
        continue;
      }
      this.place(step);
      for (let next = candidates.pop(); next; next = candidates.pop()) if (this.costsNothing(next)) this.place(next);
    }
  }

  /** Sorts them as they go on the stack, which leaves the deepest on top, and of equals the first. */
  private pushProducers({ sources }: Step): void {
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

  private place(step: Step): void {
    const { candidates } = this;
    step.isPlaced = true;
    for (let n = step.start; n < step.end; n++) this.order.push(this.code[n]);
    for (const source of step.sources) {
      if (--source.waiting === 1) candidates.push(source.readers.find(({ isPlaced }) => !isPlaced) as Step);
    }
    for (const { readers } of step.results)
      for (const reader of readers) if (--reader.missing === 0) candidates.push(reader);
  }

  private costsNothing(step: Step): boolean {
    if (step.isPlaced || step.missing > 0 || step.constraint !== Constraint.None || step.start >= this.limit)
      return false;
    let growth = 0;
    for (const { size } of step.results) growth += size;
    for (const { size, waiting, elsewhere } of step.sources) if (waiting === 1 && elsewhere === 0) growth -= size;
    return growth <= 0;
  }
}
