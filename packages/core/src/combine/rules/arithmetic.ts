// Sums, differences and products.
import { InstrFlag } from '../../ir/instr.js';
import * as E from '../../pattern/expression.js';
import { combine, combineGroup } from '../../contracts/combine-rules.js';
import { G } from '../../ir/generic-opcodes.js';
import { add, computed, mul, neg, shl, sub } from '../../pattern/terms.js';
import { scalarC, scalarD, x, y } from './slots.js';

export const arithmetic = combineGroup('arithmetic_combines', () => {
  const c = E.unsigned(scalarC);
  const d = E.unsigned(scalarD);
  return [
    combine('mul_to_shl', {
      match: mul(x, scalarC),
      when: [E.popCount(c).eq(1)],
      build: shl(x, computed(E.trailingZeros(c), { like: x }), { keep: InstrFlag.NoUnsignedWrap }),
    }),
    combine('mul_by_minus_one', { match: mul(x, -1), build: neg(x) }),
    combine('sub_to_add', { match: sub(x, scalarC), build: add(x, c.times(-1)) }),
    combine('add_of_negation', { match: add(x, neg(y)), build: sub(x, y) }),
    combine(
      'cancel_terms',
      { match: add(x, sub(y, x)), build: y },
      { match: sub(add(x, y), y), build: x },
      { match: sub(x, add(x, y)), build: neg(y) },
      { match: sub(x, sub(x, y)), build: y },
    ),
    /** Constants gather at the top of a sum, where they meet and fold. */
    combine(
      'reassociate_constants',
      { match: add(add(x, scalarC), scalarD), build: add(x, c.plus(d)) },
      { match: add(sub(scalarC, x, { oneUse: true }), scalarD), build: sub(c.plus(d), x) },
      { match: sub(scalarD, add(x, scalarC, { oneUse: true })), build: sub(d.minus(c), x) },
      {
        match: add(add(x, scalarC, { oneUse: true }), y),
        when: [(site) => !site.defOf(site.reg(x), G.CONSTANT) && !site.defOf(site.reg(y), G.CONSTANT)],
        build: add(add(x, y), scalarC),
      },
    ),
  ];
});
