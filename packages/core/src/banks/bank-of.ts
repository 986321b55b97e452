import type { MachineFunction } from '../ir/function.js';
import type { RegBank } from '../ir/register-file.js';
import { NO_REG, type Reg, isVirtual } from '../ir/register.js';

/** The bank that a register is in, be it by assignment, by its class, or as a physical register. */
export function bankOf(fn: MachineFunction, reg: Reg): RegBank | undefined {
  if (isVirtual(reg)) return fn.regs.bank(reg) ?? fn.regs.regClass(reg)?.bank;
  if (reg === NO_REG) return undefined;
  const { banks, registers } = fn.machine.target;
  return banks?.bankOfPhysical ? banks.bankOfPhysical(reg) : registers.smallestClassOf(reg)?.bank;
}

/** Likewise while banks are assigned, when the type of a register can say which bank its class stands for. */
export function assignedBank(fn: MachineFunction, reg: Reg): RegBank | undefined {
  const regClass = fn.regs.regClass(reg);
  if (!regClass) return isVirtual(reg) ? fn.regs.bank(reg) : bankOf(fn, reg);
  return fn.machine.target.banks?.bankOfClass?.(regClass, fn.regs.typeIf(reg)) ?? regClass.bank;
}
