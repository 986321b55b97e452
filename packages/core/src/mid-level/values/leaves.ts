// Leaves are the instructions that read nothing: constants and addresses. They stand in the entry block, where they
// dominate every use, until the back end moves them near those.
import { Builder } from '../../ir/builder.js';
import type { MachineFunction } from '../../ir/function.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import type { Opcode } from '../../ir/opcode.js';
import type { Reg } from '../../ir/register.js';

export const isLeaf = ({ opcode: { id } }: Instr): boolean => id >= G.IMPLICIT_DEF.id && id <= G.GLOBAL_VALUE.id;

export const leafBuilder = (fn: MachineFunction): Builder => new Builder(fn).after(fn.entry.first as Instr);

/** Erases an instruction of one result, whose readers get `value`. */
export function replaceResult(mi: Instr, value: Reg): void {
  mi.erase();
  mi.fn.regs.replaceUses(mi.reg(0), value);
}

/** Of more readers than this, none is asked. */
const FEW_USES = 8;

const isFloatArithmetic = (opcode: Opcode): boolean =>
  (opcode.id >= G.FADD.id && opcode.id <= G.FTANH.id) || opcode === G.FPEXT || opcode === G.FPTRUNC;

/** A guess, since types do not say. It chooses between forms that mean the same. */
export function holdsFloat({ regs }: MachineFunction, reg: Reg): boolean {
  const opcode = regs.def(reg)?.opcode;
  if (!opcode || opcode === G.FCMP || opcode === G.IS_FPCLASS) return false;
  if (opcode === G.FCONSTANT || opcode === G.SITOFP || opcode === G.UITOFP) return true;
  if (isFloatArithmetic(opcode)) return opcode.roles[0] !== 'result' || opcode === G.FPEXT || opcode === G.FPTRUNC;
  return regs.useCount(reg) <= FEW_USES && regs.users(reg).some((user) => isFloatArithmetic(user.opcode));
}
