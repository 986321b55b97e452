// Moves the loads that a loop cannot change to its preheader, with what computes their addresses. Other invariants are
// left to the back end, which knows how many registers there are.
import { ControlFlow } from '../../analysis/control-flow.js';
import type { Loop } from '../../analysis/loops.js';
import type { Block } from '../../ir/block.js';
import type { MachineFunction } from '../../ir/function.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { isCheap } from '../cost.js';
import { Aliasing, type Location, isPlain, memoryInstructions } from '../memory/aliasing.js';
import { preheaderOf } from './shape.js';

/** A loop with more blocks, or more instructions that may write, is left alone. */
const MOST_BLOCKS = 200;
const MOST_WRITERS = 64;
/** How many instructions deep an address may be. */
const DEEPEST = 5;
/** Each takes a register for the whole loop. */
const MOST_HOISTED = 12;

export function hoistLoads(fn: MachineFunction): boolean {
  const flow = ControlFlow.of(fn);
  const aliasing = new Aliasing(fn);
  /** With those of the inner loops. */
  const blocksOf = new Map<Loop, Block[] | undefined>();
  let changed = false;
  for (const [loop, own] of flow.loops.bodies()) {
    const inner = loop.children.map((child) => blocksOf.get(child));
    const blocks = inner.every((each) => each !== undefined) ? [...own, ...inner.flat()] : undefined;
    const isSmall = blocks !== undefined && blocks.length <= MOST_BLOCKS;
    blocksOf.set(loop, isSmall ? blocks : undefined);
    const preheader = preheaderOf(loop, flow);
    if (isSmall && preheader && new Hoister(loop, blocks, preheader, flow, aliasing).run(own)) changed = true;
  }
  return changed;
}

class Hoister {
  private readonly writers: Instr[];
  /** The blocks at whose ends an iteration may be over. */
  private readonly ends: Block[];

  constructor(
    private readonly loop: Loop,
    blocks: readonly Block[],
    private readonly preheader: Block,
    private readonly flow: ControlFlow,
    private readonly aliasing: Aliasing,
  ) {
    this.writers = blocks.flatMap(memoryInstructions).filter((mi) => mi.opcode !== G.LOAD || !isPlain(mi));
    const mayEnd = (block: Block): boolean =>
      flow.loops.of(block) !== loop ||
      block.successors.some((next) => next === loop.header || !flow.loops.contains(loop, next));
    this.ends = blocks.filter(mayEnd);
  }

  /** `own` leaves out the blocks of inner loops. */
  run(own: readonly Block[]): boolean {
    const { aliasing, writers } = this;
    let count = 0;
    for (const block of writers.length <= MOST_WRITERS ? own : []) {
      for (const load of memoryInstructions(block)) {
        if (
          load.opcode !== G.LOAD ||
          !isPlain(load) ||
          count === MOST_HOISTED ||
          !this.hasInvariantSources(load, DEEPEST)
        )
          continue;
        const location = aliasing.locationOf(load);
        if (writers.some((mi) => aliasing.mayWrite(mi, location))) continue;
        if (!this.isSureToRun(load) && !(this.isOften(block) && this.isAlwaysThere(load, location))) continue;
        this.hoist(load);
        count++;
      }
    }
    return count > 0;
  }

  private sourcesInLoop(mi: Instr): Instr[] {
    const defs = mi.regs(1).flatMap((reg) => mi.fn.regs.def(reg) ?? []);
    return defs.filter(({ block }) => this.flow.loops.contains(this.loop, block));
  }

  private hasInvariantSources(mi: Instr, depth: number): boolean {
    return this.sourcesInLoop(mi).every(
      (def) => depth > 0 && (isCheap(def) || def.opcode === G.MUL) && this.hasInvariantSources(def, depth - 1),
    );
  }

  /** In the first iteration, before anything that may not come back: a call, or an inner loop. */
  private isSureToRun(load: Instr): boolean {
    const { dominators } = this.flow;
    return (
      this.ends.every((end) => dominators.dominates(load.block, end)) &&
      this.writers.every((mi) => isPlain(mi) || dominators.precedes(load, mi))
    );
  }

  private isOften(block: Block): boolean {
    return this.flow.frequencies.of(block) > this.flow.frequencies.of(this.preheader);
  }

  /** Reading it cannot fault. */
  private isAlwaysThere({ fn, mem }: Instr, { base, object, offset, size }: Location): boolean {
    const opcode = fn.regs.def(base)?.opcode;
    if (typeof object === 'number' || (opcode !== G.FRAME_INDEX && opcode !== G.GLOBAL_VALUE)) return false;
    const isAligned = object.align >= mem.align && offset % mem.align === 0;
    return (
      isAligned &&
      offset >= 0 &&
      offset + size <= object.size &&
      (object.kind !== 'variable' || object.linkage !== 'extern_weak')
    );
  }

  private hoist(mi: Instr): void {
    for (const def of this.sourcesInLoop(mi)) if (def.block !== this.preheader) this.hoist(def);
    mi.moveTo(this.preheader, this.preheader.last);
  }
}
