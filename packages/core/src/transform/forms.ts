// Replaces an instruction by another form of it that the target offers.
import { flagsDef, setsLiveFlags } from '../analysis/flags.js';
import type { InstrForm } from '../contracts/flag-rules.js';
import { Builder } from '../ir/builder.js';
import type { Instr } from '../ir/instr.js';
import type { RegClass } from '../ir/register-file.js';
import { type Reg, RegFlag } from '../ir/register.js';

/** A form names whole registers and has its opcode's implicit operands, so it stands only for such an instruction. */
export function mayChangeForm(mi: Instr): boolean {
  const { operands, reads, writes } = mi.opcode;
  for (let i = 0; i < operands.length; i++) if (mi.subReg(i) || mi.hasRegFlag(i, RegFlag.Undef)) return false;
  return mi.numOperands === operands.length + reads.length + writes.length;
}

/** The form of `mi` that leaves the flags alone, if it has one and nothing reads its flags. */
export function formWithoutFlags(mi: Instr): InstrForm | undefined {
  return setsLiveFlags(mi) || !mayChangeForm(mi) ? undefined : mi.fn.machine.target.flags?.withoutFlags?.(mi);
}

/** The classes to which the form's virtual registers must be narrowed. None if one of them cannot be. */
function narrowedClasses({ fn }: Instr, [opcode, ...operands]: InstrForm): Map<Reg, RegClass> | undefined {
  const classes = new Map<Reg, RegClass>();
  for (const [i, reg] of operands.entries()) {
    const wanted = opcode.operands.at(i)?.regClass;
    if (!wanted || typeof reg !== 'number') continue;
    const present = classes.get(reg) ?? fn.regs.regClass(reg);
    const common = present && fn.machine.target.registers.commonSubClass(present, wanted);
    if (common) classes.set(reg, common);
    else if (present) return undefined;
  }
  return classes;
}

/** Returns false, and changes nothing, if there is no form or a register is of a class that it does not take. */
export function changeForm(mi: Instr, form: InstrForm | undefined): boolean {
  const classes = form && narrowedClasses(mi, form);
  if (!classes) return false;
  for (const [reg, regClass] of classes) mi.fn.regs.setClass(reg, regClass);
  const [opcode, ...operands] = form;
  const areFlagsRead = setsLiveFlags(mi);
  new Builder(mi.fn).replace(mi, opcode, operands, mi.flags);
  const def = flagsDef(mi);
  if (def >= 0) mi.setRegFlag(def, RegFlag.Dead, !areFlagsRead);
  return true;
}
