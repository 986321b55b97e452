// And, or and exclusive or.
import { G } from '../../ir/generic-opcodes.js';
import { s1 } from '../../ir/llt.js';
import type { Opcode } from '../../ir/opcode.js';
import { FloatPredicate, IntPredicate } from '../../ir/predicate.js';
import * as E from '../../pattern/expression.js';
import { type RewriteSpec, combine, combineGroup } from '../../contracts/combine-rules.js';
import type { Node } from '../../pattern/term.js';
import { and, fcmp, icmp, not, op, or, reg, where, xor } from '../../pattern/terms.js';
import { EXTENSIONS, inner, once, scalarC, scalarD, x, y, z } from './slots.js';

const LOGIC = [G.AND, G.OR, G.XOR];

function invertComparison(opcode: Opcode, example: Node): RewriteSpec {
  return {
    match: not(op(opcode, [], { as: inner, oneUse: true }), { type: (type) => type.element === s1 }),
    apply(site) {
      const comparison = site.instr(inner);
      if (!site.replaceWith(site.reg(inner))) return false;
      comparison.setObject(1, comparison.object(1, 'predicate').inverse);
      return true;
    },
    examples: [not(example)],
  };
}

export const logic = combineGroup('logic_combines', () => {
  const c = E.unsigned(scalarC);
  const d = E.unsigned(scalarD);

  const zAgain = reg('z', { byValue: true });
  return [
    combine('merge_masks', { match: and(and(x, scalarC), scalarD), build: and(x, c.and(d)) }),
    /** The mask clears all that the or has set. */
    combine('mask_of_or', { match: and(or(x, scalarC), scalarD), when: [c.and(d).eq(0)], build: and(x, scalarD) }),
    combine('xor_of_and', { match: xor(and(x, y, once), y), build: and(not(x), y) }),
    /** What is done to both sources is done once, to the result. */
    combine(
      'hoist_logic',
      LOGIC.flatMap((logical) =>
        EXTENSIONS.map((hand) => ({
          match: op(logical, [op(hand, [x], once), op(hand, [where(y, { like: x })], once)], { commutes: false }),
          build: op(hand, [op(logical, [x, y])]),
        })),
      ),
      LOGIC.flatMap((logical) =>
        [G.SHL, G.LSHR, G.ASHR, G.AND].map((hand) => {
          const inOrder = { oneUse: true, commutes: false };
          return {
            match: op(logical, [op(hand, [x, z], inOrder), op(hand, [y, zAgain], inOrder)], { commutes: false }),
            build: op(hand, [op(logical, [x, y]), z]),
          };
        }),
      ),
    ),
    combine(
      'invert_comparison',
      invertComparison(G.ICMP, icmp(IntPredicate.slt, x, y)),
      invertComparison(G.FCMP, fcmp(FloatPredicate.olt, x, y)),
    ),
  ];
});
