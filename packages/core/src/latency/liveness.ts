// How many registers are live at the end of each block, in linear time. A value is taken to be live from its definition
// to its last reader in reverse post-order, and throughout each loop that reads it without making it.
import { ControlFlow } from '../analysis/control-flow.js';
import type { Loop } from '../analysis/loops.js';
import type { Block } from '../ir/block.js';
import type { MachineFunction } from '../ir/function.js';
import { FIRST_VIRTUAL, type Reg } from '../ir/register.js';
import type { PressureSets } from '../schedule/pressure.js';

export class Liveness {
  /** By set: the most registers that are live at once, anywhere. */
  readonly peaks: number[];
  private readonly blocks: readonly Block[];
  /** By block id: its place in the order. */
  private readonly places: Int32Array;
  /** By virtual register: the place of the first block that it does not outlive. */
  private readonly ends: Int32Array;
  /** By set, and then by place. */
  private readonly liveOut: Int32Array[];

  constructor(
    private readonly fn: MachineFunction,
    private readonly sets: PressureSets,
  ) {
    const flow = ControlFlow.of(fn);
    this.blocks = flow.reversePostOrder;
    this.places = new Int32Array(fn.blockLimit);
    this.blocks.forEach((block, place) => (this.places[block.id] = place));
    this.ends = new Int32Array(fn.regs.count);
    this.findEnds(flow);
    this.liveOut = sets.unitClasses.map(() => new Int32Array(this.blocks.length + 1));
    this.countLiveOut();
    this.peaks = this.findPeaks();
  }

  /** Of other blocks it knows nothing. */
  reaches(block: Block): boolean {
    return this.blocks[this.places[block.id]] === block;
  }

  outlives(reg: Reg, block: Block): boolean {
    return this.ends[reg - FIRST_VIRTUAL] > this.places[block.id];
  }

  /** By set. */
  atEndOf(block: Block): number[] {
    return this.liveOut.map((counts) => counts[this.places[block.id]]);
  }

  private findEnds({ loops }: ControlFlow): void {
    const { places, ends, sets } = this;
    const loopEnds = new Map<Loop, number>();
    for (const [loop, body] of loops.bodies()) {
      const own = body.length > 0 ? places[body[body.length - 1].id] + 1 : 0;
      loopEnds.set(
        loop,
        loop.children.reduce((end, child) => Math.max(end, loopEnds.get(child) ?? 0), own),
      );
    }
    for (const block of this.blocks) {
      for (let mi = block.first; mi; mi = mi.next) {
        for (let i = 0; i < mi.numOperands && !mi.opcode.isDebug; i++) {
          const reg = mi.reg(i);
          if (reg < FIRST_VIRTUAL) continue;
          // This also makes its set known.
          const home = sets.sizeOf(reg) > 0 ? this.fn.regs.def(reg)?.block : undefined;
          if (!home || (home === block && !mi.opcode.isPhi) || mi.isDef(i)) continue;
          const reader = mi.opcode.isPhi ? mi.object(i + 1, 'block') : block;
          let end = Math.max(ends[reg - FIRST_VIRTUAL], places[reader.id] + Number(mi.opcode.isPhi));
          for (let loop = loops.of(reader); loop && !loops.contains(loop, home); loop = loop.parent)
            end = Math.max(end, loopEnds.get(loop) ?? 0);
          ends[reg - FIRST_VIRTUAL] = end;
        }
      }
    }
  }

  private countLiveOut(): void {
    const { ends, sets, liveOut } = this;
    for (let index = 0; index < ends.length; index++) {
      const reg = FIRST_VIRTUAL + index;
      const home = ends[index] > 0 ? this.fn.regs.def(reg)?.block : undefined;
      if (!home || !this.outlives(reg, home)) continue;
      liveOut[sets.setOf(reg)][this.places[home.id]] += sets.sizeOf(reg);
      liveOut[sets.setOf(reg)][ends[index]] -= sets.sizeOf(reg);
    }
    for (const counts of liveOut)
      for (let place = 1; place < counts.length; place++) counts[place] += counts[place - 1];
  }

  private findPeaks(): number[] {
    const { sets } = this;
    const peaks = this.liveOut.map(() => 0);
    /** By virtual register: the block that was last seen to read it, counted from 1. */
    const seen = new Int32Array(this.ends.length);
    for (const block of this.blocks) {
      const live = this.atEndOf(block);
      for (let mi = block.last; mi && !mi.opcode.isPhi; mi = mi.prev) {
        for (let i = 0; i < mi.numOperands && !mi.opcode.isDebug; i++) {
          const reg = mi.reg(i);
          if (reg < FIRST_VIRTUAL) continue;
          const isLive = seen[reg - FIRST_VIRTUAL] === block.id + 1 || this.outlives(reg, block);
          if (isLive !== mi.isDef(i)) continue;
          const set = sets.setOf(reg);
          seen[reg - FIRST_VIRTUAL] = block.id + 1;
          live[set] += isLive ? -sets.sizeOf(reg) : sets.sizeOf(reg);
          if (live[set] > peaks[set]) peaks[set] = live[set];
        }
      }
    }
    return peaks;
  }
}
