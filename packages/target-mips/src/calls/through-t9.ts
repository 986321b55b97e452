import { Builder, type Pass, isVirtual } from '@gisel/core';
import { MIPS } from '../instructions/index.js';
import { T9 } from '../registers.js';

/** Makes every call through a register use $t9, where a position-independent callee expects its own address. */
export const callThroughT9: Pass = {
  name: 'mips-call-through-t9',
  run(fn) {
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        if (mi.opcode !== MIPS.JALRPseudo || !isVirtual(mi.reg(0))) continue;
        new Builder(fn).before(mi).copy(T9, mi.reg(0));
        mi.setReg(0, T9);
      }
    }
  },
};
