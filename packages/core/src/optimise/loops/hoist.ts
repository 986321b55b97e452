// Moves what a loop does not change to the block before it, innermost loops first, where that block runs less often and
// the loop has a register to spare. It works on selected SSA code, and changes no edge.
import { ControlFlow } from '../../analysis/control-flow.js';
import { exitSequenceOf } from '../../analysis/flags.js';
import type { Loop } from '../../analysis/loops.js';
import { Movement, onlyFeedsMove } from '../../analysis/mobility.js';
import { registerPool } from '../../analysis/register-pool.js';
import type { Block } from '../../ir/block.js';
import type { MachineFunction } from '../../ir/function.js';
import type { Instr } from '../../ir/instr.js';
import type { RegBank } from '../../ir/register-file.js';
import { FIRST_VIRTUAL, type Reg, virtualIndex } from '../../ir/register.js';
import { addToCount } from '../../support/maps.js';
import { Expressions, reuse } from '../expressions.js';

/** How many values a loop may keep at once, where the target does not say which registers are on offer. */
const ASSUMED_ROOM = 32;
/** A call in a block that runs in fewer iterations than this can save registers around itself. */
const FREQUENT = 1 / 4;
/** Leaving this many loops gains all but nothing over leaving fewer, and the limit keeps deep nests linear. */
const MOST_MOVES = 4;

export function hoistInvariants(fn: MachineFunction): void {
  if (fn.numBlocks === 1) return;
  const flow = ControlFlow.of(fn);
  if (flow.loops.all.length === 0) return;
  const hoister = new Hoister(fn, flow);
  for (const [loop, body] of flow.loops.bodies()) hoister.hoistFrom(loop, body);
}

class Hoister {
  private readonly movement: Movement;
  /** By virtual register: the header of the last loop that counted it, plus 1. */
  private readonly countedFor: Int32Array;
  private readonly usesLeft: Int32Array;
  private readonly moves: Uint8Array;
  /** How many registers of each bank the present loop needs. */
  private readonly pressure = new Map<RegBank | undefined, number>();
  private calls = false;

  constructor(
    private readonly fn: MachineFunction,
    private readonly flow: ControlFlow,
  ) {
    this.movement = new Movement(fn);
    this.countedFor = new Int32Array(fn.regs.count);
    this.usesLeft = new Int32Array(fn.regs.count);
    this.moves = new Uint8Array(fn.regs.count);
  }

  /** `body` leaves out the inner loops: what they can do without is in the blocks before them by now. */
  hoistFrom(loop: Loop, body: readonly Block[]): void {
    const { flow, movement } = this;
    const before = flow.loops.blockBefore(loop);
    if (!before) return;
    const end = exitSequenceOf(before);
    const hoisted = new Expressions(this.fn);
    this.measure(loop, body);
    for (const block of body) {
      const gains = flow.frequencies.of(block) > flow.frequencies.of(before);
      for (let mi = block.first, next; mi; mi = next) {
        next = mi.next;
        if (!this.isInvariant(mi, loop, end) || !movement.mayLeaveBlock(mi)) continue;
        const original = hoisted.find(mi);
        if (original) reuse(original, mi);
        else if (gains && movement.fitsAt(mi, before, end) && this.takeRegister(mi)) {
          mi.moveTo(before, end);
          hoisted.findOrEnter(mi);
        }
      }
    }
  }

  /** Its sources are all defined outside the loop, and ahead of `end`. */
  private isInvariant(mi: Instr, loop: Loop, end: Instr | undefined): boolean {
    for (let i = 1; i < mi.numOperands; i++) {
      const def = mi.isUse(i) ? this.fn.regs.def(mi.reg(i)) : undefined;
      if (!def) continue;
      const comesTooLate = def.block === end?.block && !def.block.comesBefore(def, end);
      if (comesTooLate || this.flow.loops.contains(loop, def.block)) return false;
    }
    return true;
  }

  /** A source that nothing else reads gives its register to the result. */
  private takeRegister(mi: Instr): boolean {
    const { regs } = this.fn;
    const result = mi.reg(0);
    if (this.moves[virtualIndex(result)] === MOST_MOVES || onlyFeedsMove(mi)) return false;
    const bank = this.bankOf(result);
    let growth = 1;
    for (let i = 1; i < mi.numOperands; i++) {
      if (mi.isUse(i) && regs.hasOneUse(mi.reg(i)) && this.bankOf(mi.reg(i)) === bank) growth--;
    }
    const pressure = (this.pressure.get(bank) ?? 0) + growth;
    if (growth > 0 && pressure > this.room(result)) return false;
    this.pressure.set(bank, pressure);
    this.moves[virtualIndex(result)]++;
    return true;
  }

  private room(reg: Reg): number {
    const regClass = this.fn.regs.regClass(reg);
    if (!regClass || !this.fn.machine.target.registerUsage) return ASSUMED_ROOM;
    const { order, unsaved } = registerPool(this.fn).candidates(regClass);
    return this.calls ? order.length - unsaved : order.length;
  }

  private bankOf(reg: Reg): RegBank | undefined {
    return this.fn.regs.regClass(reg)?.bank;
  }

  /** Counts what comes from outside or goes round, and the most that any one block keeps of its own results. */
  private measure(loop: Loop, body: readonly Block[]): void {
    const { flow, pressure, countedFor } = this;
    const stamp = loop.header.id + 1;
    const peaks = new Map<RegBank | undefined, number>();
    pressure.clear();
    this.calls = false;
    for (const block of body) {
      const live = new Map<RegBank | undefined, number>();
      for (let mi = block.first; mi; mi = mi.next) {
        this.calls ||= mi.opcode.isCall && flow.frequencies.of(block) >= FREQUENT * flow.frequencies.of(loop.header);
        if (mi.opcode.isPhi && block === loop.header) addToCount(pressure, this.bankOf(mi.reg(0)), 1);
        if (mi.opcode.isPhi || mi.opcode.isDebug) continue;
        for (let i = mi.numOperands - 1; i >= 0; i--) {
          const reg = mi.reg(i);
          if (reg < FIRST_VIRTUAL) continue;
          const index = virtualIndex(reg);
          const bank = this.bankOf(reg);
          const def = this.fn.regs.def(reg);
          if (def === mi) {
            this.usesLeft[index] = this.fn.regs.useCount(reg);
            peaks.set(bank, Math.max(peaks.get(bank) ?? 0, addToCount(live, bank, 1)));
          } else if (def?.block === block) {
            if (!def.opcode.isPhi && --this.usesLeft[index] === 0) addToCount(live, bank, -1);
          } else if (def && countedFor[index] !== stamp && !flow.loops.contains(loop, def.block)) {
            countedFor[index] = stamp;
            addToCount(pressure, bank, 1);
          }
        }
      }
    }
    // Most of a block's own results are gone before the next call.
    if (!this.calls) for (const [bank, peak] of peaks) addToCount(pressure, bank, peak);
  }
}
