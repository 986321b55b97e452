// Input may come with its control flow already structured, by llvm.amdgcn.if and its kin. A lane sees each of those as
// a branch on its own bit of a mask, so they become that, and lanes are gathered again as in any other function.
import { Builder, type Instr, type MachineFunction } from '@gisel/core';
import { gpuOf } from '../gpu.js';
import { Op } from '../instructions/index.js';

export function dissolveStructure(fn: MachineFunction): void {
  for (let block = fn.firstBlock; block; block = block.next) {
    const mi = block.last?.prev;
    if (mi?.opcode === Op.SI_IF || mi?.opcode === Op.SI_ELSE || mi?.opcode === Op.SI_LOOP) dissolve(mi);
  }
}

/** The lanes of the mask take the jump that follows, and the result has the others. */
function dissolve(mi: Instr): void {
  const { exec, waveSize } = gpuOf(mi.fn.subtarget);
  const b = new Builder(mi.fn).before(mi);
  const jump = mi.next as Instr;
  const mask = mi.reg(mi.numDefs);
  if (mi.numDefs > 0) b.insert(Op[`S_ANDN2_B${waveSize}`], [mi.reg(0), exec, mask]);
  b.insert(Op.SI_BRANCH_LANES, [mask, jump.object(0, 'block')]);
  jump.setObject(0, mi.object(mi.numDefs + 1, 'block'));
  mi.erase();
}

/** Expands SI_IF_BREAK and SI_END_CF. The latter is needless if the branch that it closes is in this function. */
export function lowerStructure(mi: Instr, hasBranches: boolean): void {
  const { exec, waveSize, laneMaskClass } = gpuOf(mi.fn.subtarget);
  const b = new Builder(mi.fn).before(mi);
  const or = Op[`S_OR_B${waveSize}`];
  if (mi.opcode === Op.SI_IF_BREAK) {
    b.insert(or, [mi.reg(0), b.insert(Op[`S_AND_B${waveSize}`], [laneMaskClass, exec, mi.reg(1)]).reg(0), mi.reg(2)]);
  } else if (!hasBranches) b.insert(or, [exec, exec, mi.reg(0)]);
  mi.erase();
}
