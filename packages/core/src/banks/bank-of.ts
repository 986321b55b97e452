import type { MachineFunction } from '../ir/function.js';
import { NO_REG, type Reg, isVirtual } from '../ir/register.js';
import type { RegBank } from '../target/registers.js';

/** The bank that a register is in, be it by assignment, by its class, or as a physical register. */
export function bankOf(fn: MachineFunction, reg: Reg): RegBank | undefined {
  if (isVirtual(reg)) return fn.regs.bank(reg) ?? fn.regs.regClass(reg)?.bank;
  if (reg === NO_REG) return undefined;
  const { banks, registers } = fn.machine.target;
  return banks?.bankOfPhysical ? banks.bankOfPhysical(reg) : registers.smallestClassOf(reg)?.bank;
}
