// Jump threading: an edge on which the way out of a small block is already known gets a copy of the block without the
// test. Every edge is judged before any is changed, since the function is not in SSA form between the two.
import { ControlFlow } from '../../analysis/control-flow.js';
import type { Block } from '../../ir/block.js';
import type { MachineFunction } from '../../ir/function.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import type { Reg } from '../../ir/register.js';
import { costOf, mayDuplicate } from '../cost.js';
import { Conditions } from '../values/conditions.js';
import { type Constant, constantIn, evaluate, fromTruth, targetFor } from '../values/evaluate.js';
import { Duplicator } from './duplicate.js';
import { MOST_EDGES, condBranchOf, hasMovableEdges, incoming, foldBranchTo } from './edges.js';
import { loopHeaders } from './simplify.js';

const MOST_COST = 7;
const MOST_INSTRUCTIONS = 32;
/** How many branches before an edge are asked what they have tested. */
const LOOK_BACK = 3;

/** Of copies times blocks. Repairing SSA form after one copy may look at every block. */
const BUDGET = 2_000_000;

interface Thread {
  readonly block: Block;
  readonly sources: Block[];
  /** None where the copy still tests, but a comparison of its source's and not a phi. */
  readonly target: Block | undefined;
}

export function threadJumps(fn: MachineFunction): boolean {
  // Where lanes branch apart, they must meet again in the blocks where they did.
  if (fn.numBlocks < 4 || fn.machine.target.registerUsage?.lanes) return false;
  const flow = ControlFlow.of(fn);
  // A copy of a header would give its loop a second way in.
  const headers = loopHeaders(fn, flow.reversePostOrder);
  const conditions = new Conditions(fn, flow.dominators);
  const threads = flow.reversePostOrder.flatMap((block) =>
    headers.has(block) ? [] : threadsThrough(block, conditions),
  );
  if (threads.length === 0) return false;
  const duplicator = new Duplicator(fn);
  for (const { block, sources, target } of threads.slice(0, Math.ceil(BUDGET / fn.numBlocks))) {
    const copy = duplicator.duplicate([block], sources).get(block) as Block;
    if (target) foldBranchTo(copy, target);
  }
  duplicator.finish();
  return true;
}

function isSmall(block: Block): boolean {
  let [cost, count] = [0, 0];
  for (let mi = block.first; mi; mi = mi.next) {
    if ((cost += costOf(mi)) > MOST_COST || ++count > MOST_INSTRUCTIONS || !mayDuplicate(mi)) return false;
  }
  return true;
}

function threadsThrough(block: Block, conditions: Conditions): Thread[] {
  const { predecessors, successors, fn } = block;
  const branch = block.firstTerminator;
  const isJoin = predecessors.length > 1 && predecessors.length <= MOST_EDGES;
  if (!isJoin || !branch || successors.length < 2 || !hasMovableEdges(block) || !isSmall(block)) return [];
  const test = branch.opcode === G.BRCOND ? fn.regs.def(branch.reg(0)) : undefined;
  const testsPhi = test?.opcode.isPhi === true && test === block.first && test.next === branch;
  const byTarget = new Map<Block, Thread>();
  const others: Thread[] = [];
  for (const source of predecessors.filter(hasMovableEdges)) {
    const target = targetFrom(source, branch, conditions);
    if (!target) {
      if (testsPhi) others.push({ block, sources: [source], target });
    } else if (!byTarget.get(target)?.sources.push(source)) byTarget.set(target, { block, sources: [source], target });
  }
  return [...byTarget.values(), ...others];
}

function targetFrom(source: Block, branch: Instr, conditions: Conditions): Block | undefined {
  const { block, fn } = branch;
  conditions.forgetSince(0);
  let [from, to] = [source, block];
  for (let left = LOOK_BACK; left > 0; left--) {
    const condBr = condBranchOf(from);
    if (condBr) conditions.assumeEdge(condBr, to);
    if (from.predecessors.length !== 1) break;
    [from, to] = [from.predecessors[0], from];
  }
  const onEdge = (reg: Reg): Reg => {
    const def = fn.regs.def(reg);
    return def?.block === block && def.opcode.isPhi ? incoming(def, source) : reg;
  };
  const values = new Map<Reg, Constant | undefined>();
  const valueOf = (reg: Reg): Constant | undefined => {
    const outer = onEdge(reg);
    return values.has(reg) ? values.get(reg) : (constantIn(fn, outer) ?? conditions.valueOf(outer));
  };
  for (let mi = block.firstNonPhi; mi && mi !== branch; mi = mi.next) {
    if (mi.numDefs !== 1) continue;
    let value = evaluate(mi, valueOf);
    if (mi.opcode === G.ICMP)
      value ??= fromTruth(conditions.decide(mi.object(1, 'predicate'), onEdge(mi.reg(2)), onEdge(mi.reg(3))));
    values.set(mi.reg(0), value);
  }
  return targetFor(branch, valueOf);
}
