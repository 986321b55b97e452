// Selection rules that emit several instructions, of which one sets the flags for the next.
import type { Emitter, Output } from '../contracts/selection-rules.js';
import { NO_REG } from '../ir/register.js';
import { isTriviallyDead } from '../ir/virtual-registers.js';
import { prepareOutput } from './emit.js';

/**
 * Emits `steps` one right after the other: `sequence(out(CMP, a, b), out(JCC, condition, target))`. Their sources are
 * all emitted first, so that nothing else writes the flags in between; only a nested instruction that reads the flags
 * waits for its step. The last results of the steps become the results of what was matched.
 */
export function sequence(...steps: Output[]): Emitter {
  const total = steps.reduce((count, { opcode }) => count + opcode.numDefs, 0);
  return (b, m) => {
    const { root } = m;
    let next = root.numDefs - total;
    if (next > 0) throw new Error(`a sequence for ${root.opcode.name} has too few results`);
    const emitters = steps.map((step) => {
      const results = Array.from({ length: step.opcode.numDefs }, () => (next++ < 0 ? NO_REG : root.reg(next - 1)));
      return prepareOutput(step, results, undefined, b, m);
    });
    // A result that nothing reads, such as the last carry of a long sum, needs no instruction.
    for (const mi of emitters.map((emit) => emit())) if (isTriviallyDead(mi)) mi.erase();
  };
}
