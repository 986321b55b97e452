// The dependence graph of a block in SSA form, over which every strategy of the scheduler works. Instructions between
// which a physical register is live form one node, so that nothing can come between them.
import { Constraint, constraintOf } from '../analysis/mobility.js';
import { registerPool } from '../analysis/register-pool.js';
import { hintsOf } from '../contracts/optimize-hints.js';
import type { Block } from '../ir/block.js';
import type { Instr } from '../ir/instr.js';
import { FIRST_VIRTUAL, type Reg, RegFlag, isPhysical } from '../ir/register.js';
import { shortList } from '../support/lists.js';
import type { PressureSets } from './pressure.js';

/** A virtual register that the block names. */
export class Value {
  readonly readers: Node[] = shortList();
  /** Readers that are not yet placed. */
  waiting = 0;
  /** Operands outside the block that read it. */
  elsewhere = 0;

  constructor(
    readonly reg: Reg,
    /** It takes `size` registers of this pressure set. */
    readonly set: number,
    readonly size: number,
    readonly producer: Node | undefined,
  ) {}
}

export class Node {
  constraint = Constraint.None;
  readonly sources: Value[] = shortList();
  readonly results: Value[] = shortList();
  /** For a load that alias analysis has freed of its constraint: the last node before it that may change what it reads. */
  clobber: Node | undefined = undefined;
  /** The longest chain of nodes that leads to it. */
  depth = 0;
  /** Its index among the nodes, as they were made. */
  id = 0;
  /** Sources that are not yet made. */
  missing = 0;
  isPlaced = false;

  constructor(
    /** Its instructions' places in the code. */
    readonly start: number,
    public end: number,
  ) {}
}

export const isScheduled = ({ opcode }: Instr): boolean => !opcode.isPhi && !opcode.isDebug;

/** `code` is all of a block that `isScheduled`. */
export function buildGraph(code: readonly Instr[], sets: PressureSets): Node[] {
  const nodes = groupInstructions(code);
  const { regs } = code[0].fn;
  const values = new Map<Reg, Value>();
  for (let id = 0; id < nodes.length; id++) {
    const node = nodes[id];
    node.id = id;
    for (let n = node.start; n < node.end; n++) {
      const mi = code[n];
      for (let i = 0; i < mi.numOperands; i++) {
        const reg = mi.reg(i);
        if (reg < FIRST_VIRTUAL) continue;
        let value = values.get(reg);
        if (!value) {
          values.set(reg, (value = new Value(reg, sets.setOf(reg), sets.sizeOf(reg), mi.isDef(i) ? node : undefined)));
          value.elsewhere = regs.useCount(reg);
          if (mi.isDef(i)) node.results.push(value);
        }
        if (mi.isDef(i)) continue;
        value.elsewhere--;
        if (value.producer === node || value.readers.at(-1) === node) continue;
        value.waiting = value.readers.push(node);
        node.sources.push(value);
        if (!value.producer) continue;
        node.missing++;
        node.depth = Math.max(node.depth, value.producer.depth + 1);
      }
    }
  }
  return nodes;
}

/** Puts the code of a block in a new order. */
export function reorderBlock(block: Block, order: readonly Instr[]): void {
  const debug = block.instructions().filter(({ opcode }) => opcode.isDebug);
  for (const mi of order) mi.moveTo(block);
  // There, every value that they describe has been made.
  for (const mi of debug) mi.moveTo(block, block.firstTerminator);
}

function groupInstructions(code: readonly Instr[]): Node[] {
  const { fn, block } = code[0];
  const file = fn.machine.target.registers;
  const pool = registerPool(fn);
  const { isSchedulingBarrier } = hintsOf(fn);
  const nodes: Node[] = [];
  /** By unit: the place of the last instruction that wrote it. */
  const writers = new Map<number, number>();
  /** Makes the last node reach back to the writer of `reg`, or else to the start of the block. */
  const read = (reg: Reg): void => {
    for (const unit of file.units(reg)) {
      const writer = writers.get(unit);
      while (nodes[nodes.length - 1].start > (writer ?? 0)) {
        const last = nodes.pop() as Node;
        const previous = nodes[nodes.length - 1];
        previous.end = last.end;
        if (last.constraint > previous.constraint) previous.constraint = last.constraint;
      }
      if (writer === undefined) nodes[0].constraint = Constraint.Barrier;
    }
  };
  for (let n = 0; n < code.length; n++) {
    const mi = code[n];
    const node = new Node(n, n + 1);
    node.constraint = mi.opcode.hasSideEffects && isSchedulingBarrier?.(mi) ? Constraint.Barrier : constraintOf(mi);
    nodes.push(node);
    for (let i = 0; i < mi.numOperands; i++) {
      const reg = mi.reg(i);
      if (isPhysical(reg) && mi.isUse(i) && !pool.isReserved(reg) && !mi.hasRegFlag(i, RegFlag.Undef)) read(reg);
    }
    for (let i = 0; i < mi.numOperands; i++) {
      const reg = mi.reg(i);
      if (!isPhysical(reg) || !mi.isDef(i)) continue;
      // Reserved registers, such as a mode or a mask, may matter to instructions that do not name them.
      if (pool.isReserved(reg)) nodes[nodes.length - 1].constraint = Constraint.Barrier;
      else for (const unit of file.units(reg)) writers.set(unit, n);
    }
  }
  for (const { liveIns } of block.successors) {
    for (const reg of liveIns) read(reg);
    if (liveIns.length > 0) nodes[nodes.length - 1].constraint = Constraint.Barrier;
  }
  return nodes;
}
