// Reorders each block so that it waits less, within the registers that the function has to spare. Requires selected code
// in SSA form. Only loads and arithmetic move, and only upwards: stores and other effects keep their order.
import { type AliasRules, isSimpleAccess, mayClobber, mayPass } from '../alias/accesses.js';
import { Constraint } from '../analysis/mobility.js';
import type { Pass } from '../contracts/pass.js';
import type { Block } from '../ir/block.js';
import { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { RegClass } from '../ir/register-file.js';
import { RegFlag } from '../ir/register.js';
import { type Node, type Value, buildGraph, isScheduled, reorderBlock } from '../schedule/graph.js';
import { PressureSets } from '../schedule/pressure.js';
import { fillStalls } from './fill-stalls.js';
import { LoadHoister } from './hoist-loads.js';
import { Liveness } from './liveness.js';
import { type Registers, Schedule } from './schedule.js';
import { Timing, stallsIn } from './timing.js';

export interface SchedulingModel {
  readonly aliasing: AliasRules;
  /** How many registers of a class of one unit may be live at once, in a function that has `needed` of them live anyway. */
  registerLimit(fn: MachineFunction, unitClass: RegClass, needed: number): number;
}

/** A block that waits for less than this is not worth its graph. */
const LEAST_STALLS = 8;
/** How many stores a load may pass. */
const MOST_PASSED = 32;
/** The allocator needs some registers beyond those that are live, to align tuples and to break cycles of copies. */
const HEADROOM = 4;

export const machineScheduler = (model: SchedulingModel): Pass => ({
  name: 'machine-scheduler',
  run(fn) {
    if (!fn.properties.isSSA || fn.isStrictFloat) return;
    const ready = new Int32Array(fn.regs.count);
    const blocks = fn.blocks().filter((block) => stallsIn(block, ready) >= LEAST_STALLS);
    if (blocks.length === 0) return;
    const sets = new PressureSets(fn);
    const liveness = new Liveness(fn, sets);
    const limits = sets.unitClasses.map(
      (unit, set) => Math.min(sets.capacities[set], model.registerLimit(fn, unit, liveness.peaks[set])) - HEADROOM,
    );
    for (const block of blocks) {
      if (liveness.reaches(block))
        scheduleBlock(block, sets, new BlockRegisters(block, liveness, limits), model.aliasing);
    }
  },
});

class BlockRegisters implements Registers {
  readonly liveOut: readonly number[];

  constructor(
    private readonly block: Block,
    private readonly liveness: Liveness,
    readonly limits: readonly number[],
  ) {
    this.liveOut = liveness.atEndOf(block);
  }

  outlivesBlock({ reg }: Value): boolean {
    return this.liveness.outlives(reg, this.block);
  }
}

function scheduleBlock(block: Block, sets: PressureSets, registers: Registers, rules: AliasRules): void {
  const code = block.instructions().filter(isScheduled);
  let nodes = buildGraph(code, sets);
  const timing = new Timing(code, nodes);
  if (timing.isLoad.includes(1)) {
    freeLoads(code, nodes, rules);
    nodes = new LoadHoister(new Schedule(nodes, registers), timing).run();
  }
  const order: Instr[] = [];
  for (const { start, end } of fillStalls(new Schedule(nodes, registers), timing))
    for (let n = start; n < end; n++) order.push(code[n]);
  reorderBlock(block, order);
  for (const mi of order) if (mi.opcode.mayLoad && mi.numDefs === 1) keepUnreadParts(mi, sets);
}

/** Replaces each simple load's place among all accesses by an edge from the last one that it must follow. */
function freeLoads(code: readonly Instr[], nodes: readonly Node[], rules: AliasRules): void {
  const clobbers: { readonly mi: Instr; readonly node: Node }[] = [];
  const extentOf: AliasRules['extentOf'] = (mi) => rules.extentOf(mi);
  for (const node of nodes) {
    for (let n = node.start; n < node.end; n++) if (mayClobber(code[n])) clobbers.push({ mi: code[n], node });
    const load = code[node.start];
    const isLoad = load.opcode.mayLoad && !load.opcode.mayStore && !load.opcode.isConvergent && isSimpleAccess(load);
    if (!isLoad || node.end > node.start + 1 || node.constraint === Constraint.Barrier) continue;
    let last = clobbers.length - 1;
    while (last >= 0 && last >= clobbers.length - MOST_PASSED && mayPass(rules, load, clobbers[last].mi, extentOf))
      last--;
    node.constraint = Constraint.None;
    node.clobber = last < 0 ? undefined : clobbers[last].node;
  }
}

/** A part of a load's result that nothing reads must not be given to another value at once: that would wait for the load. */
function keepUnreadParts(load: Instr, sets: PressureSets): void {
  const { fn, block } = load;
  const result = load.reg(0);
  const size = sets.sizeOf(result);
  if (size < 2) return;
  const unitBits = (fn.regs.regClass(result)?.bits ?? 0) / size;
  const isRead = new Array<boolean>(size).fill(false);
  let first = block.firstTerminator;
  for (const user of fn.regs.users(result)) {
    for (let i = 0; i < user.numOperands; i++) {
      const { offset = 0, bits = size * unitBits } = user.subReg(i) ?? {};
      if (user.reg(i) === result) isRead.fill(true, offset / unitBits, Math.ceil((offset + bits) / unitBits));
    }
    if (user.block === block && !user.opcode.isPhi && (!first || block.comesBefore(user, first))) first = user;
  }
  if (isRead.includes(false)) new Builder(fn).at(block, first).blank(Pseudo.KILL).addReg(result, RegFlag.Implicit);
}
