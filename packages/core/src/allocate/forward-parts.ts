// Lets the readers of a narrow value that was extracted from a register read that part of the register itself, so that
// a truncation takes no second one. Both must have one definition.
import { registerPool } from '../analysis/register-pool.js';
import type { MachineFunction } from '../ir/function.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { RegClass, SubRegIndex } from '../ir/register-file.js';
import { NO_REG, type Reg, isVirtual } from '../ir/register.js';

/** The part of operand 1 that is all the result of `mi`, if it is such an extraction. */
export function extractedPart(mi: Instr): SubRegIndex | undefined {
  if (mi.opcode === Pseudo.EXTRACT_SUBREG) return mi.subReg(1) ? undefined : mi.object(2, 'sub-register');
  return mi.opcode === Pseudo.COPY && !mi.subReg(0) ? mi.subReg(1) : undefined;
}

export function forwardParts(fn: MachineFunction): void {
  const { registers, registerUsage } = fn.machine.target;
  // With subranges, the coalescer does this.
  if (registerUsage?.partClass || registers.subRegIndices.length === 0) return;
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let mi = block.first; mi; mi = mi.next) {
      const part = extractedPart(mi);
      // Of a register with many definitions, only one gets as far as listing them.
      if (part && fn.regs.def(mi.reg(0)) === mi && mayForward(fn, mi.reg(0), mi.reg(1), part)) forward(mi, part);
    }
  }
}

function mayForward(fn: MachineFunction, narrow: Reg, wide: Reg, part: SubRegIndex): boolean {
  const { regs } = fn;
  if (!isVirtual(narrow) || !isVirtual(wide) || regs.defs(narrow).length > 1 || regs.defs(wide).length > 1)
    return false;
  const [narrowClass, wideClass] = [regs.regClass(narrow), regs.regClass(wide)];
  return !!narrowClass && !!wideClass && holdsParts(fn, narrowClass, wideClass, part);
}

/** Only where the part shares its register's one unit, so that keeping the whole costs nothing. */
function holdsParts(fn: MachineFunction, narrow: RegClass, wide: RegClass, part: SubRegIndex): boolean {
  const file = fn.machine.target.registers;
  return registerPool(fn)
    .candidates(wide)
    .order.every((reg) => {
      const piece = file.subRegister(reg, part);
      return narrow.contains(piece) && file.info(piece).within !== undefined;
    });
}

function forward(extraction: Instr, part: SubRegIndex): void {
  const { regs } = extraction.fn;
  const narrow = extraction.reg(0);
  for (const user of regs.users(narrow)) {
    if (user.opcode === Pseudo.EXTRACT_SUBREG) continue;
    for (let i = 0; i < user.numOperands; i++) {
      if (user.reg(i) === narrow && !user.subReg(i)) user.setReg(i, extraction.reg(1)).setSubReg(i, part);
    }
  }
  if (regs.useCount(narrow) > 0) return;
  extraction.erase();
  regs.replaceUses(narrow, NO_REG);
}
