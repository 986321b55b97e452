import { GiselError } from '../diagnostics.js';
import type { Instr } from '../ir/instr.js';

/** A target's rules have no answer for an instruction, or never finish with it. The fault is not the input's. */
export class RuleError extends GiselError {
  /** @internal */
  constructor(
    readonly fault: 'legality' | 'banks' | 'selection' | 'cycle',
    readonly instr: Instr,
    message: string,
    notes: readonly string[],
    /** In a cycle, the rules or steps that it is made of. */
    readonly steps: readonly string[] = [],
  ) {
    super(instr.fn.error(instr, message, notes).diagnostics);
  }
}
