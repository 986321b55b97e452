// Instructions that give the same result wherever they run, so that repeating one can replace a spill.
import type { Builder } from '../ir/builder.js';
import type { Instr } from '../ir/instr.js';
import { NO_REG, type Reg, RegFlag } from '../ir/register.js';

/**
 * It writes one whole register, from nothing but immediates, symbols, frame objects and constant registers, or loads
 * it from an argument on the stack.
 */
export function isRematerializable(mi: Instr): boolean {
  const { opcode } = mi;
  if (!opcode.isRemovable || opcode.isConvergent || opcode.hasConstraints || !mi.isDef(0) || mi.subReg(0)) return false;
  const usage = mi.fn.machine.target.registerUsage;
  let readsArgument = false;
  for (let i = 1; i < mi.numOperands; i++) {
    const reg = mi.reg(i);
    if (reg === NO_REG) readsArgument ||= mi.objectIf(i, 'frame-object')?.immutable === true;
    else if (mi.isDef(i)) return false;
    else if (reg === usage?.lanes?.mask) {
      const regClass = opcode.operands.at(0)?.regClass;
      if (!mi.hasRegFlag(i, RegFlag.Implicit) || !regClass || !usage.lanes.isPerLane(regClass)) return false;
    } else if (!usage?.constants?.includes(reg)) return false;
  }
  return !opcode.mayLoad || (readsArgument && mi.memory.length === 1 && mi.mem.isSimple);
}

/** Builds the constant `def` once more, in `reg`. */
export function rematerialize(b: Builder, def: Instr, reg: Reg): void {
  const mi = b.blank(def.opcode, def.flags).addReg(reg, RegFlag.Def);
  mi.memory = def.memory;
  for (let i = 1; i < def.numOperands; i++) mi.addOperandOf(def, i);
}
