// Lays a function's code along one line, on which a block comes after its dominators and a loop is one stretch.
// Each instruction has an index, and so has the label of each block; each index has four positions.
import { ControlFlow } from '../../analysis/control-flow.js';
import { Frequencies } from '../../analysis/frequencies.js';
import type { Loop } from '../../analysis/loops.js';
import { unreachableBlocks } from '../../analysis/order.js';
import type { Block } from '../../ir/block.js';
import type { MachineFunction } from '../../ir/function.js';
import type { Instr } from '../../ir/instr.js';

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

export class BlockSpan {
  start = 0;
  end = 0;
  /** The last position at which code can be added: before the terminators. */
  exit = 0;
  /** The code itself keeps a physical register live into it. */
  hadLiveIns = false;

  constructor(
    readonly block: Block,
    /** Its place in `SlotIndexes.spans`. */
    readonly rank: number,
    readonly loop: Loop | undefined,
    /** An estimate of how often it runs, in one call of the function. */
    readonly frequency: number,
  ) {}
}

/** What an instruction's room in the program is worth, against running it once in each call. */
export const SIZE_COST = 0.05;

export class SlotIndexes {
  readonly spans: BlockSpan[] = [];
  readonly frequencies: Frequencies;
  /** By index. A label has none; debug instructions have no index. */
  readonly code: (Instr | undefined)[] = [];
  /** What a spill's or a reload's room in the program is worth. */
  readonly spillSizeCost: number;
  hasDebugCode = false;
  private readonly spanByIndex: BlockSpan[] = [];
  private readonly rankById: Int32Array;

  constructor(fn: MachineFunction) {
    const { order } = (this.frequencies = ControlFlow.of(fn).frequencies);
    this.spillSizeCost = SIZE_COST * (fn.machine.target.registerUsage?.spillSize ?? 1);
    this.rankById = new Int32Array(fn.blockLimit);
    for (const block of order.concat(unreachableBlocks(fn, order))) this.append(block);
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

  lastSpanOf(loop: Loop): BlockSpan {
    return this.spans[this.rankById[loop.header.id] + this.frequencies.sizeOf(loop) - 1];
  }

  /** Of the first block that starts at or after `position`. */
  firstRankFrom(position: number): number {
    const { start, rank } = this.spanByIndex[indexAt(position)];
    return start === position ? rank : rank + 1;
  }

  /** Calls `visit` for each block whose start lies from `start` up to `end`. */
  forEachEntered(start: number, end: number, visit: (span: BlockSpan) => void): void {
    const { spans } = this;
    for (let rank = this.firstRankFrom(start); rank < spans.length && spans[rank].start < end; rank++)
      visit(spans[rank]);
  }

  private append(block: Block): void {
    const { code, spanByIndex, frequencies } = this;
    const span = new BlockSpan(block, this.spans.length, frequencies.loops[block.id], frequencies.of(block));
    this.rankById[block.id] = span.rank;
    this.spans.push(span);
    const { firstTerminator } = block;
    span.hadLiveIns = block.liveIns.length > 0;
    span.start = positionOf(code.length, Phase.Before);
    code.push(undefined);
    spanByIndex.push(span);
    for (let mi = block.first; mi; mi = mi.next) {
      if (mi.opcode.isDebug) {
        this.hasDebugCode = true;
        continue;
      }
      if (mi === firstTerminator) span.exit = positionOf(code.length, Phase.Before);
      code.push(mi);
      spanByIndex.push(span);
    }
    span.end = positionOf(code.length, Phase.Before);
    span.exit ||= span.end - 1;
  }
}
