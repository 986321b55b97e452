// The verifier. It takes any function whose lists are intact, changes nothing, and reports every fault that it finds.
// It accepts what llc accepts: so definitions and liveness are checked only where `tracksRegLiveness` promises them.
import type { Legalizer } from '../contracts/legalizer.js';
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

/**
 * What the legalizer promises of its own output. Machine IR that merely calls itself legalized is not held to it, since
 * tests of later stages rely on that. A target's own expansion may have chosen to keep its instruction.
 */
export function verifyLegality(fn: MachineFunction, legalizer: Legalizer): Diagnostic[] {
  const legality = legalizer.legality(fn.subtarget);
  const faults = new Faults(fn);
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let mi = block.first; mi; mi = mi.next) {
      const action = mi.opcode.isGeneric ? legality.decideFor(mi).action : 'legal';
      if (action !== 'legal' && action !== 'custom') faults.at(mi, `${mi.opcode.name} is not legal with these types`);
    }
  }
  return faults.inSourceOrder();
}
