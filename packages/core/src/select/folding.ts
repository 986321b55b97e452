// A pattern of several instructions does all its work where its root stands, which moves the others down to it.
import type { Instr } from '../ir/instr.js';
import type { Match } from '../pattern/match.js';
import type { SelectionRule } from '../contracts/selection-rules.js';

/** How far a load may move to be folded. Looking further would make selection quadratic. */
const LONGEST_MOVE = 32;

/** Whether all that the pattern covers may happen at its root instead. */
export function canFold(_: SelectionRule, m: Match): boolean {
  for (let i = 1; i < m.coveredCount; i++) if (!canMove(m.covered(i), m.root)) return false;
  return true;
}

function canMove(mi: Instr, root: Instr): boolean {
  const { opcode } = mi;
  if (opcode.mayStore || opcode.hasSideEffects) return false;
  if (!opcode.mayLoad) return !opcode.isConvergent || mi.block === root.block;
  if (mi.block !== root.block || !feedsOnly(mi, root) || !mi.mem.isSimple) return false;
  let between = mi.next;
  for (let distance = 0; between && between !== root && distance < LONGEST_MOVE; between = between.next) {
    const { mayStore, isCall, hasSideEffects, isDebug } = between.opcode;
    if (mayStore || isCall || hasSideEffects || between.memory.some((access) => !access.isSimple)) return false;
    if (!isDebug) distance++;
  }
  return between === root;
}

const DEEPEST_PATTERN = 8;

/** Otherwise what lies between the two would stay, and the load with it. */
function feedsOnly(load: Instr, root: Instr): boolean {
  const { regs } = load.fn;
  let mi = load;
  for (let left = DEEPEST_PATTERN; mi !== root && left > 0; left--) {
    if (!mi.isDef(0) || !regs.hasOneUse(mi.reg(0))) return false;
    [mi] = regs.users(mi.reg(0));
  }
  return mi === root;
}
