// Clang sends every computed `goto` of a function through one block. This gives each its own copy of that block again,
// which spares a jump and lets the processor predict each one by itself.
import { type Block, Builder, type Pass } from '@gisel/core';

const LONGEST_COPY = 4;
/** Each copy has all the edges of the original. This many may be added to a function. */
const MOST_EDGES = 2 ** 17;

function isDispatch(block: Block): boolean {
  const { last, successors } = block;
  if (!last?.opcode.name.startsWith('JMPQ') || !successors.every(({ address }) => address)) return false;
  const code = block.instructions();
  return (
    code.length <= LONGEST_COPY &&
    code.every(({ opcode }) => !opcode.isMeta && !opcode.hasSideEffects && !opcode.isCall)
  );
}

export const copyDispatches: Pass = {
  name: 'x86-copy-dispatches',
  run(fn) {
    const b = new Builder(fn);
    let edgesLeft = MOST_EDGES;
    for (let dispatch = fn.firstBlock; dispatch; dispatch = dispatch.next) {
      if (!isDispatch(dispatch)) continue;
      for (const from of dispatch.predecessors.toReversed()) {
        const jump = from.firstTerminator;
        if (jump?.opcode.name !== 'JMP' || (edgesLeft -= dispatch.successors.length) < 0) continue;
        jump.erase();
        from.removeSuccessor(dispatch);
        for (let mi = dispatch.first; mi; mi = mi.next) b.before(mi).at(from).duplicate(mi);
        for (const to of dispatch.successors) from.addSuccessor(to);
      }
    }
  },
};
