// Puts divergent control flow under EXEC. It runs once phis have become copies, so that each copy is made by just the
// lanes that leave its block, and no pass that reasons in SSA form has had to know of masks.
import { Builder, type Instr, type MachineFunction, type Pass, Pseudo } from '@gisel/core';
import { type MaskInstructions, Reconvergence, WaveOrder, linearize } from '@gisel/core/divergence';
import { lazy } from '@gisel/core/target';
import { gpuOf } from '../gpu.js';
import { Op } from '../instructions/index.js';
import { LaneMasks } from './lane-masks.js';
import { returnsOf } from './returns.js';
import { lowerStructure } from './structured.js';

const LOGIC = { and: 'AND', andNot: 'ANDN2', or: 'OR' } as const;

const pseudos = lazy(() => [Op.SI_BRANCH_LANES, Op.SI_WATERFALL_LOOP, Op.SI_IF_BREAK, Op.SI_END_CF]);

function maskInstructions({ subtarget }: MachineFunction): MaskInstructions {
  const { exec, waveSize, laneMaskClass } = gpuOf(subtarget);
  const form = (to: number): '_term' | '' => (to === exec ? '_term' : '');
  return {
    active: exec,
    maskClass: laneMaskClass,
    divergentBranch: Op.SI_BRANCH_LANES,
    jump: Op.S_BRANCH,
    jumpIfNoneActive: Op.S_CBRANCH_EXECZ,
    jumpIfAnyActive: Op.S_CBRANCH_EXECNZ,
    move: (b, to, from) => b.insert(Op[`S_MOV_B${waveSize}${form(to)}`], [to, from]),
    combine: (b, operation, to, left, right) =>
      b.insert(Op[`S_${LOGIC[operation]}_B${waveSize}${form(to)}`], [to, left, right]),
  };
}

export const lowerDivergence: Pass = {
  name: 'amdgpu-lower-divergence',
  run(fn) {
    if (!fn.mayContainAny(pseudos())) return;
    const branches: Instr[] = [];
    const marks: Instr[] = [];
    const structure: Instr[] = [];
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        const { opcode } = mi;
        if (opcode === Op.SI_BRANCH_LANES) branches.push(mi);
        else if (opcode === Op.SI_KEEP_VALUE || opcode === Op.SI_KEEP_MASK || opcode === Op.SI_JOIN_MASK)
          marks.push(mi);
        else if (opcode === Op.SI_IF_BREAK || opcode === Op.SI_END_CF) structure.push(mi);
        else if (opcode === Op.SI_WATERFALL_LOOP) mi.setOpcode(Op.S_CBRANCH_EXECNZ);
      }
    }
    for (const mi of structure) lowerStructure(mi, branches.length > 0);
    if (branches.length + marks.length === 0) return;
    const order = new WaveOrder(fn, returnsOf(fn).at(-1)?.block);
    lowerMarks(marks, order);
    const waits = new Reconvergence(order);
    for (const { block } of branches) {
      const stop = order.stopOf(block);
      if (stop) waits.diverge(stop);
    }
    linearize(waits, maskInstructions(fn));
  },
};

function lowerMarks(marks: readonly Instr[], order: WaveOrder): void {
  const b = new Builder(order.fn);
  const laneMasks = new LaneMasks(order);
  for (const mi of marks) {
    const stop = order.stopOf(mi.block);
    if (mi.opcode === Op.SI_JOIN_MASK && stop) laneMasks.gather(mi, stop);
  }
  for (const mi of marks) {
    if (mi.opcode === Op.SI_KEEP_MASK) laneMasks.merge(mi);
    else {
      b.before(mi)
        .insert(Pseudo.COPY, [mi.reg(0), mi.reg(1)])
        .setSubReg(1, mi.subReg(1));
      mi.erase();
    }
  }
}
