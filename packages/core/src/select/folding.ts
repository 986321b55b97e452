// A pattern of several instructions does all its work where its root stands, which moves the others down to it.
import { mayMoveDownTo } from '../analysis/mobility.js';
import type { SelectionRule } from '../contracts/selection-rules.js';
import type { Instr } from '../ir/instr.js';
import type { Match } from '../pattern/match.js';

/** How far a load may move to be folded. Looking further would make selection quadratic. */
const LONGEST_MOVE = 32;

/** Whether all that the pattern covers may happen at its root instead. */
export function canFold(_: SelectionRule, m: Match): boolean {
  for (let i = 1; i < m.coveredCount; i++) if (!canFoldInto(m.covered(i), m.root)) return false;
  return true;
}

/** For a rule in code: whether the work of `mi`, which `root` reads directly or through others, may be done there. */
export const canFoldInto = (mi: Instr, root: Instr): boolean =>
  mayMoveDownTo(mi, root, LONGEST_MOVE) && (!mi.opcode.mayLoad || feedsOnly(mi, root));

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
