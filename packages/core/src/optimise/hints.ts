import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import type { Reg } from '../ir/register.js';

/** What the optimising passes ask of a target. The defaults suit a scalar processor with base-plus-offset addresses. */
export interface OptimiseHints {
  /**
   * Registers that say how other instructions behave, such as a mask of active lanes or a float mode. Calls preserve
   * them. What may depend on one is never reused or moved across a write of any.
   */
  readonly ambientRegisters?: readonly Reg[];
  /**
   * For a processor whose lanes branch apart: whether the result of `mi` depends on which lanes are active, so that it
   * stays in its block. Lanes also leave a loop at different times, so no value gains a reader outside its loop.
   */
  readonly seesOtherLanes?: (mi: Instr) => boolean;
}

const DEFAULTS: OptimiseHints = {};

export const hintsOf = (fn: MachineFunction): OptimiseHints => fn.machine.target.optimiseHints ?? DEFAULTS;
