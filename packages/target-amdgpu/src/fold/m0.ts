// Selection sets M0 before every instruction that reads it. Within a block, setting it to what it holds is dropped.
import { type Block, type Instr, isPhysical } from '@gisel/core';
import { clobbers } from '../physical-operands.js';
import { R } from '../registers.js';
import { isMove } from './folder.js';

export function dropRepeatedM0(block: Block): void {
  let setter: Instr | undefined;
  for (let mi = block.first; mi; mi = mi.next) {
    if (mi.numOperands > 1 && mi.reg(0) === R.m0 && isMove(mi)) {
      if (setter?.sameOperand(1, mi, 1)) mi.erase();
      else setter = isPhysical(mi.reg(1)) ? undefined : mi;
    } else if (setter && clobbers(mi, R.m0)) setter = undefined;
  }
}
