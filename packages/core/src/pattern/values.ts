// What patterns need to know of the value in a register: which constant it is, and whether another is the same.
import { G } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { Opcode } from '../ir/opcode.js';
import { type Reg, isPhysical } from '../ir/register.js';
import type { VirtualRegisters } from '../ir/virtual-registers.js';

/**
 * The G_CONSTANT or G_FCONSTANT, as `opcode` says, that gives `reg` its value: in a vector, that of all its lanes,
 * or of those that are defined.
 */
export function splatSource(
  regs: VirtualRegisters,
  reg: Reg,
  opcode: Opcode,
  lanes: 'all' | 'defined' = 'all',
): Instr | undefined {
  const def = regs.def(reg);
  if (def?.opcode !== G.BUILD_VECTOR && def?.opcode !== G.BUILD_VECTOR_TRUNC)
    return def?.opcode === opcode ? def : undefined;
  let found: Instr | undefined;
  for (let i = 1; i < def.numOperands; i++) {
    let lane = regs.def(regs.skipCopies(def.reg(i)));
    if (lanes === 'defined' && lane?.opcode === G.IMPLICIT_DEF) continue;
    if (lane?.opcode === G.ANYEXT) lane = regs.def(regs.skipCopies(lane.reg(1)));
    if (lane?.opcode !== opcode || lane.type(0) !== def.type(0).element) return undefined;
    if (found && !lane.sameOperand(1, found, 1)) return undefined;
    found = lane;
  }
  return found;
}

/** Whether both are copies of one register, or like results of two instructions that must compute the same. */
export function holdSameValue(regs: VirtualRegisters, first: Reg, second: Reg): boolean {
  const a = regs.skipCopies(first);
  const b = regs.skipCopies(second);
  if (a === b) return true;
  const left = regs.def(a);
  const right = regs.def(b);
  if (!left || !right || left.opcode !== right.opcode || !isRepeatable(left.opcode)) return false;
  if (left.flags !== right.flags || left.numOperands !== right.numOperands || regs.typeIf(a) !== regs.typeIf(b))
    return false;
  for (let i = 0; i < left.numOperands; i++) {
    if (isPhysical(left.reg(i))) return false;
    if (left.isDef(i) ? (left.reg(i) === a) !== (right.reg(i) === b) : !left.sameOperand(i, right, i)) return false;
  }
  return true;
}

function isRepeatable(opcode: Opcode): boolean {
  const { isGeneric, mayLoad, hasSideEffects, isConvergent, isPhi } = opcode;
  return isGeneric && !(mayLoad || hasSideEffects || isConvergent || isPhi || opcode === G.FREEZE);
}
