// Operations that value tracking shows to be needless.
import { G } from '../../ir/generic-opcodes.js';
import { IntPredicate, Outcome } from '../../ir/predicate.js';
import type { KnownBits } from '../../support/known-bits.js';
import * as E from '../../pattern/expression.js';
import { combine, combineGroup } from '../../contracts/combine-rules.js';
import type { Site } from '../../contracts/combine-site.js';
import { and, icmp, lshr, object, or, sextInReg, trunc, where, zext } from '../../pattern/terms.js';
import { c, inner, isScalar, r, x, y } from './slots.js';

/** The `Outcome`s that comparing the two, unsigned, can have. */
function possibleOutcomes(a: KnownBits, b: KnownBits): number {
  const mayBeEqual = ((a.ones & b.zeros) | (a.zeros & b.ones)) === 0n;
  return (
    (mayBeEqual ? Outcome.Equal : 0) | (a.max > b.ones ? Outcome.Greater : 0) | (a.ones < b.max ? Outcome.Less : 0)
  );
}

function decideComparison(site: Site): boolean {
  const { root, known, b } = site;
  const { domain, outcomes } = root.object(1, 'predicate');
  const inOrder = (bits: KnownBits): KnownBits => (domain === 'signed' ? bits.flipSign() : bits);
  const right = known.knownBits(root.reg(3));
  if (right.isUnknown) return false;
  const left = known.knownBits(root.reg(2));
  if (left.isUnknown && root.object(1, 'predicate').isEquality) return false;
  const possible = possibleOutcomes(inOrder(left), inOrder(right));
  if (possible & outcomes && possible & ~outcomes) return false;
  if (!site.mayBuild(G.CONSTANT, [site.resultType])) return false;
  b.constant(site.result, possible & outcomes ? 1 : 0);
  return site.done();
}

export const knownValues = combineGroup('known_bits_simplifications', () => {
  const allBits = E.mask(E.bits(x));
  return [
    /** Each bit of the mask is set, or clears a bit that is clear already. */
    combine('redundant_and', { match: and(x, y), when: [E.knownOnes(y).or(E.knownZeros(x)).eq(allBits)], build: x }),
    combine('redundant_or', { match: or(x, y), when: [E.knownZeros(y).or(E.knownOnes(x)).eq(allBits)], build: x }),
    /** Extending from bit c - 1 changes nothing if that bit and all above it are equal. */
    combine('redundant_sext_inreg', {
      match: sextInReg(x, c),
      when: [E.signBits(x).ge(E.bits(x).minus(E.unsigned(c)).plus(1))],
      build: x,
    }),
    /** Extending a clear bit is masking. */
    combine('sext_inreg_to_mask', {
      match: sextInReg(x, c),
      when: [E.knownZeros(x).shr(E.unsigned(c).minus(1)).and(1)],
      build: and(x, E.mask(E.unsigned(c))),
    }),
    combine('redundant_zext_of_trunc', {
      match: zext(trunc(where(x, { like: r }), { as: inner }), { as: r }),
      when: [E.activeBits(x).le(E.bits(inner))],
      build: x,
    }),
    combine('known_comparison', {
      match: icmp(object('predicate'), x, y, { type: isScalar }),
      apply: decideComparison,
      examples: [
        icmp(IntPredicate.ult, and(x, 7), 8),
        icmp(IntPredicate.slt, lshr(x, 1), 0),
        icmp(IntPredicate.ne, or(x, 1), 2),
      ],
    }),
  ];
});
