// The verifier. It takes any function whose lists are intact, changes nothing, and reports every fault that it finds.
// It accepts what llc accepts: so definitions and liveness are checked only where `tracksRegLiveness` promises them.
import type { Diagnostic } from '../diagnostics.js';
import type { MachineFunction } from '../ir/function.js';
import { checkEdges, checkLayout } from './control-flow.js';
import { Faults } from './faults.js';
import { checkGeneric } from './generic.js';
import { checkPhysicalLiveness } from './liveness.js';
import { checkOperands } from './operands.js';
import { checkValues } from './values.js';

/** The faults of a function, in the order of their lines. One that is marked `failedISel` promises nothing. */
export function verifyFunction(fn: MachineFunction): Diagnostic[] {
  if (fn.properties.failedISel) return [];
  const { target } = fn.machine;
  const faults = new Faults(fn);
  const edgesAreSound = checkEdges(fn, faults);
  for (let block = fn.firstBlock; block; block = block.next) {
    checkLayout(block, faults);
    for (let mi = block.first; mi; mi = mi.next) {
      // Each check relies on those before it.
      const before = faults.count;
      checkOperands(mi, faults);
      if (faults.count === before) checkGeneric(mi, faults);
      const checked = mi;
      if (faults.count === before) target.verifyInstr?.(mi, (message) => faults.at(checked, message));
    }
  }
  if (edgesAreSound) checkValues(fn, faults);
  if (fn.properties.tracksRegLiveness) checkPhysicalLiveness(fn, faults);
  return faults.inSourceOrder();
}
