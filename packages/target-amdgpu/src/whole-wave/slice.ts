// Finds the instructions that must run in every lane: those that compute the argument of a STRICT_WWM, back to the
// V_SET_INACTIVEs that say what the other lanes start with. Requires SSA form.
import { Dominators } from '@gisel/core/target';
import { type Block, type Instr, MachineFunction, MemFlag, NO_REG, Pseudo, type Reg, isVirtual } from '@gisel/core';
import { AddressSpace } from '../address-spaces.js';
import { Op } from '../instructions/index.js';
import { writesPhysical } from '../physical-operands.js';
import { Bank, R, registers } from '../registers.js';

/** A scalar instruction may hand its result on in one of these. */
const CARRIERS = [R.scc, R.vcc, R.m0];

function lastWriter(mi: Instr, reg: Reg): Instr | undefined {
  let writer = mi.prev;
  while (writer && !writesPhysical(writer, reg)) writer = writer.prev;
  return writer;
}

/** The instructions whose results `mi` reads, from operand `first` on. */
function producersOf(mi: Instr, first = 0): Instr[] {
  return mi.regs(0).flatMap((reg, i) => {
    if (i < first || reg === NO_REG || mi.isDef(i)) return [];
    if (isVirtual(reg)) return mi.fn.regs.def(reg) ?? [];
    return CARRIERS.some((carrier) => registers.overlap(carrier, reg)) ? (lastWriter(mi, reg) ?? []) : [];
  });
}

/** Whether lanes may come to the block by different edges, or at different times. */
function joinsLanes(block: Block, dominators: Dominators): boolean {
  const top = dominators.immediateDominator(block);
  const between = new Set(block.predecessors);
  for (const each of between) {
    for (let mi = each.firstTerminator; mi; mi = mi.next)
      if (mi.opcode === Op.SI_BRANCH_LANES || mi.opcode === Op.SI_WATERFALL_LOOP) return true;
    if (each !== top) for (const from of each.predecessors) between.add(from);
  }
  return false;
}

/** What has been computed from the values of lanes that are not active. */
function seeingInactiveLanes(fn: MachineFunction, all: readonly Instr[]): Set<Instr> {
  const found = new Set(all.filter(({ opcode }) => opcode === Op.V_SET_INACTIVE_B32));
  for (const mi of found) {
    if (mi.opcode === Op.STRICT_WWM) continue;
    for (const result of mi.regs(0, mi.numDefs).filter(isVirtual))
      for (const user of fn.regs.users(result)) found.add(user);
  }
  return found;
}

export function findWholeWaveSlice(fn: MachineFunction, all: readonly Instr[]): Set<Instr> {
  const dominators = new Dominators(fn);
  const seesInactive = seeingInactiveLanes(fn, all);

  /** The others run as usual, and so give results in the active lanes alone. */
  function canRunEverywhere(mi: Instr): boolean {
    const { opcode } = mi;
    if (opcode.isPhi) return !joinsLanes(mi.block, dominators);
    if (opcode === Op.V_READFIRSTLANE_B32) return seesInactive.has(mi);
    if ([Op.SI_KEEP_VALUE, Op.SI_KEEP_MASK, Op.SI_JOIN_MASK, Op.SI_WAVE_REDUCE].includes(opcode)) return false;
    if (opcode.hasSideEffects || opcode.mayStore || opcode.isCall || opcode === Pseudo.INLINEASM) return false;
    if (mi.numDefs > 0 && isVirtual(mi.reg(0)) && fn.regs.regClass(mi.reg(0))?.bank === Bank.agpr) return false;
    const isPrivate = mi.memory.some(({ addressSpace }) => addressSpace === AddressSpace.Private);
    const isOrdered = mi.memory.some((access) => access.isAtomic || access.has(MemFlag.Volatile));
    return !isPrivate && !isOrdered && !mi.regs(0).some((_, i) => mi.kind(i) === 'frame-object');
  }

  const slice = new Set<Instr>();
  const reached = new Set(all.filter(({ opcode }) => opcode === Op.STRICT_WWM).flatMap((mi) => producersOf(mi)));
  for (const mi of reached) {
    if (!canRunEverywhere(mi)) continue;
    slice.add(mi);
    const first = mi.opcode === Op.V_SET_INACTIVE_B32 ? mi.opcode.operandIndex('src1') : 0;
    for (const producer of producersOf(mi, first)) reached.add(producer);
  }
  return slice;
}
