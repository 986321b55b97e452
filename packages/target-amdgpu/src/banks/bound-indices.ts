// Under `matchLLVM` the selector, like LLVM's, lets an index beyond its vector reach other values' registers.
// So a whole compile bounds those indices first. Once banks are chosen, they are all uniform.
import { Builder, G, type Opcode, type Pass, s32 } from '@gisel/core';
import { into, sgpr } from './common.js';

const INDEXED: readonly Opcode[] = [G.EXTRACT_VECTOR_ELT, G.INSERT_VECTOR_ELT];

export const boundIndices: Pass = {
  name: 'amdgpu-bound-indices',
  run(fn) {
    if (!fn.mayContainAny(INDEXED)) return;
    const b = into(new Builder(fn), sgpr);
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        if (!INDEXED.includes(mi.opcode)) continue;
        const at = mi.numOperands - 1;
        const last = b.before(mi).constant(s32, mi.type(1).lanes - 1);
        mi.setReg(at, b.binary(G.UMIN, s32, mi.reg(at), last));
      }
    }
  },
};
