// An index beyond a vector spoils only the result, but an indexed move would reach other values' registers. So each
// index that is left once banks are chosen, which is then uniform, is kept within its vector.
import { Builder, G, type Instr, type Opcode, type Pass, s32 } from '@gisel/core';
import { isPowerOf2 } from '@gisel/core/target';
import { into, sgpr } from './common.js';
import { extractWords, insertWords } from './indexing.js';

const INDEXED: readonly Opcode[] = [G.EXTRACT_VECTOR_ELT, G.INSERT_VECTOR_ELT];

function bound(b: Builder, mi: Instr): void {
  const { lanes, elementBits } = mi.type(1);
  const at = mi.numOperands - 1;
  const last = into(b.before(mi), sgpr).constant(s32, lanes - 1);
  mi.setReg(at, b.binary(isPowerOf2(lanes) ? G.AND : G.UMIN, s32, mi.reg(at), last));
  // The scalar moves of 64 bits count their index in words, which selection, like LLVM's, does not allow for.
  if (elementBits === 64) (mi.opcode === G.EXTRACT_VECTOR_ELT ? extractWords : insertWords)(b, mi);
}

export const boundIndices: Pass = {
  name: 'amdgpu-bound-indices',
  run(fn) {
    if (!fn.mayContainAny(INDEXED)) return;
    const b = new Builder(fn);
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) if (INDEXED.includes(mi.opcode)) bound(b, mi);
    }
  },
};
