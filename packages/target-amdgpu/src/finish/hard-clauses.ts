// From GFX10 on, S_CLAUSE keeps other waves from coming between loads of one kind, which are likely to share lines of the
// cache. Requires that the waits and no-ops are in place, since none may be within a clause.
import { Builder, type Instr, type Pass } from '@gisel/core';
import { Gen, gpuOf } from '../gpu.js';
import { Op, byOpcode, formOf } from '../instructions/index.js';
import { Kind, kindOf } from './kinds.js';

/** Longer ones go wrong on some processors. */
const LONGEST = 32;

/** None for what is in no clause. */
const clauseTypeOf = byOpcode((opcode): string | undefined => {
  if (!opcode.mayLoad || opcode.mayStore || !(kindOf(opcode) & (Kind.VectorMemory | Kind.ScalarMemory)))
    return undefined;
  return opcode.operandIndex('sampler') >= 0 ? 'sample' : formOf(opcode)?.encoding;
});

export const insertClauses: Pass = {
  name: 'si-insert-hard-clauses',
  run(fn) {
    const gpu = gpuOf(fn.subtarget);
    if (gpu.gen < Gen.GFX10) return;
    const b = new Builder(fn);
    const run: Instr[] = [];
    const finish = (): void => {
      if (run.length > 1) b.before(run[0]).insert(Op.S_CLAUSE, [run.length - 1]);
      run.length = 0;
    };
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        if (mi.opcode.isMeta) continue;
        const type = clauseTypeOf(mi.opcode, gpu);
        if (run.length === LONGEST || (run.length > 0 && type !== clauseTypeOf(run[0].opcode, gpu))) finish();
        if (type !== undefined) run.push(mi);
      }
      finish();
    }
  },
};
