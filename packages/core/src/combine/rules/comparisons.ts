// What simple front ends write and an optimiser before gisel would have tidied: truth values that go through integers,
// and tests of a sum or a difference.
import { combine, combineGroup } from '../../contracts/combine-rules.js';
import { G } from '../../ir/generic-opcodes.js';
import { InstrFlag } from '../../ir/instr.js';
import { s1 } from '../../ir/llt.js';
import { IntPredicate } from '../../ir/predicate.js';
import * as E from '../../pattern/expression.js';
import { add, computed, icmp, mul, not, op, reg, shl, sub, xor } from '../../pattern/terms.js';
import { once, scalarC, scalarD, x, y } from './slots.js';

const { eq, ne } = IntPredicate;

export const comparisons = combineGroup('comparison_combines', () => {
  const truth = reg('x', { type: s1 });
  const [c, d] = [E.signed(scalarC), E.signed(scalarD)];

  return [
    combine(
      'test_of_truth',
      [G.ZEXT, G.SEXT].flatMap((extension) => [
        { match: icmp(ne, op(extension, [truth]), 0, { type: s1 }), build: truth },
        { match: icmp(eq, op(extension, [truth]), 0, { type: s1 }), build: not(truth) },
      ]),
      { match: icmp(ne, truth, 0, { type: s1 }), build: truth },
      { match: icmp(eq, truth, 0, { type: s1 }), build: not(truth) },
      { match: not(not(x)), build: x },
    ),
    combine(
      'equality_of_difference',
      [eq, ne].flatMap((predicate) => [
        { match: icmp(predicate, sub(x, y, once), 0), build: icmp(predicate, x, y) },
        { match: icmp(predicate, xor(x, y, once), 0), build: icmp(predicate, x, y) },
        {
          match: icmp(predicate, add(x, scalarC, once), scalarD),
          build: icmp(predicate, x, computed(d.minus(c), { like: x })),
        },
      ]),
    ),
  ];
});

/** As `sub_to_add` and `mul_to_shl`, but they keep the promise that lets a loop's counter be widened. */
export const signedSteps = combineGroup('signed_step_combines', () => {
  const c = E.signed(scalarC);
  const flags = InstrFlag.NoSignedWrap;
  return [
    combine('sub_to_add_nsw', {
      match: sub(x, scalarC, { flags }),
      when: [c.gt(0)],
      build: add(x, c.times(-1), { flags }),
    }),
    combine('mul_to_shl_nsw', {
      match: mul(x, scalarC, { flags }),
      when: [c.gt(1), E.popCount(c).eq(1)],
      build: shl(x, computed(E.trailingZeros(c), { like: x }), { flags }),
    }),
  ];
});
