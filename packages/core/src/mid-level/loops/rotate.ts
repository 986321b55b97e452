// Loop rotation: `while (c) body` becomes `if (c) do body while (c)`. An iteration then takes one branch and not
// two, and the body is known to run, so that its loads may be hoisted. A first test that the loop cannot change
// stays outside.
import { ControlFlow } from '../../analysis/control-flow.js';
import type { Loop } from '../../analysis/loops.js';
import type { Block } from '../../ir/block.js';
import type { MachineFunction } from '../../ir/function.js';
import { G, Pseudo } from '../../ir/generic-opcodes.js';
import type { Reg } from '../../ir/register.js';
import { costOf, mayDuplicate } from '../cost.js';
import { Duplicator } from '../flow/duplicate.js';
import { MOST_EDGES, condBranchOf, hasMovableEdges, foldBranchTo } from '../flow/edges.js';
import { enteringBlocksOf, latchesOf } from './shape.js';

const MOST_COST = 16;

export function rotateLoops(fn: MachineFunction): boolean {
  const flow = ControlFlow.of(fn);
  const plans = flow.loops.all.flatMap((loop) => {
    const isInvariant = testsInvariant(loop, flow);
    return (isInvariant || testsFirst(loop, flow)) && mayCopyHeader(loop, flow) ? { loop, isInvariant } : [];
  });
  if (plans.length === 0) return false;
  const duplicator = new Duplicator(fn);
  // Outer loops come first, so that a copy enters the loops that it leads to, and is never a latch.
  for (const { loop, isInvariant } of plans) {
    const { header } = loop;
    const inside = header.successors.find((next) => flow.loops.contains(loop, next)) as Block;
    duplicator.duplicate([header], enteringBlocksOf(loop, flow));
    if (isInvariant) foldBranchTo(header, inside);
  }
  duplicator.finish();
  return true;
}

const exitsOf = (block: Block, loop: Loop, { loops }: ControlFlow): Block[] =>
  block.successors.filter((next) => !loops.contains(loop, next));

/** A failed check ends the program, and is not how the loop ends. */
const goesOn = ({ successors, last }: Block): boolean =>
  successors.length > 0 || last?.opcode === Pseudo.ABSTRACT_RETURN;

function testsFirst(loop: Loop, flow: ControlFlow): boolean {
  const exits = exitsOf(loop.header, loop, flow);
  const testsLast = (latch: Block): boolean =>
    exitsOf(latch, loop, flow).some((exit) => goesOn(exit) || !exits.some(goesOn));
  return exits.length > 0 && !latchesOf(loop, flow).some(testsLast);
}

/** Only the first iteration can leave by the header then. */
function testsInvariant(loop: Loop, flow: ControlFlow): boolean {
  const { header } = loop;
  const isOutside = (reg: Reg): boolean => {
    const def = header.fn.regs.def(reg);
    return def !== undefined && !flow.loops.contains(loop, def.block);
  };
  const condition = exitsOf(header, loop, flow).length > 0 ? condBranchOf(header)?.condition : undefined;
  if (condition === undefined) return false;
  const test = header.fn.regs.def(condition);
  return isOutside(condition) || (test?.opcode === G.ICMP && test.regs(2).every(isOutside));
}

function mayCopyHeader(loop: Loop, flow: ControlFlow): boolean {
  const { header } = loop;
  if (!condBranchOf(header) || header.successors.includes(header) || header.address) return false;
  if (header.predecessors.length > MOST_EDGES || !enteringBlocksOf(loop, flow).every(hasMovableEdges)) return false;
  const body = header.instructions();
  return body.every(mayDuplicate) && body.reduce((sum, mi) => sum + costOf(mi), 0) <= MOST_COST;
}
