// Turns a reduction over the active lanes into a scalar loop that reads one lane at a time. Requires physical registers.
import { Builder, type Instr, type Pass } from '@gisel/core';
import { findLiveIns } from '@gisel/core/target';
import { gpuOf } from '../gpu.js';
import { Op, opcodeNamed } from '../instructions/index.js';

function expand(b: Builder, mi: Instr): void {
  const { exec, waveSize } = gpuOf(b.fn.subtarget);
  const [result, lanes, each, source] = mi.regs(0, 4);
  const isMaximum = mi.imm(4) !== 0;
  const head = mi.block;
  const rest = head.splitAt(mi.next);
  const loop = b.fn.createBlock(head);
  for (const from of [head, loop]) for (const to of [loop, rest]) from.addSuccessor(to);

  b.before(mi).insert(Op.S_MOV_B32, [result, isMaximum ? 0n : -1n]);
  b.insert(opcodeNamed(`S_MOV_B${waveSize}`), [lanes, exec]);
  b.insert(Op.S_CBRANCH_EXECZ, [rest]);
  b.at(loop).insert(opcodeNamed(`S_FF1_I32_B${waveSize}`), [each, lanes]);
  b.insert(opcodeNamed(`S_BITSET0_B${waveSize}`), [lanes, each, lanes]);
  b.insert(Op.V_READLANE_B32, [each, source, each]);
  b.insert(isMaximum ? Op.S_MAX_U32 : Op.S_MIN_U32, [result, result, each]);
  b.insert(opcodeNamed(`S_AND_B${waveSize}`), [lanes, lanes, lanes]);
  b.insert(Op.S_CBRANCH_SCC1, [loop]);
  mi.erase();
  findLiveIns(rest);
  findLiveIns(loop);
}

export const expandReductions: Pass = {
  name: 'amdgpu-expand-reductions',
  run(fn) {
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) if (mi.opcode === Op.SI_WAVE_REDUCE) expand(new Builder(fn), mi);
    }
  },
};
