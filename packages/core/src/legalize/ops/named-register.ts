// G_READ_REGISTER and G_WRITE_REGISTER, with which C reaches a global register variable.
import { registerPool } from '../../analysis/register-pool.js';
import type { Expansion } from '../../contracts/rewriter.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';

export function registerNameIn(mi: Instr): string {
  const { text } = mi.object(mi.numDefs, 'opaque');
  return /"(.*)"/.exec(text)?.[1] ?? text;
}

/** A move from or to the register that has this name in inline assembly. Only a reserved one keeps its value. */
export const throughNamedRegister: Expansion = (b, mi) => {
  const { fn } = b;
  const { inlineAssembly, registers } = fn.machine.target;
  const isRead = mi.opcode === G.READ_REGISTER;
  const [value, name] = [mi.reg(isRead ? 0 : 1), registerNameIn(mi)];
  const { bits } = b.typeOf(value);
  const named = inlineAssembly?.named(name, bits, fn.subtarget);
  if (named?.length !== 1 || registers.info(named[0]).bits !== bits) {
    throw fn.error(mi, `there is no register '${name}' of ${bits} bits`);
  }
  const [reg] = named;
  if (!registerPool(fn).isReserved(reg) || inlineAssembly?.scratch?.includes(reg)) {
    const notes = ['name the stack pointer, or a register that is reserved, as by -ffixed-REGISTER'];
    throw fn.error(mi, `the register '${name}' cannot hold a global variable, as compiled code uses it`, notes);
  }
  if (isRead) b.copy(value, reg);
  else b.copy(reg, value);
};
