// Lays a function's code along one line, on which a block comes after its dominators and a loop is one stretch.
// Each instruction has an index, and so has the label of each block; each index has four positions.
import type { Block } from '../../ir/block.js';
import { reversePostOrder, unreachableBlocks } from '../../ir/cfg.js';
import type { MachineFunction } from '../../ir/function.js';
import type { Instr } from '../../ir/instr.js';
import { type Loop, findLoops } from '../../ir/loops.js';

export enum Phase {
  /** Reloads happen. */
  Before,
  /** Sources are read, and early-clobber results are written. */
  Read,
  /** Results are written, and calls clobber. */
  Write,
  /** Only what later code needs is still live. */
  After,
}

export const positionOf = (index: number, phase: Phase): number => (index << 2) | phase;
export const indexAt = (position: number): number => position >> 2;

/** How often a loop is taken to turn. */
const TURNS = 8;
const DEEPEST = 10;

/** A stretch of positions, without its end. */
export interface Stretch {
  readonly start: number;
  readonly end: number;
}

export class BlockSpan implements Stretch {
  start = 0;
  end = 0;
  /** The last position at which code can be added: before the terminators. */
  exit = 0;
  /** An estimate of how often it runs, in one call of the function. */
  readonly frequency: number;

  constructor(
    readonly block: Block,
    /** Its place in `Timeline.spans`. */
    readonly rank: number,
    readonly loop: Loop | undefined,
  ) {
    this.frequency = TURNS ** Math.min(loop?.depth ?? 0, DEEPEST);
  }
}

export class Timeline {
  readonly spans: BlockSpan[] = [];
  /** By index. A label has none; debug instructions have no index. */
  private readonly code: (Instr | undefined)[] = [];
  private readonly spanByIndex: BlockSpan[] = [];
  private readonly rankById: Int32Array;
  /** How many blocks each loop has. */
  private readonly sizes = new Map<Loop, number>();

  constructor(fn: MachineFunction) {
    const loops = fn.numBlocks > 1 || fn.entry.successors.length > 0 ? findLoops(fn) : [];
    this.rankById = new Int32Array(fn.blockLimit);
    for (const block of this.order(fn, loops)) this.append(block, loops[block.id]);
  }

  /** `index` must not be a label's. */
  instr(index: number): Instr {
    return this.code[index] as Instr;
  }

  spanAt(index: number): BlockSpan {
    return this.spanByIndex[index];
  }

  spanOf(block: Block): BlockSpan {
    return this.spans[this.rankById[block.id]];
  }

  stretchOf(loop: Loop): Stretch {
    const { start, rank } = this.spanOf(loop.header);
    return { start, end: this.spans[rank + (this.sizes.get(loop) ?? 1) - 1].end };
  }

  /** Reverse post-order, except that the header of a loop keeps room after it for the whole loop. */
  private order(fn: MachineFunction, loops: readonly (Loop | undefined)[]): Block[] {
    const { sizes } = this;
    const reachable = reversePostOrder(fn);
    for (const block of reachable.toReversed()) {
      const loop = loops[block.id];
      if (!loop) continue;
      const size = (sizes.get(loop) ?? 0) + 1;
      sizes.set(loop, size);
      if (loop.header === block && loop.parent) sizes.set(loop.parent, (sizes.get(loop.parent) ?? 0) + size);
    }
    const order = reachable.slice();
    const cursors = new Map<Loop | undefined, number>();
    const reserve = (within: Loop | undefined, count: number): number => {
      const rank = cursors.get(within) ?? 0;
      cursors.set(within, rank + count);
      return rank;
    };
    for (const block of reachable) {
      const loop = loops[block.id];
      if (loop?.header === block) cursors.set(loop, reserve(loop.parent, sizes.get(loop) ?? 1));
      order[reserve(loop, 1)] = block;
    }
    return order.concat(unreachableBlocks(fn, reachable));
  }

  private append(block: Block, loop: Loop | undefined): void {
    const { code, spanByIndex } = this;
    const span = new BlockSpan(block, this.spans.length, loop);
    const terminator = block.firstTerminator;
    this.rankById[block.id] = span.rank;
    this.spans.push(span);
    span.start = positionOf(code.length, Phase.Before);
    code.push(undefined);
    spanByIndex.push(span);
    for (let mi = block.first; mi; mi = mi.next) {
      if (mi.opcode.isDebug) continue;
      if (mi === terminator) span.exit = positionOf(code.length, Phase.Before);
      code.push(mi);
      spanByIndex.push(span);
    }
    span.end = positionOf(code.length, Phase.Before);
    if (!terminator) span.exit = span.end - 1;
  }
}
