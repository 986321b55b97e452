// Unrolls an innermost loop in full if its trip count is small. The loop is run on the constants that it starts with,
// which also shows how much of each copy will fold away. Constant propagation then removes the loop itself.
import { ControlFlow } from '../../analysis/control-flow.js';
import type { Loop } from '../../analysis/loops.js';
import type { Block } from '../../ir/block.js';
import type { MachineFunction } from '../../ir/function.js';
import type { Instr } from '../../ir/instr.js';
import type { Reg } from '../../ir/register.js';
import { costOf, mayDuplicate } from '../cost.js';
import { Duplicator } from '../flow/duplicate.js';
import { MOST_EDGES, hasMovableEdges, incoming, phisOf } from '../flow/edges.js';
import { type Constant, constantIn, evaluate, targetFor } from '../values/evaluate.js';
import { enteringBlocksOf, latchesOf } from './shape.js';

const MAX_TRIP_COUNT = 32;
/** Of all the iterations together: what is left after folding, and what is copied before it. */
const MOST_COST = 200;
const MOST_COPIED = 2000;

/** `spend` says whether the budget allows that many more instructions. */
export function unrollLoops(fn: MachineFunction, spend: (count: number) => boolean): boolean {
  if (fn.symbol.isOptimisedForSize) return false;
  const flow = ControlFlow.of(fn);
  const plans = [...flow.loops.bodies()].flatMap(([loop, body]) => {
    const size = loop.children.length === 0 ? copiableSize(loop, body, flow) : Infinity;
    const tripCount =
      size <= MOST_COPIED ? tripCountOf(loop, body, flow, Math.min(MAX_TRIP_COUNT, MOST_COPIED / size)) : undefined;
    return tripCount !== undefined && spend(tripCount * size)
      ? { loop, body, tripCount, latches: latchesOf(loop, flow) }
      : [];
  });
  if (plans.length === 0) return false;
  const duplicator = new Duplicator(fn);
  for (const { loop, body, tripCount, latches } of plans) {
    let sources = enteringBlocksOf(loop, flow);
    for (let iteration = 0; iteration < tripCount; iteration++) {
      const copies = duplicator.duplicate(body, sources);
      sources = latches.map((latch) => copies.get(latch) as Block);
    }
  }
  duplicator.finish();
  return true;
}

function copiableSize(loop: Loop, body: readonly Block[], flow: ControlFlow): number {
  const instructions = body.flatMap((block) => block.instructions());
  const isSimple = ({ address, successors }: Block): boolean =>
    !address && successors.every((next) => next.predecessors.length <= MOST_EDGES);
  return body.every(isSimple) && instructions.every(mayDuplicate) && enteringBlocksOf(loop, flow).every(hasMovableEdges)
    ? instructions.length
    : Infinity;
}

function tripCountOf(loop: Loop, body: readonly Block[], flow: ControlFlow, most: number): number | undefined {
  const { header } = loop;
  const { fn } = header;
  let values = new Map<Reg, Constant | undefined>();
  const valueOf = (reg: Reg): Constant | undefined => (values.has(reg) ? values.get(reg) : constantIn(fn, reg));
  const inputOf = (phi: Instr, sources: readonly Block[]): Constant | undefined =>
    sources.every((from) => incoming(phi, from) === incoming(phi, sources[0]))
      ? valueOf(incoming(phi, sources[0]))
      : undefined;
  let sources = enteringBlocksOf(loop, flow);
  let cost = 0;
  for (let iteration = 1; iteration <= most; iteration++) {
    const entered = sources;
    values = new Map(phisOf(header).map((phi) => [phi.reg(0), inputOf(phi, entered)]));
    if (iteration === 1 && [...values.values()].every((value) => value === undefined)) return undefined;
    /** The edges that this iteration may take, by their targets. */
    const edges = new Map<Block, Block[]>();
    const passed = new Set<Block>();
    for (const block of body) {
      const from = edges.get(block);
      passed.add(block);
      if (block !== header && !from) continue;
      if (from && block !== header) for (const phi of phisOf(block)) values.set(phi.reg(0), inputOf(phi, from));
      const branch = block.firstTerminator as Instr;
      for (let mi = block.firstNonPhi; mi && mi !== branch; mi = mi.next) {
        for (let i = 0; i < mi.numDefs; i++) values.set(mi.reg(i), evaluate(mi, valueOf, i));
        if (mi.numDefs === 0 || valueOf(mi.reg(0)) === undefined) cost += costOf(mi);
      }
      const target = targetFor(branch, valueOf);
      for (const next of target ? [target] : block.successors) {
        // An edge back to any other block makes a cycle that is no loop.
        if (next !== header && passed.has(next)) return undefined;
        edges.set(next, [...(edges.get(next) ?? []), block]);
      }
    }
    if (cost > MOST_COST) return undefined;
    sources = edges.get(header) ?? [];
    if (sources.length === 0) return iteration;
  }
  return undefined;
}
