// Loop rotation: `while (c) body` becomes `if (c) do body while (c)`. A turn then takes one branch and not two, and the
// body is known to run, so that its loads may be hoisted.
import { ControlFlow } from '../../analysis/control-flow.js';
import type { Loop } from '../../analysis/loops.js';
import type { Block } from '../../ir/block.js';
import type { MachineFunction } from '../../ir/function.js';
import { Pseudo } from '../../ir/generic-opcodes.js';
import { costOf, mayDuplicate } from '../cost.js';
import { Duplicator } from '../flow/duplicate.js';
import { MOST_EDGES, forkOf, hasMovableEdges } from '../flow/edges.js';
import { entrancesOf, latchesOf } from './shape.js';

const MOST_COST = 16;

export function rotateLoops(fn: MachineFunction): boolean {
  const flow = ControlFlow.of(fn);
  const loops = flow.loops.all.filter((loop) => testsFirst(loop, flow));
  if (loops.length === 0) return false;
  const duplicator = new Duplicator(fn);
  // Outer loops come first, so that a copy is an entrance to the loops that it leads to, and never a latch.
  for (const loop of loops) duplicator.duplicate([loop.header], entrancesOf(loop, flow));
  duplicator.finish();
  return true;
}

/** A failed check ends the program, and is not how the loop ends. */
const goesOn = ({ successors, last }: Block): boolean => successors.length > 0 || last?.opcode === Pseudo.ABSTRACT_RETURN;

function testsFirst(loop: Loop, flow: ControlFlow): boolean {
  const { header } = loop;
  const exitsOf = (block: Block): Block[] => block.successors.filter((successor) => !flow.loops.contains(loop, successor));
  const latches = latchesOf(loop, flow);
  if (!forkOf(header) || exitsOf(header).length === 0 || latches.includes(header) || header.address) return false;
  if (header.predecessors.length > MOST_EDGES || !entrancesOf(loop, flow).every(hasMovableEdges)) return false;
  if (latches.some((latch) => exitsOf(latch).some((exit) => goesOn(exit) || !exitsOf(header).some(goesOn)))) return false;
  const body = header.instructions();
  return body.every(mayDuplicate) && body.reduce((sum, mi) => sum + costOf(mi), 0) <= MOST_COST;
}
