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

/** A run that starts from MIR makes a base of its own, as llc's does. This goes back to the one that was there. */
export function mergeGlobalBases({ entry, regs }: MachineFunction): void {
  const { liveIns } = entry;
  if (liveIns.indexOf(T9) === liveIns.lastIndexOf(T9)) return;
  liveIns.splice(0, liveIns.length, ...new Set(liveIns));
  const bases = entry.instructions().filter((mi) => mi.opcode === MIPS.ADDu && mi.reg(1) === V0 && mi.reg(2) === T9);
  for (const newer of bases.slice(0, -1)) {
    regs.replaceUses(newer.reg(0), bases[bases.length - 1].reg(0));
    newer.erase();
  }
}
