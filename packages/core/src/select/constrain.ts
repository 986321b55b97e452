// Gives virtual registers the classes that their instructions ask for.
import type { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import type { OperandSpec } from '../ir/opcode.js';
import type { RegBank, RegClass, RegisterFile } from '../ir/register-file.js';
import { type Reg, isVirtual } from '../ir/register.js';

/** The class that a virtual register has, or else the one for its type and bank. */
export function defaultClass(fn: MachineFunction, reg: Reg): RegClass | undefined {
  const { regs } = fn;
  const type = regs.typeIf(reg);
  const bank = regs.bank(reg);
  if (!type || !bank) return regs.regClass(reg);
  const { selection, registers } = fn.machine.target;
  return selection?.classFor ? selection.classFor(type, bank, fn.subtarget) : firstToHold(registers, bank, type.bits);
}

const firstToHold = ({ classes }: RegisterFile, bank: RegBank, bits: number): RegClass | undefined =>
  classes.find((each) => each.bank === bank && each.allocatable && each.bits >= bits);

/** Gives `reg` the class of its bank, if it has a bank and there is such a class. */
export function settleClass(fn: MachineFunction, reg: Reg): void {
  const regClass = fn.regs.bank(reg) && defaultClass(fn, reg);
  if (regClass) fn.regs.setClass(reg, regClass);
}

/** For a class that only describes operands, the largest within it that a register can be given. */
export function allocatableIn({ classes }: RegisterFile, wanted: RegClass): RegClass {
  if (wanted.allocatable) return wanted;
  const within = classes.filter((each) => each.allocatable && wanted.includes(each));
  return within.sort((a, b) => b.members.length - a.members.length).at(0) ?? wanted;
}

/** Narrows `reg` to `wanted`. Returns false, and changes nothing, if the two have no register in common. */
export function narrowClass(fn: MachineFunction, reg: Reg, wanted: RegClass): boolean {
  const { regs } = fn;
  if (regs.regClass(reg) === wanted) return true;
  // A class may span banks, or serve a bank besides its own, so there the value's own class is the start.
  const isAtHome = wanted.allocatable && regs.bank(reg) === wanted.bank;
  const present = isAtHome ? undefined : defaultClass(fn, reg);
  const common = present ? fn.machine.target.registers.commonSubClass(present, wanted) : wanted;
  if (common) regs.setClass(reg, common);
  return common !== undefined;
}

export function operandClass(fn: MachineFunction, operand: OperandSpec): RegClass | undefined {
  return operand.regClass ?? fn.machine.target.selection?.operandClass?.(operand, fn.subtarget);
}

/** Where a register cannot be in the class of its operand, one that is stands in, with a copy between. */
export function constrainOperands(b: Builder, mi: Instr): void {
  const specs = mi.opcode.operands;
  for (let i = 0; i < specs.length; i++) {
    const reg = mi.reg(i);
    const regClass = isVirtual(reg) ? operandClass(b.fn, specs[i]) : undefined;
    if (!regClass || mi.subReg(i) || narrowClass(b.fn, reg, regClass)) continue;
    const standIn = b.fn.regs.createInClass(allocatableIn(b.fn.machine.target.registers, regClass));
    mi.setReg(i, standIn);
    if (mi.isDef(i)) b.after(mi).copy(reg, standIn);
    else b.before(mi).copy(standIn, reg);
  }
}
