import type { MachineFunction } from '../ir/function.js';
import { NO_REG, type Reg, isVirtual } from '../ir/register.js';
import type { Machine } from '../target/machine.js';
import type { RegBank } from '../target/registers.js';

/** The bank that a register is in, be it by assignment, by its class, or as a physical register. */
export function bankOf(fn: MachineFunction, reg: Reg): RegBank | undefined {
  if (isVirtual(reg)) return fn.regs.bank(reg) ?? fn.regs.regClass(reg)?.bank;
  return reg === NO_REG ? undefined : physicalBank(fn.machine, reg);
}

const physicalBank = (machine: Machine, reg: Reg): RegBank | undefined =>
  machine.target.registers.smallestClassOf(reg)?.bank;
