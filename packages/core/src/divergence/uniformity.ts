// Which values may differ between the lanes that compute them. One does if the target says so, if a source does, if it
// is a phi where lanes meet, or if it reads what a loop has left behind that lanes leave in different iterations.
// All else is uniform, even in a block that only some lanes run. Requires SSA form.
import { type Instr, type Reg, isVirtual } from '../index.js';
import { virtualIndex } from '../target.js';
import { Reconvergence } from './reconvergence.js';
import type { Cycle, Stop, WaveOrder } from './wave-order.js';

/** How the results of an instruction vary between lanes. */
export enum Variance {
  WithSources,
  Never,
  Always,
}

/** An operand that reads a value outside a loop that computes it. */
interface Escape {
  readonly user: Instr;
  readonly operand: number;
}

export class Uniformity {
  readonly waits: Reconvergence;
  /** The operands that must see what each lane had when it left a loop. */
  readonly lateReads = new Set<Escape>();
  /** By virtual register. */
  private readonly varies: Uint8Array;
  private readonly escapes = new Map<Cycle, Escape[]>();
  private readonly pending: Instr[] = [];

  constructor(
    private readonly order: WaveOrder,
    private readonly varianceOf: (mi: Instr) => Variance,
  ) {
    this.varies = new Uint8Array(order.fn.regs.count);
    this.waits = new Reconvergence(order, {
      joins: (stop) => this.join(stop),
      leaks: (cycle) => this.leak(cycle),
    });
    const hasCycles = order.stops.some((stop) => stop.cycle);
    for (const stop of order.stops) {
      for (let mi = stop.block?.first; mi; mi = mi.next) {
        if (varianceOf(mi) === Variance.Always) this.pending.push(mi);
        if (hasCycles && !mi.opcode.isDebug) this.noteEscapes(mi, stop);
      }
    }
    for (let mi = this.pending.pop(); mi; mi = this.pending.pop()) this.spread(mi);
  }

  isDivergent(reg: Reg): boolean {
    return this.varies[virtualIndex(reg)] === 1;
  }

  private spread(mi: Instr): void {
    const { order, varies } = this;
    if (mi.opcode.isBranch) {
      const stop = order.stopOf(mi.block);
      if (stop) this.waits.diverge(stop);
      return;
    }
    for (let i = 0; i < mi.numOperands; i++) {
      const reg = mi.reg(i);
      if (!mi.isDef(i) || !isVirtual(reg) || varies[virtualIndex(reg)]) continue;
      if (this.varianceOf(mi) === Variance.Never) return;
      varies[virtualIndex(reg)] = 1;
      for (const user of order.fn.regs.users(reg)) this.pending.push(user);
    }
  }

  private join(stop: Stop): void {
    const { block } = stop.block ? stop : stop.cycle?.latch === stop ? stop.cycle.header : stop.targets[0];
    for (let phi = block?.first; phi?.opcode.isPhi; phi = phi.next) this.pending.push(phi);
  }

  private leak(cycle: Cycle): void {
    for (const escape of this.escapes.get(cycle) ?? []) {
      this.lateReads.add(escape);
      this.pending.push(escape.user);
    }
  }

  private noteEscapes(user: Instr, stop: Stop): void {
    const { order, escapes } = this;
    // A phi reads where its edge starts, unless it has no choice to make and may yet become a copy.
    const readsOnEdges = user.opcode.isPhi && hasChoice(user);
    for (let operand = 0; operand < user.numOperands; operand++) {
      const def = user.isUse(operand) ? order.fn.regs.def(user.reg(operand)) : undefined;
      if (!def || def.block === user.block) continue;
      const reader = readsOnEdges ? order.stopOf(user.object(operand + 1, 'block')) : stop;
      let cycle = order.stopOf(def.block)?.cycle;
      if (!reader || !cycle || cycle.contains(reader) || this.isInvariant(def)) continue;
      for (const escape = { user, operand }; cycle && !cycle.contains(reader); cycle = cycle.parent) {
        if (!escapes.get(cycle)?.push(escape)) escapes.set(cycle, [escape]);
      }
    }
  }

  /** A constant or an address, which is the same in every iteration. */
  private isInvariant(mi: Instr): boolean {
    const { isGeneric, isVariadic, hasSideEffects } = mi.opcode;
    if (!isGeneric || isVariadic || hasSideEffects) return false;
    for (let i = 0; i < mi.numOperands; i++) if (mi.isUse(i)) return false;
    return true;
  }
}

function hasChoice(phi: Instr): boolean {
  for (let i = 3; i < phi.numOperands; i += 2) if (phi.reg(i) !== phi.reg(1)) return true;
  return false;
}
