// What the instructions mean that only the combiners make: medians, clamps, and conversions of bytes.
import { type FloatFormat, Outcome, floatFormatOfSize } from '@gisel/core';
import type { OperationKit, OperationRow, Real, Step } from '@gisel/core/check';
import { infoOf } from '../function-info.js';
import { AG, FROM_BYTE } from '../instructions/generic.js';

const middle = (sources: readonly bigint[]): bigint => sources.toSorted((a, b) => (a < b ? -1 : 1))[1];

/** Of numbers. -0 is below +0. */
const isBelow = (a: Real, b: Real): boolean => a.compare(b) === Outcome.Less || (a.isNegative && !b.isNegative);

export function combinedOperations({ unsigned, signed, floating, moving, Real }: OperationKit): OperationRow[] {
  const [zero, one] = [Real.of(0), Real.of(1)];
  const minimum = (a: Real, b: Real, { mi }: Step): Real => {
    if (infoOf(mi.fn).mode.ieee && (a.kind === 'signaling' || b.kind === 'signaling')) return Real.NAN;
    return b.isNaN || (!a.isNaN && isBelow(a, b)) ? a : b;
  };
  const median = floating('f=fff', (sources, step) =>
    sources.some(({ isNaN }) => isNaN)
      ? sources.reduce((a, b) => minimum(a, b, step))
      : sources.toSorted((a, b) => (isBelow(a, b) ? -1 : 1))[1],
  );
  const clamp = floating('f=f', ([a], { mi }) => {
    if (a.isNaN) return infoOf(mi.fn).mode.dx10Clamp ? zero : a;
    return a.isNegative ? zero : isBelow(a, one) ? a : one;
  });
  const legacy = (wanted: Outcome): OperationRow[1] =>
    moving(
      unsigned(([a, b], _, step) => {
        const [left, right] = [a, b].map((bits) => Real.decode(formatOf(step), bits));
        return left.compare(right) === wanted ? a : b;
      }),
    );
  const formatOf = (step: Step): FloatFormat => {
    const format = floatFormatOfSize(step.results[0].elementBits);
    if (!format) throw step.error('it needs the size of a floating-point format');
    return format;
  };
  return [
    [AG.SMED3, signed(middle)],
    [AG.UMED3, unsigned(middle)],
    [AG.FMED3, median],
    ['llvm.amdgcn.fmed3', median],
    [AG.CLAMP, clamp],
    [AG.FMIN_LEGACY, legacy(Outcome.Less)],
    [AG.FMAX_LEGACY, legacy(Outcome.Greater)],
    ['llvm.amdgcn.rcp.legacy', floating('f=f', ([a]) => (a.isZero ? a : one.over(a)))],
    ['llvm.amdgcn.fma.legacy', floating('f=fff', ([a, b, c]) => (a.isZero || b.isZero ? zero : a.times(b)).plus(c))],
    ...FROM_BYTE.map((opcode, i): OperationRow => [
      opcode,
      floating('f=u', ([a]) => Real.of(BigInt.asUintN(8, a.integer >> BigInt(8 * i)))),
    ]),
  ];
}
