// Gives virtual registers the classes that their instructions ask for.
import type { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import { type Reg, isVirtual } from '../ir/register.js';
import type { RegClass } from '../target/registers.js';

/** The class that a virtual register has, or else the one for its type and bank. */
export function defaultClass(fn: MachineFunction, reg: Reg): RegClass | undefined {
  const { regs } = fn;
  const type = regs.typeIf(reg);
  const bank = regs.bank(reg);
  if (!type || !bank) return regs.regClass(reg);
  const { selection, registers } = fn.machine.target;
  if (selection?.classFor) return selection.classFor(type, bank, fn.subtarget);
  return registers.classes.find((each) => each.bank === bank && each.allocatable && each.bits >= type.bits);
}

/** Narrows `reg` to `wanted`. Returns false, and changes nothing, if the two have no register in common. */
function narrow(fn: MachineFunction, reg: Reg, wanted: RegClass): boolean {
  const { regs } = fn;
  // A class that only describes operands may span banks, so there the value's own class is the start.
  const present = wanted.allocatable ? regs.regClass(reg) : defaultClass(fn, reg);
  if (present === wanted) return true;
  const bank = regs.bank(reg);
  if (!present && bank && wanted.bank && bank !== wanted.bank) return false;
  const common = present ? fn.machine.target.registers.commonSubClass(present, wanted) : wanted;
  if (common) regs.setClass(reg, common);
  return common !== undefined;
}

/** Where a register cannot be in the class of its operand, one that is stands in, with a copy between. */
export function constrainOperands(mi: Instr, b: Builder): void {
  const specs = mi.opcode.operands;
  for (let i = 0; i < specs.length; i++) {
    const { regClass } = specs[i];
    const reg = mi.reg(i);
    if (!regClass || !isVirtual(reg) || mi.subReg(i) || narrow(b.fn, reg, regClass)) continue;
    const standIn = b.fn.regs.createInClass(regClass);
    mi.setReg(i, standIn);
    if (mi.isDef(i)) b.after(mi).copy(reg, standIn);
    else b.before(mi).copy(standIn, reg);
  }
}
