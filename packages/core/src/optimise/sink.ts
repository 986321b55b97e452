// Moves an instruction down to the blocks that read its result, where they run less often than its own. It works on
// selected SSA code, and changes no edge.
import { ControlFlow } from '../analysis/control-flow.js';
import type { Dominators } from '../analysis/dominators.js';
import { exitSequenceOf, flagsDef } from '../analysis/flags.js';
import { Movement, writesPhysical } from '../analysis/mobility.js';
import { hintsOf } from '../contracts/optimize-hints.js';
import type { Block } from '../ir/block.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import { FIRST_VIRTUAL, NO_REG, virtualIndex } from '../ir/register.js';

/** How far up the dominator tree to look for a block above two readers. Looking further would be quadratic. */
const LONGEST_CLIMB = 8;
/** Frequencies are guesses, and a smaller gain is not worth keeping the sources for longer. */
const WORTHWHILE = 0.9;
/** A phi with more inputs is not worth searching. */
const MOST_PHI_OPERANDS = 17;

export function sinkInstructions(fn: MachineFunction): void {
  if (fn.numBlocks > 1) new Sinker(fn).run();
}

class Sinker {
  private readonly flow: ControlFlow;
  private readonly movement: Movement;
  /** By virtual register: a block that dominates all the readers met so far. */
  private readonly homes: (Block | undefined)[];

  constructor(private readonly fn: MachineFunction) {
    this.flow = ControlFlow.of(fn);
    this.movement = new Movement(fn);
    this.homes = new Array<undefined>(fn.regs.count).fill(undefined);
  }

  /** Readers are met before what they read, so whole chains sink. A phi reads at the end of a predecessor. */
  run(): void {
    for (let block = this.fn.firstBlock; block; block = block.next) {
      for (let phi = block.first; phi?.opcode.isPhi; phi = phi.next) {
        for (let i = 1; i < phi.numOperands; i += 2) this.noteRead(phi, i, phi.object(i + 1, 'block'));
      }
    }
    for (const block of this.flow.dominators.blocks.toReversed()) {
      for (let mi = block.last, prev; mi && !mi.opcode.isPhi; mi = prev) {
        prev = mi.prev;
        if (mi.opcode.isDebug) continue;
        if (mi.numOperands > 0 && mi.isDef(0) && mi.reg(0) >= FIRST_VIRTUAL) this.sink(mi);
        for (let i = 0; i < mi.numOperands; i++) if (mi.isUse(i)) this.noteRead(mi, i, mi.block);
      }
    }
  }

  private noteRead(mi: Instr, operand: number, block: Block): void {
    const reg = mi.reg(operand);
    if (reg < FIRST_VIRTUAL) return;
    const { dominators } = this.flow;
    const defined = this.fn.regs.def(reg)?.block;
    let home = block === defined ? block : (this.homes[virtualIndex(reg)] ?? block);
    for (let left = LONGEST_CLIMB; defined && home !== defined && !dominators.dominates(home, block); left--) {
      home = (left > 0 ? dominators.immediateDominator(home) : undefined) ?? defined;
    }
    this.homes[virtualIndex(reg)] = home;
  }

  /** Whether it makes the next value of a phi of its loop from the present one. */
  private isStep(mi: Instr): boolean {
    const header = this.flow.loops.of(mi.block)?.header;
    for (let i = 1; header && i < mi.numOperands; i++) {
      const phi = this.fn.regs.def(mi.reg(i));
      if (phi?.opcode.isPhi && phi.block === header && phi.numOperands <= MOST_PHI_OPERANDS && phi.reads(mi.reg(0)))
        return true;
    }
    return false;
  }

  /** Once the old value has had its last reader, the two can share a register. */
  private delayStep(mi: Instr, home: Block): void {
    const { regs } = this.fn;
    if (this.flow.loops.of(home) !== this.flow.loops.of(mi.block) || !this.movement.mayLeaveBlock(mi)) return;
    let cursor = exitSequenceOf(home);
    for (const user of regs.users(mi.reg(0))) {
      if (user.block === home && !user.opcode.isPhi && (!cursor || home.comesBefore(user, cursor))) cursor = user;
    }
    // A sum that takes in a fresh value in each iteration would only keep that value for longer.
    for (let i = 1; i < mi.numOperands; i++) {
      const source = regs.def(mi.reg(i));
      if (source && !source.opcode.isPhi && this.flow.loops.of(source.block) === this.flow.loops.of(home)) return;
    }
    // Before a reader, a scarce register that it overwrites may be holding that reader's other source.
    const writesScarce = writesPhysical(mi) && flagsDef(mi) < 0;
    if (writesScarce && cursor && !cursor.opcode.isTerminator) return;
    if (this.movement.fitsAt(mi, home, cursor)) move(mi, home, cursor, this.flow.dominators);
  }

  private sink(mi: Instr): void {
    const { flow, movement } = this;
    let home = this.homes[virtualIndex(mi.reg(0))];
    if (!home || !flow.dominators.isReachable(home)) return;
    if (this.isStep(mi)) {
      this.delayStep(mi, home);
      return;
    }
    if (home === mi.block) return;
    for (
      let loop = flow.loops.of(home);
      home && loop && !flow.loops.contains(loop, mi.block);
      loop = home && flow.loops.of(home)
    ) {
      home = flow.loops.blockBefore(loop);
    }
    if (!home || flow.frequencies.of(home) >= WORTHWHILE * flow.frequencies.of(mi.block)) return;
    const own = flow.loops.of(mi.block);
    if (own && hintsOf(this.fn).seesOtherLanes && !flow.loops.contains(own, home)) return;
    const top = home.firstNonPhi;
    if (movement.mayLeaveBlock(mi) && movement.fitsAt(mi, home, top)) move(mi, home, top, flow.dominators);
  }
}

/** Debug instructions that are left above it learn that the value is not there. */
function move(mi: Instr, block: Block, cursor: Instr | undefined, dominators: Dominators): void {
  mi.moveTo(block, cursor);
  for (const user of mi.fn.regs.users(mi.reg(0), true)) {
    if (!user.opcode.isDebug || dominators.precedes(mi, user)) continue;
    for (let i = 0; i < user.numOperands; i++) if (user.reg(i) === mi.reg(0)) user.setReg(i, NO_REG);
  }
}
