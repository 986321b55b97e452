// A shader that has results does not end: it runs on into code that the driver appends. So once the blocks have their
// final order, every such return but one at the very end becomes a branch to there.
import { Builder, type Instr, type MachineFunction, type Pass } from '@gisel/core';
import { infoOf } from '../function-info.js';
import { Op } from '../instructions/index.js';

function branchToEnd(fn: MachineFunction): void {
  const returns = fn.blocks().flatMap(({ last }): Instr | [] => (last?.opcode === Op.SI_RETURN_TO_EPILOG ? last : []));
  if (returns.every((mi) => mi.block === fn.lastBlock)) return;
  const end = fn.createBlock();
  const b = new Builder(fn);
  const exit = b.at(end).blank(Op.SI_RETURN_TO_EPILOG);
  for (let i = 0; i < returns[0].numOperands; i++) {
    exit.addOperandOf(returns[0], i);
    end.addLiveIn(returns[0].reg(i));
  }
  for (const mi of returns) {
    if (mi.block.next !== end) b.before(mi).insert(Op.S_BRANCH, [end]);
    mi.block.addSuccessor(end);
    mi.erase();
  }
}

export const fallToEpilog: Pass = {
  name: 'amdgpu-fall-to-epilog',
  run(fn) {
    if (infoOf(fn).isShader) branchToEnd(fn);
  },
};
