// What selection rules in code ask before they fold one instruction into another.
import { ControlFlow } from '../analysis/control-flow.js';
import type { Block } from '../ir/block.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import type { Reg } from '../ir/register.js';

/** As they are when selection first asks. They only guide choices, so a block that is added later may count as in none. */
const loopsOf = (fn: MachineFunction): readonly (object | undefined)[] => ControlFlow.of(fn).frequencies.loops;

/** The innermost loop, which is only good to compare with another. */
export const loopAround = ({ fn, id }: Block): object | undefined => fn.get(loopsOf).at(id);

/** What defines `condition`, if `user` may compute it again. At -O0 it must be in the same block. */
export function conditionDef(user: Instr, condition: Reg): Instr | undefined {
  const { regs, machine } = user.fn;
  const def = regs.def(condition);
  return def?.block === user.block || machine.options.optLevel > 0 ? def : undefined;
}
