// Global CSE of SSA code, generic or selected: an instruction goes if one that dominates it computes the same.
import { ControlFlow } from '../analysis/control-flow.js';
import type { Dominators } from '../analysis/dominators.js';
import { Mobility, Movement, isScarce, onlyFeedsMove, writesPhysical } from '../analysis/mobility.js';
import { hintsOf } from '../contracts/optimize-hints.js';
import type { Block } from '../ir/block.js';
import type { MachineFunction } from '../ir/function.js';
import { G } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import { FIRST_VIRTUAL, virtualIndex } from '../ir/register.js';
import { Expressions, reuse } from './expressions.js';

const UNKNOWN = -1;

/** Follows a walk of the function, and knows when an event of some kind last happened on the way. Times only grow. */
class LatestEvent {
  time = 0;
  private readonly atEnd: Int32Array;

  constructor(fn: MachineFunction) {
    this.atEnd = new Int32Array(fn.blockLimit).fill(UNKNOWN);
  }

  /** Where the ways into a block disagree, or one is still to be walked, the event may have just happened. */
  enter({ predecessors }: Block, now: number): void {
    this.time = predecessors.length > 0 ? this.atEnd[predecessors[0].id] : UNKNOWN;
    for (const predecessor of predecessors) if (this.atEnd[predecessor.id] !== this.time) this.time = UNKNOWN;
    if (this.time === UNKNOWN) this.time = now;
  }

  leave(block: Block): void {
    this.atEnd[block.id] = this.time;
  }
}

export function shareSubexpressions(fn: MachineFunction): void {
  new Sharing(fn).run();
}

/** An instruction's `scratch` is the time at which the walk met it. */
class Sharing {
  private readonly dominators: Dominators;
  private readonly movement: Movement;
  private readonly expressions: Expressions;
  private readonly ambientWrite: LatestEvent;
  private readonly call: LatestEvent;
  /** By virtual register: 1 if it is computed from constants alone. */
  private readonly constants: Uint8Array;
  /** When a register of a scarce class may last have been written. */
  private scarceTime = 0;
  private now = 0;
  private readonly flow: ControlFlow;

  constructor(private readonly fn: MachineFunction) {
    this.flow = ControlFlow.of(fn);
    this.dominators = this.flow.dominators;
    this.movement = new Movement(fn);
    this.expressions = new Expressions(fn, fn.regs.count);
    this.ambientWrite = new LatestEvent(fn);
    this.call = new LatestEvent(fn);
    this.constants = new Uint8Array(fn.regs.count);
  }

  /** In this order, a candidate that does not dominate one instruction dominates no later one either. */
  run(): void {
    const { ambientWrite, call } = this;
    for (const block of this.dominators.treeOrder()) {
      ambientWrite.enter(block, ++this.now);
      call.enter(block, this.now);
      for (let mi = block.first; mi; mi = mi.next) this.visit(mi);
      ambientWrite.leave(block);
      call.leave(block);
    }
  }

  private visit(mi: Instr): void {
    mi.scratch = ++this.now;
    if (this.movement.of(mi) !== Mobility.Fixed) {
      const isConstant = this.readsOnlyConstants(mi);
      if (isConstant) this.constants[virtualIndex(mi.reg(0))] = 1;
      const isWorthIt = !isConstant || mi.opcode.isGeneric || !onlyFeedsMove(mi);
      const original = isWorthIt ? this.expressions.findOrEnter(mi, this) : undefined;
      if (original) {
        reuse(original, mi);
        return;
      }
    }
    if (mi.opcode.isCall) this.call.time = this.now;
    if (this.movement.writesAmbient(mi)) this.ambientWrite.time = this.now;
    const makesScarce = mi.numOperands > 0 && mi.isDef(0) && isScarce(this.fn.regs.regClass(mi.reg(0)));
    if (makesScarce || (this.scarceTime > 0 && writesPhysical(mi))) this.scarceTime = this.now;
  }

  private readsOnlyConstants(mi: Instr): boolean {
    for (let i = 1; i < mi.numOperands; i++) {
      const reg = mi.reg(i);
      if (reg >= FIRST_VIRTUAL && mi.isUse(i) && this.constants[virtualIndex(reg)] === 0) return false;
    }
    return true;
  }

  private lanesAgree(original: Instr, mi: Instr): boolean {
    const { seesOtherLanes } = hintsOf(this.fn);
    if (!seesOtherLanes) return true;
    const { flow } = this;
    const loop = flow.loops.of(original.block);
    return !seesOtherLanes(mi) && (!loop || flow.loops.contains(loop, mi.block));
  }

  serves(original: Instr, mi: Instr): boolean {
    const { scratch: time, block } = original;
    if (!this.dominators.dominates(block, mi.block)) return false;
    if (time < this.ambientWrite.time && this.movement.of(mi) === Mobility.Ambient) return false;
    if (block !== mi.block && !this.lanesAgree(original, mi)) return false;
    // A comparison is best beside its branch, where it can stay in the processor's flags.
    if (mi.opcode.isGeneric) return block === mi.block || (mi.opcode !== G.ICMP && mi.opcode !== G.FCMP);
    const crossesCall = time < this.call.time;
    if (isScarce(this.fn.regs.regClass(mi.reg(0))))
      return block === mi.block && time === this.scarceTime && !crossesCall;
    // Making a constant again costs less than keeping it across a call.
    return !crossesCall || this.constants[virtualIndex(mi.reg(0))] === 0;
  }
}
