// When a product and a sum may be fused, and so be rounded once.
import type { MachineFunction } from './function.js';
import { InstrFlag } from './instr.js';

/** With `-fp-contract=off` never, with `fast` always, and otherwise if `flags` allow it, as `llvm.fmuladd` does. */
export function mayContract({ machine }: MachineFunction, flags: number = InstrFlag.Contract): boolean {
  const mode = machine.options.settings['fp-contract'];
  return mode === 'fast' || (mode !== 'off' && (flags & InstrFlag.Contract) !== 0);
}
