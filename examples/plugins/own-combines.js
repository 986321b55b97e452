// Adds a combine rule, and turns a group of core's off.
import { P, combine, combineGroup } from '@gisel/core/target';

const [x, y] = [P.reg('x'), P.reg('y')];

/** The bits that differ, plus those that both have, are those that either has. */
const sumOfParts = combine('sum_of_parts', { match: P.add(P.xor(x, y), P.and(x, y)), build: P.or(x, y) });

export default {
  name: 'own-combines',
  combines: {
    add: { beforeLegalize: [combineGroup('own_combines', () => [sumOfParts])] },
    // A division by a constant stays one instruction, for the sake of size.
    disable: ['division_combines'],
  },
};
