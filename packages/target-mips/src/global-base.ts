import { Builder, type MachineFunction, type Reg } from '@gisel/core';
import { MIPS } from './instructions/index.js';
import { T9, V0, gpr32, p0 } from './registers.js';

/**
 * The register through which position-independent code reaches its global offset table: the function's own address,
 * which callers leave in $t9, plus the distance that the prologue puts in $v0. Call it as `fn.get(globalBase)`.
 */
export function globalBase(fn: MachineFunction): Reg {
  // A function that was read from MIR may have one already.
  for (let mi = fn.entry.first; mi; mi = mi.next) {
    if (mi.opcode === MIPS.ADDu && mi.reg(1) === V0 && mi.reg(2) === T9) return mi.reg(0);
  }
  fn.addLiveIn(T9);
  fn.addLiveIn(V0);
  const base = fn.regs.createInClass(gpr32);
  fn.regs.setType(base, p0);
  new Builder(fn).at(fn.entry, fn.entry.first).insert(MIPS.ADDu, [base, V0, T9]);
  return base;
}
