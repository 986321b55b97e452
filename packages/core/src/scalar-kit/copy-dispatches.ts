// Tail duplication for computed `goto`s, which clang sends through one block for each function. A copy of that block
// for each spares a jump, and lets the processor predict each one by itself.
import type { Pass } from '../contracts/pass.js';
import type { Block } from '../ir/block.js';
import { Builder } from '../ir/builder.js';

const LONGEST_COPY = 4;
/** Each copy has all the edges of the original. This many may be added to a function. */
const MOST_EDGES = 2 ** 17;

function isDispatch(block: Block): boolean {
  const { last, successors } = block;
  const isComputed = last?.opcode.isBranch && last.opcode.isBarrier && last.kind(0) !== 'block';
  if (!isComputed || !successors.every(({ address }) => address)) return false;
  const code = block.instructions();
  return (
    code.length <= LONGEST_COPY &&
    code.every(({ opcode }) => !opcode.isMeta && !opcode.hasSideEffects && !opcode.isCall)
  );
}

/** For _beforeEmit_. */
export const copyDispatches: Pass = {
  name: 'copy-dispatches',
  run(fn) {
    const b = new Builder(fn);
    const plainJump = fn.machine.target.branches?.jump(fn.subtarget);
    let edgesLeft = MOST_EDGES;
    for (let dispatch = fn.firstBlock; dispatch; dispatch = dispatch.next) {
      if (!isDispatch(dispatch)) continue;
      for (const from of dispatch.predecessors.toReversed()) {
        const jump = from.firstTerminator;
        if (!jump || jump.opcode !== plainJump || (edgesLeft -= dispatch.successors.length) < 0) continue;
        jump.erase();
        from.removeSuccessor(dispatch);
        for (let mi = dispatch.first; mi; mi = mi.next) b.before(mi).at(from).duplicate(mi);
        for (const to of dispatch.successors) from.addSuccessor(to);
      }
    }
  },
};
