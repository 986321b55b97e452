// Comparisons of floats, into the flags or into a mask, and the branches and selects on them.
import { type Builder, FloatPredicate, G, type Instr, InstrFlag, Outcome, type Predicate, type Reg } from '@gisel/core';
import { conditionDef } from '@gisel/core/target';
import { COMPARE_PREDICATES } from '../instructions/float.js';
import { op } from '../instructions/index.js';
import { Condition } from '../instructions/row.js';
import { gr32, vr128 } from '../registers.js';
import { bitsOfConstant, insertWithFloat, isInMemory, sourceForms } from './operands.js';

const { oeq, ogt, oge, one, ord, uno, ueq, ult, ule, une } = FloatPredicate;
const { A, AE, B, BE, E, NE, P, NP } = Condition;

const [UCOMIS, CMPS] = [sourceForms('UCOMIS?_xx'), sourceForms('CMPS?_xxi')];

/** After `ucomis`, for which unordered numbers are equal, below and of even parity at once. */
// prettier-ignore
const CONDITIONS = new Map<Predicate, Condition>([
  [ogt, A], [oge, AE], [ult, B], [ule, BE], [ueq, E], [one, NE], [uno, P], [ord, NP],
]);

export interface FloatComparison {
  readonly predicate: Predicate;
  readonly left: Reg;
  readonly right: Reg;
  /** It does not matter what unordered numbers give. */
  readonly hasNoNaNs: boolean;
}

export function comparisonOf(fcmp: Instr): FloatComparison {
  const [predicate, left, right] = [fcmp.object(1, 'predicate'), fcmp.reg(2), fcmp.reg(3)];
  // A test for NaNs needs no zero to compare with.
  const isOfOne = (predicate === uno || predicate === ord) && bitsOfConstant(fcmp, right) === 0n;
  return { predicate, left, right: isOfOne ? left : right, hasNoNaNs: fcmp.has(InstrFlag.NoNaNs) };
}

/** The comparison that defines `condition`, if `root` may repeat it. */
export function comparisonIn(condition: Reg, root: Instr): FloatComparison | undefined {
  const def = conditionDef(root, condition);
  return def?.opcode === G.FCMP ? comparisonOf(def) : undefined;
}

const swapped = (c: FloatComparison): FloatComparison => ({
  ...c,
  predicate: c.predicate.swapped,
  left: c.right,
  right: c.left,
});

/** The first way to put `comparison` that an instruction `has`, at best with a source in memory on the right. */
function arranged(
  comparison: FloatComparison,
  root: Instr,
  has: (predicate: Predicate) => boolean,
): FloatComparison | undefined {
  const isBackwards = isInMemory(comparison.left, root) && !isInMemory(comparison.right, root);
  for (const way of isBackwards ? [swapped(comparison), comparison] : [comparison, swapped(comparison)]) {
    if (has(way.predicate)) return way;
    const outcomes = way.predicate.outcomes ^ Outcome.Unordered;
    const predicate = way.hasNoNaNs ? Object.values(FloatPredicate).find((p) => p.outcomes === outcomes) : undefined;
    if (predicate && has(predicate)) return { ...way, predicate };
  }
  return undefined;
}

/** Only the tests of order raise an exception for a quiet NaN. */
export function asMask(comparison: FloatComparison, root: Instr): FloatComparison | undefined {
  const { isStrictFloat } = root.fn;
  return arranged(comparison, root, (p) => COMPARE_PREDICATES.includes(p) && (!isStrictFloat || p.swapped === p));
}

/** All ones in the width of the sources if it holds, and otherwise zeros. It takes what `asMask` gives. */
export const buildMask = (b: Builder, root: Instr, { predicate, left, right }: FloatComparison): Reg =>
  insertWithFloat(b, root, CMPS, [vr128, left], right, COMPARE_PREDICATES.indexOf(predicate)).reg(0);

const asCondition = (comparison: FloatComparison, root: Instr): FloatComparison | undefined =>
  arranged(comparison, root, (predicate) => CONDITIONS.has(predicate));

/** It is a test of equality, which takes two of the flags. */
export const needsParity = (comparison: FloatComparison, root: Instr): boolean =>
  (comparison.predicate === oeq || comparison.predicate === une) && !asCondition(comparison, root);

/** What has neither a condition nor a mask is always true, or never. */
export function maskInGpr(b: Builder, root: Instr, comparison: FloatComparison): Reg {
  const way = asMask(comparison, root);
  if (way) return b.insert(op('MOVD_rx'), [gr32, buildMask(b, root, way)]).reg(0);
  return b.insert(op('MOVL_ri'), [gr32, comparison.predicate.outcomes === 0 ? 0 : -1]).reg(0);
}

/** Sets the flags, and returns what holds of them if the comparison does. */
export function compareFloats(b: Builder, root: Instr, comparison: FloatComparison): Condition {
  const way = asCondition(comparison, root);
  if (way) insertWithFloat(b, root, UCOMIS, [way.left], way.right);
  else {
    const mask = maskInGpr(b, root, comparison);
    b.insert(op('TESTL_rr'), [mask, mask]);
  }
  return CONDITIONS.get(way?.predicate ?? one) ?? NE;
}

/** Two branches, for a comparison that `needsParity`. */
export function branchOnEquality(b: Builder, root: Instr, comparison: FloatComparison): void {
  const target = root.object(1, 'block');
  const other = root.block.successors.find((block) => block !== target) ?? target;
  const isEqual = comparison.predicate === oeq;
  b.insert(op('J'), [compareFloats(b, root, { ...comparison, predicate: one }), isEqual ? other : target]);
  b.insert(op('J'), [isEqual ? NP : P, target]);
}
