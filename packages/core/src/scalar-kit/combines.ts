// Combine rules that suit several processors.
import { extendingLoads } from '../combine/rules/extending-loads.js';
import { type CombineGroup, type CombineRule, combine, combineGroup } from '../contracts/combine-rules.js';
import { G } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import { s32, s64 } from '../ir/llt.js';
import { isPowerOf2 } from '../support/math.js';
import * as E from '../pattern/expression.js';
import * as P from '../pattern/terms.js';

/** Folds extensions into the loads that the processor does in one instruction: by default, those of 2^n bytes. */
export const loadCombines = (isOneInstruction = ({ mem }: Instr): boolean => isPowerOf2(mem.bytes)): CombineGroup =>
  combineGroup('load_combines', () => [combine('extending_loads', extendingLoads(isOneInstruction))]);

/** Where 32-bit instructions clear the top of their result, the constant may be an immediate and the extension is free. */
export function narrowMaskedOperation(): CombineRule {
  const [x, c] = [P.reg('x', { type: s64 }), P.int('c')];
  return combine(
    'narrow_masked_operation',
    [G.ADD, G.MUL].map((opcode) => ({
      match: P.and(P.op(opcode, [x, c], { oneUse: true }), 0xffffffff),
      build: P.zext(P.op(opcode, [P.trunc(x, { type: s32 }), P.computed(E.unsigned(c), { type: s32 })])),
    })),
  );
}
