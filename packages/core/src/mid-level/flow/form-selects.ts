// A branch round one or two cheap instructions becomes selects: both ways are computed, and the condition chooses.
import { postOrder } from '../../analysis/order.js';
import { type Block, CERTAIN } from '../../ir/block.js';
import { Builder } from '../../ir/builder.js';
import type { MachineFunction } from '../../ir/function.js';
import type { Instr } from '../../ir/instr.js';
import { costOf, isCheap } from '../cost.js';
import { holdsFloat } from '../values/leaves.js';
import {
  MOST_EDGES,
  addIncoming,
  cutAfter,
  dropIncoming,
  condBranchOf,
  incoming,
  jumpTargetOf,
  link,
  phisOf,
} from './edges.js';

/** For both ways and the selects together. */
const MOST_COST = 3;
/** A branch that goes one way more often than this is predicted well. */
const BIASED = 0.9 * CERTAIN;

export function formSelects(fn: MachineFunction): boolean {
  let changed = false;
  for (const block of postOrder(fn)) changed = flatten(block) || changed;
  return changed;
}

function flatten(head: Block): boolean {
  const { fn } = head;
  const condBr = condBranchOf(head);
  if (!condBr || head.probabilities.some((probability = 0) => probability > BIASED)) return false;
  const after = (arm: Block): Block =>
    arm.predecessors.length === 1 && !arm.address ? (jumpTargetOf(arm) ?? arm) : arm;
  const ways = [condBr.ifTrue, condBr.ifFalse];
  const join = ways.find((way) => ways.some((other) => other !== way && after(other) === way)) ?? after(condBr.ifTrue);
  const arms = ways.filter((way) => way !== join);
  if (arms.some((arm) => after(arm) !== join) || join === head || join.predecessors.length > MOST_EDGES) return false;

  const [ifTrue, ifFalse] = ways.map((way) => (way === join ? head : way));
  const phis = phisOf(join);
  const choices = phis.filter((phi) => incoming(phi, ifTrue) !== incoming(phi, ifFalse));
  const speculated = arms.flatMap((arm) => arm.instructions().slice(0, -1));
  const fitsWord = (mi: Instr): boolean =>
    !mi.type(0).isVector && mi.type(0).bits <= fn.machine.dataLayout.indexType().bits;
  if (!speculated.every((mi) => isCheap(mi) && fitsWord(mi))) return false;
  if (speculated.reduce((sum, mi) => sum + costOf(mi), choices.length) > MOST_COST) return false;
  if (!choices.every((phi) => fitsWord(phi) && !holdsFloat(fn, incoming(phi, ifTrue)) && !holdsFloat(fn, phi.reg(0))))
    return false;

  for (const mi of speculated) mi.moveTo(head, condBr.branch);
  const b = new Builder(fn).before(condBr.branch);
  const values = phis.map((phi) => {
    const [one, other] = [incoming(phi, ifTrue), incoming(phi, ifFalse)];
    return one === other ? one : b.select(phi.type(0), condBr.condition, one, other);
  });
  cutAfter(condBr.branch);
  condBr.branch.erase();
  for (const arm of arms) {
    dropIncoming(join, arm);
    fn.eraseBlock(arm);
  }
  link(b.at(head), join);
  phis.forEach((phi, i) => addIncoming(phi, values[i], head));
  return true;
}
