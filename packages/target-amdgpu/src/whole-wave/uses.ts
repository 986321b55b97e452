// Whether a function computes in lanes that are not active. If so, a comparison may have set their bits.
import { type Instr, MachineFunction } from '@gisel/core';
import { Op } from '../instructions/index.js';
import { R } from '../registers.js';

const isMarker = (mi: Instr): boolean =>
  /^llvm\.amdgcn\.(strict\.)?wwm$/.test(mi.intrinsic ?? '') || mi.opcode === Op.STRICT_WWM || mi.reads(R.whole_wave);

function findWholeWaveCode(fn: MachineFunction): boolean {
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let mi = block.first; mi; mi = mi.next) if (isMarker(mi)) return true;
  }
  return false;
}

export const usesWholeWave = (fn: MachineFunction): boolean => fn.get(findWholeWaveCode);
