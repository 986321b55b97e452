// For a 64-bit processor whose 32-bit instructions clear the top of their result.
import { type CombineRule, combine } from '../contracts/combine-rules.js';
import { G } from '../ir/generic-opcodes.js';
import { s32, s64 } from '../ir/llt.js';
import * as E from '../pattern/expression.js';
import * as P from '../pattern/terms.js';

/** The constant may then be an immediate, and the extension is free. */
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
