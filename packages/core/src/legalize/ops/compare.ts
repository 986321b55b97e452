// Comparisons of integers.
import type { Expansion, Rewriter } from '../../contracts/rewriter.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { IntPredicate } from '../../ir/predicate.js';
import type { Reg } from '../../ir/register.js';
import { commonPart, commonWhole, cut, partsOf, regroup } from '../parts.js';
import { type Family, type Retyping, needs, recipes } from '../recipe.js';
import { anyExtended, signExtended, zeroExtended } from './uniform.js';

const widenSources: Retyping = (b, mi, type, role) =>
  (mi.object(1, 'predicate').domain === 'signed' ? signExtended : zeroExtended)(b, mi, type, role);

/** Equal if no part differs in any bit. */
function compareForEquality(b: Rewriter, mi: Instr, left: readonly Reg[], right: readonly Reg[]): void {
  const part = b.typeOf(left[0]);
  const zero = b.constant(part, 0);
  const differences = left.flatMap((x, i) => {
    const type = b.typeOf(x);
    const difference = b.xor(type, x, right[i]);
    if (type === part) return difference;
    return regroup(b, partsOf(b, difference, commonPart(type, part)), part, commonWhole(type, part).bits, G.ZEXT);
  });
  b.compare(
    mi.object(1, 'predicate'),
    mi.reg(0),
    differences.reduce((all, each) => b.or(part, all, each)),
    zero,
  );
}

/** The highest part that differs decides, and only the top one has a sign. */
function compareForOrder(b: Rewriter, mi: Instr, left: readonly Reg[], right: readonly Reg[]): void {
  const predicate = mi.object(1, 'predicate');
  const flag = mi.type(0);
  let verdict = b.compare(predicate.unsigned, flag, left[0], right[0]);
  for (let i = 1; i < left.length; i++) {
    const isTop = i === left.length - 1;
    const here = b.compare(isTop ? predicate : predicate.unsigned, flag, left[i], right[i]);
    const isTie = b.compare(IntPredicate.eq, flag, left[i], right[i]);
    verdict = b.select(isTop ? mi.reg(0) : b.regOf(flag), isTie, verdict, here);
  }
}

const narrowSources: Retyping = (b, mi, part) => {
  needs(mi.type(2).isScalar, 'scalar sources');
  const compare = mi.object(1, 'predicate').isEquality ? compareForEquality : compareForOrder;
  compare(b, mi, cut(b, mi.reg(2), part), cut(b, mi.reg(3), part));
};

const comparePointersAsIntegers: Expansion = (b, mi) => {
  const integer = mi.type(2).withElementBits(mi.type(2).elementBits);
  b.convertSource(mi, 2, integer, G.PTRTOINT);
  b.convertSource(mi, 3, integer, G.PTRTOINT);
};

/** (x > y) - (x < y) */
const lowerThreeWay: Expansion = (b, mi) => {
  const greater = mi.opcode === G.SCMP ? IntPredicate.sgt : IntPredicate.ugt;
  const [above, below] = [greater, greater.swapped].map((predicate) => b.test(predicate, mi.reg(1), mi.reg(2)));
  b.sub(mi.reg(0), b.zext(mi.type(0), above), b.zext(mi.type(0), below));
};

export const comparisons: Family = [
  recipes([G.ICMP], {
    widen: { result: anyExtended, source: widenSources },
    narrow: { source: narrowSources },
    lower: comparePointersAsIntegers,
  }),
  recipes([G.SCMP], { widen: signExtended, lower: lowerThreeWay }),
  recipes([G.UCMP], { widen: zeroExtended, lower: lowerThreeWay }),
];
