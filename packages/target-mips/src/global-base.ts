import { Builder, type MachineFunction, NO_REG, type Reg } from '@gisel/core';
import { MIPS } from './instructions/index.js';
import { T9, V0, gpr32 } from './registers.js';

/**
 * The register through which position-independent code reaches its global offset table: the function's own address,
 * which callers leave in $t9, plus the distance that the prologue puts in $v0. Call it as `fn.get(globalBase)`.
 */
export function globalBase(fn: MachineFunction): Reg {
  fn.liveIns.set(T9, NO_REG).set(V0, NO_REG);
  fn.entry.liveIns.push(T9, V0);
  const base = fn.regs.createInClass(gpr32);
  new Builder(fn).at(fn.entry, fn.entry.first).insert(MIPS.ADDu, [base, V0, T9]);
  return base;
}
