// Finds the constant that a register holds.
import { G } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { Opcode } from '../ir/opcode.js';
import type { Reg } from '../ir/register.js';
import type { VirtualRegisters } from '../ir/virtual-registers.js';

/** The G_CONSTANT or G_FCONSTANT, as `opcode` says, that gives `reg` its value: in a vector, that of every lane. */
export function splatSource(regs: VirtualRegisters, reg: Reg, opcode: Opcode): Instr | undefined {
  const def = regs.def(reg);
  if (def?.opcode !== G.BUILD_VECTOR) return def?.opcode === opcode ? def : undefined;
  const first = regs.def(regs.skipCopies(def.reg(1)));
  if (first?.opcode !== opcode) return undefined;
  for (let i = 2; i < def.numOperands; i++) {
    const lane = regs.def(regs.skipCopies(def.reg(i)));
    if (lane?.opcode !== opcode || !lane.sameOperand(1, first, 1)) return undefined;
  }
  return first;
}
