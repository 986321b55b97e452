// Finds useful work for delay slots. Best is an instruction from before the branch, which has to run anyway. Next is
// one from the start of a successor, if it does no harm on the other way: it is moved if only this branch leads there,
// and otherwise copied, with the branch landing after the original.
//
// Requires that a block end in one branch at most. Only `successors` are kept right.
import { ControlFlow, takeSuccessors } from '@gisel/core/target';
import { type Block, Builder, CERTAIN, type Instr, InstrFlag, type MachineFunction, RegFlag } from '@gisel/core';
import { Flag } from '../operand-flags.js';
import { AT, RA, SP } from '../registers.js';
import { finalBranch, retarget, targetOf } from './branches.js';
import { Crossing, isFixed } from './crossing.js';
import { bitOf, findLiveRegisters, writtenBy } from './live-registers.js';
import { mayNeedLongBranches } from './long-branches.js';

/** How many instructions are looked at for one slot. */
const WINDOW = 12;
/** Moving an instruction also saves its word. That counts as this much of a chance of being useful. */
const SAVES_A_WORD = 0.25;

/** Returns those of `branches` whose slot is still empty. */
export function fillSlots(fn: MachineFunction, branches: readonly Instr[]): Instr[] {
  const crossing = new Crossing();
  const successors = fn.numBlocks > 1 ? new SuccessorSource(fn, crossing) : undefined;
  return branches.filter((mi) => !fillFromBefore(mi, crossing)).filter((mi) => !successors?.fill(mi));
}

function putInSlot(mi: Instr, branch: Instr): void {
  mi.moveTo(branch.block, branch.next);
  mi.flags |= InstrFlag.Bundled;
}

/** The slot runs before a callee or a caller sees anything, so only the jump's own operands are in the way. */
function fillFromBefore(branch: Instr, crossing: Crossing): boolean {
  crossing.start();
  for (let i = 0; i < branch.numOperands; i++) {
    if (!branch.hasRegFlag(i, RegFlag.Implicit) || branch.reg(i) === RA) crossing.addOperand(branch, i);
  }
  for (let mi = branch.prev, left = WINDOW; mi && left > 0 && !isFixed(mi); mi = mi.prev, left--) {
    if (crossing.allows(mi)) {
      putInSlot(mi, branch);
      return true;
    }
    crossing.add(mi);
  }
  return false;
}

/** Whether it may run for nothing, given the registers that are needed then. */
function isHarmless(mi: Instr, live: number): boolean {
  if (mi.opcode.mayStore || mi.opcode.raisesFloatExceptions || (mi.opcode.mayLoad && !cannotFault(mi))) return false;
  for (let i = 0; i < mi.numOperands; i++) if (mi.isDef(i) && (bitOf(mi.reg(i)) & ~live) === 0) return false;
  return true;
}

function cannotFault(load: Instr): boolean {
  const flag = load.objectIf(2, 'symbol')?.flag;
  if (flag === Flag.got || flag === Flag.call) return true;
  const base = load.memory.at(0)?.base;
  return load.reg(1) === SP && base?.kind === 'frame-object' && base.type === 'spill-slot';
}

class SuccessorSource {
  /** By block id. */
  private readonly live: number[];
  private readonly predecessorCounts: number[];
  private readonly chances = new Map<Instr, number>();
  /** A long jump overwrites $at. */
  private readonly unsafe: number;

  constructor(
    private readonly fn: MachineFunction,
    private readonly crossing: Crossing,
  ) {
    const { frequencies } = ControlFlow.of(fn);
    this.live = findLiveRegisters(fn);
    this.predecessorCounts = new Array<number>(fn.blockLimit).fill(0);
    this.unsafe = mayNeedLongBranches(fn) ? bitOf(AT) : 0;
    for (let block = fn.firstBlock; block; block = block.next) {
      this.predecessorCounts[block.id] = block.address || block === fn.entry ? Infinity : block.predecessors.length;
      const branch = finalBranch(block.last);
      if (branch) this.chances.set(branch, frequencies.chance(block, block.successors.indexOf(targetOf(branch))));
    }
  }

  fill(branch: Instr): boolean {
    const chance = this.chances.get(branch);
    if (chance === undefined) return false;
    const target = targetOf(branch);
    if (branch.opcode.isBarrier) return this.take(branch, target, undefined);
    const { next, successors } = branch.block;
    if (!next || successors.length !== 2) return false;
    const fromNext = (): boolean => this.predecessorCounts[next.id] === 1 && this.take(branch, next, target);
    const prefersNext = 1 - chance + (this.predecessorCounts[target.id] === 1 ? 0 : SAVES_A_WORD) >= chance;
    return prefersNext ? fromNext() || this.take(branch, target, next) : this.take(branch, target, next) || fromNext();
  }

  private take(branch: Instr, from: Block, other: Block | undefined): boolean {
    const mi = this.find(from, other);
    if (!mi) return false;
    for (let i = 0; i < mi.numOperands; i++) mi.setRegFlag(i, RegFlag.Kill, false);
    if (this.predecessorCounts[from.id] === 1) {
      putInSlot(mi, branch);
      this.addResults(mi, from);
      return true;
    }
    mi.moveTo(from, from.first);
    const rest = mi.next ? this.splitAfter(mi) : from.successors.at(0);
    if (!rest || rest === other || this.predecessorCounts[rest.id] === Infinity) return false;
    new Builder(this.fn).after(branch).duplicate(mi).flags |= InstrFlag.Bundled;
    retarget(branch, rest);
    this.predecessorCounts[from.id]--;
    this.predecessorCounts[rest.id]++;
    return true;
  }

  private find(from: Block, other: Block | undefined): Instr | undefined {
    const { crossing } = this;
    crossing.start();
    for (let mi = from.first, left = WINDOW; mi && left > 0 && !isFixed(mi); mi = mi.next, left--) {
      const suits = (writtenBy(mi) & this.unsafe) === 0 && (!other || isHarmless(mi, this.live[other.id]));
      if (suits && crossing.allows(mi)) return mi;
      crossing.add(mi);
    }
    return undefined;
  }

  private splitAfter(mi: Instr): Block {
    const { block } = mi;
    const rest = this.fn.createBlock(block);
    rest.name = block.name;
    rest.liveIns.push(...block.liveIns);
    while (mi.next) mi.next.moveTo(rest);
    takeSuccessors(rest, block);
    takeSuccessors(block);
    block.addSuccessor(rest, CERTAIN);
    this.predecessorCounts[rest.id] = 1;
    this.live[rest.id] = this.live[block.id];
    this.addResults(mi, rest);
    return rest;
  }

  private addResults(mi: Instr, block: Block): void {
    this.live[block.id] |= writtenBy(mi);
    for (let i = 0; i < mi.numOperands; i++) if (mi.isDef(i)) block.addLiveIn(mi.reg(i));
  }
}
