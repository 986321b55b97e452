// Tests of a number's class. Read as an integer, the classes of one sign are consecutive ranges, so any set of them is
// a few range checks.
import type { Expansion } from '../../contracts/rewriter.js';
import { G } from '../../ir/generic-opcodes.js';
import { IntPredicate } from '../../ir/predicate.js';
import type { Reg } from '../../ir/register.js';
import { type Family, recipes } from '../recipe.js';
import { layoutOf } from './float-layout.js';
import { anyExtended } from './uniform.js';

/** The mask's bits for zero, subnormal, normal, infinite, signalling NaN and quiet NaN. */
const POSITIVE = [0x40, 0x80, 0x100, 0x200, 0x1, 0x2];
const NEGATIVE = [0x20, 0x10, 0x8, 0x4, 0x1, 0x2];

const lowerClassTest: Expansion = (b, mi) => {
  const { signBit, infinity, quietBit, bias, power } = layoutOf(mi.type(1));
  const mask = mi.imm(2);
  const isSymmetric = POSITIVE.every((bit, i) => Boolean(mask & bit) === Boolean(mask & NEGATIVE[i]));
  const classes = isSymmetric ? POSITIVE : [...POSITIVE, ...NEGATIVE];
  const starts = [0n, 1n, power(1 - bias), infinity, infinity + 1n, infinity + quietBit];
  const bounds = [...starts, ...starts.map((start) => signBit + start), 2n * signBit];
  const bits = isSymmetric ? b.withConstant(G.AND, mi.reg(1), ~signBit) : mi.reg(1);
  const flag = mi.type(0);
  const hits: Reg[] = [];
  for (let first = 0, end = 0; first < classes.length; first = ++end) {
    while (end < classes.length && mask & classes[end]) end++;
    if (end === first) continue;
    const offset = first === 0 ? bits : b.withConstant(G.SUB, bits, bounds[first]);
    hits.push(b.compare(IntPredicate.ule, flag, offset, b.constant(mi.type(1), bounds[end] - bounds[first] - 1n)));
  }
  if (hits.length === 0) b.constant(mi.reg(0), 0);
  else
    b.copy(
      mi.reg(0),
      hits.reduce((any, hit) => b.or(flag, any, hit)),
    );
};

export const floatClasses: Family = [
  recipes([G.IS_FPCLASS], { widen: { result: anyExtended }, lower: lowerClassTest }),
];
