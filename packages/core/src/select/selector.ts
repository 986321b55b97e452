import type { Pass } from '../contracts/pass.js';
import type { Selector } from '../contracts/services.js';
import { Builder } from '../ir/builder.js';

export const selectInstructions = (selector: Selector): Pass => ({
  name: 'instruction-select',
  provides: 'selected',
  run: (fn) => selector.select(fn),
});

/** Adds what patterns cannot say, such as a check after a division. */
export const finalizeSelection: Pass = {
  name: 'finalize-isel',
  run(fn) {
    if (fn.frame.hasCalls) fn.frame.adjustsStack = true;
    const finishers = fn.machine.target.selection?.finishers;
    if (!finishers || !fn.mayContainAny(finishers.keys())) return;
    const b = new Builder(fn);
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) finishers.get(mi.opcode)?.(b.before(mi), mi);
    }
  },
};
