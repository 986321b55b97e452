// Instructions that give the same result wherever they run, so that repeating one can replace a spill.
import type { Builder } from '../ir/builder.js';
import type { Instr } from '../ir/instr.js';
import { NO_REG, type Reg, RegFlag } from '../ir/register.js';

/** It writes one whole register, from nothing but immediates, symbols, frame objects and constant registers. */
export function isConstant(mi: Instr): boolean {
  const { opcode } = mi;
  if (opcode.mayLoad || opcode.mayStore || opcode.hasSideEffects || opcode.isCall || opcode.isTerminator) return false;
  if (opcode.isConvergent || opcode.hasConstraints || !mi.isDef(0) || mi.subReg(0)) return false;
  const constants = mi.fn.machine.target.registerUsage?.constants;
  for (let i = 1; i < mi.numOperands; i++) {
    if (mi.reg(i) !== NO_REG && (mi.isDef(i) || !constants?.includes(mi.reg(i)))) return false;
  }
  return true;
}

/** Builds the constant `def` once more, in `reg`. */
export function repeatConstant(b: Builder, def: Instr, reg: Reg): void {
  const mi = b.blank(def.opcode, def.flags).addReg(reg, RegFlag.Def);
  for (let i = 1; i < def.numOperands; i++) mi.addOperandOf(def, i);
}
