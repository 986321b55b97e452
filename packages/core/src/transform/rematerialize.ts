// Instructions that give the same result wherever they run, so that repeating one can replace a spill.
import { flagsDef, mayFlagsBeLive } from '../analysis/flags.js';
import type { InstrForm } from '../contracts/flag-rules.js';
import type { Builder } from '../ir/builder.js';
import type { Instr } from '../ir/instr.js';
import { NO_REG, type Reg, RegFlag } from '../ir/register.js';
import { formWithoutFlags } from './forms.js';

/**
 * It writes one whole register, from nothing but immediates, symbols, frame objects and constant registers, or loads
 * it from the constant pool or an argument on the stack. It may write flags that nothing reads, if it has a form that does not.
 */
export function isRematerializable(mi: Instr): boolean {
  const { opcode } = mi;
  if (!opcode.isRemovable || opcode.isConvergent || opcode.hasConstraints || !mi.isDef(0) || mi.subReg(0)) return false;
  const usage = mi.fn.machine.target.registerUsage;
  let readsConstant = false;
  for (let i = 1; i < mi.numOperands; i++) {
    const reg = mi.reg(i);
    if (reg === NO_REG) readsConstant ||= isConstantPlace(mi, i);
    else if (mi.isDef(i)) {
      if (i !== flagsDef(mi) || !formWithoutFlags(mi)) return false;
    } else if (reg === usage?.lanes?.mask) {
      const regClass = opcode.operands.at(0)?.regClass;
      if (!mi.hasRegFlag(i, RegFlag.Implicit) || !regClass || !usage.lanes.isPerLane(regClass)) return false;
    } else if (!usage?.constants?.includes(reg)) return false;
  }
  return !opcode.mayLoad || (readsConstant && mi.memory.length === 1 && mi.mem.isSimple);
}

const isConstantPlace = (mi: Instr, i: number): boolean =>
  mi.objectIf(i, 'frame-object')?.immutable === true || mi.objectIf(i, 'symbol')?.symbol.kind === 'pool-constant';

/** Builds the constant `def` once more, in `reg`. */
export function rematerialize(b: Builder, def: Instr, reg: Reg): void {
  if (flagsDef(def) >= 0 && mayFlagsBeLive(b.block, b.cursor)) {
    const [opcode, , ...sources] = formWithoutFlags(def) as InstrForm;
    b.insert(opcode, [reg, ...sources], def.flags);
    return;
  }
  const mi = b.blank(def.opcode, def.flags).addReg(reg, RegFlag.Def);
  mi.memory = def.memory;
  for (let i = 1; i < def.numOperands; i++) mi.addOperandOf(def, i);
}
