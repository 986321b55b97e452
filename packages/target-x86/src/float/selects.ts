// Selects of floats, without branches: a minimum, a maximum, or logic with a mask.
import { type Builder, FloatPredicate, type Instr, InstrFlag, type Reg } from '@gisel/core';
import type { Emitter } from '@gisel/core/target';
import { op } from '../instructions/index.js';
import { gr64, gr8, vr128 } from '../registers.js';
import { setFlags } from '../select/comparisons.js';
import { type FloatComparison, asMask, buildMask, comparisonIn } from './comparisons.js';
import { bitsOfConstant, insertWithFloat, sourceForms } from './operands.js';

const { ogt, oge, olt, ole, ugt, ult } = FloatPredicate;
const [MINS, MAXS] = [sourceForms('MINS?_xx'), sourceForms('MAXS?_xx')];

/** `mins` gives its first source if that is less, and its second if they are equal or unordered. */
function minMax(b: Builder, root: Instr, { predicate, left, right, hasNoNaNs }: FloatComparison): boolean {
  const isSame = (x: Reg, y: Reg): boolean => x === y || (bitsOfConstant(root, x) ?? -1n) === bitsOfConstant(root, y);
  const [result, , ifTrue, ifFalse] = root.regs(0);
  const isInOrder = isSame(ifTrue, left) && isSame(ifFalse, right);
  if (!isInOrder && !(isSame(ifTrue, right) && isSame(ifFalse, left))) return false;
  if (b.typeOf(left) !== root.type(0)) return false;
  // Of equal numbers, only zeros can be told apart.
  const { bits } = root.type(0);
  const isNonzero = (reg: Reg): boolean => BigInt.asUintN(bits - 1, bitsOfConstant(root, reg) ?? 0n) !== 0n;
  const tiesAreAlike = root.has(InstrFlag.NoSignedZeros) || isNonzero(left) || isNonzero(right);
  const picksFirst = isInOrder ? predicate : predicate.swapped;
  for (const [test, first, second] of [
    [picksFirst, ifTrue, ifFalse],
    [picksFirst.inverse.swapped, ifFalse, ifTrue],
  ] as const) {
    const isLess = test === olt || (tiesAreAlike && test === ole) || (hasNoNaNs && test === ult);
    const isGreater = test === ogt || (tiesAreAlike && test === oge) || (hasNoNaNs && test === ugt);
    if (!isLess && !isGreater) continue;
    insertWithFloat(b, root, isLess ? MINS : MAXS, [result, first], second);
    return true;
  }
  return false;
}

function maskFromFlags(b: Builder, root: Instr): Reg {
  const bit = b.insert(op('SET_r'), [gr8, setFlags(b, root, root.reg(1))]).reg(0);
  const wide = b.insert(op('MOVZBL_rr_64'), [gr64, bit]).reg(0);
  return b.insert(op('MOVQ_xr'), [vr128, b.insert(op('NEGQ_r'), [gr64, wide]).reg(0)]).reg(0);
}

export const selectFloat: Emitter = (b, { root, fn }) => {
  const [result, condition, ifTrue, ifFalse] = root.regs(0);
  const comparison = comparisonIn(condition, root);
  if (comparison && !fn.isStrictFloat && minMax(b, root, comparison)) return;
  const way = comparison && b.typeOf(comparison.left).bits >= root.type(0).bits ? asMask(comparison, root) : undefined;
  const mask = way ? buildMask(b, root, way) : maskFromFlags(b, root);
  if (bitsOfConstant(root, ifFalse) === 0n) b.insert(op('ANDPS_xx'), [result, mask, ifTrue]);
  else if (bitsOfConstant(root, ifTrue) === 0n) b.insert(op('ANDNPS_xx'), [result, mask, ifFalse]);
  else {
    const taken = b.insert(op('ANDPS_xx'), [vr128, ifTrue, mask]).reg(0);
    b.insert(op('ORPS_xx'), [result, taken, b.insert(op('ANDNPS_xx'), [vr128, mask, ifFalse]).reg(0)]);
  }
};
