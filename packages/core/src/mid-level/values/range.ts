import { Outcome, type Predicate } from '../../ir/predicate.js';
import { allOnes } from '../../support/math.js';

const least = (a: bigint, b: bigint): bigint => (a < b ? a : b);
const most = (a: bigint, b: bigint): bigint => (a > b ? a : b);

/** Narrows `[low, high]` to the values that can compare with one of `[otherLow, otherHigh]` in one of these ways. */
function narrow(low: bigint, high: bigint, outcomes: number, otherLow: bigint, otherHigh: bigint): [bigint, bigint] {
  const gap = outcomes & Outcome.Equal ? 0n : 1n;
  if (!(outcomes & Outcome.Greater)) high = least(high, otherHigh - gap);
  if (!(outcomes & Outcome.Less)) low = most(low, otherLow + gap);
  if (gap === 0n || otherLow !== otherHigh) return [low, high];
  return [low === otherLow ? low + 1n : low, high === otherLow ? high - 1n : high];
}

function outcomesOf(low: bigint, high: bigint, otherLow: bigint, otherHigh: bigint): number {
  const overlaps = low <= otherHigh && otherLow <= high;
  return (
    (overlaps ? Outcome.Equal : 0) | (high > otherLow ? Outcome.Greater : 0) | (low < otherHigh ? Outcome.Less : 0)
  );
}

/** The bounds of an integer, both as signed and as unsigned. In code that cannot run, they may cross. */
export class Range {
  private constructor(
    readonly bits: number,
    readonly low: bigint,
    readonly high: bigint,
    readonly unsignedLow: bigint,
    readonly unsignedHigh: bigint,
  ) {}

  static full(bits: number): Range {
    return new Range(bits, ~allOnes(bits - 1), allOnes(bits - 1), 0n, allOnes(bits));
  }

  static exactly(bits: number, value: bigint): Range {
    return Range.signed(bits, value, value);
  }

  static signed(bits: number, low: bigint, high: bigint): Range {
    if (low < 0n !== high < 0n) return new Range(bits, low, high, 0n, allOnes(bits));
    return new Range(bits, low, high, BigInt.asUintN(bits, low), BigInt.asUintN(bits, high));
  }

  static unsigned(bits: number, low: bigint, high: bigint): Range {
    const half = allOnes(bits - 1);
    if (low > half !== high > half) return new Range(bits, ~half, half, low, high);
    return new Range(bits, BigInt.asIntN(bits, low), BigInt.asIntN(bits, high), low, high);
  }

  get isNonNegative(): boolean {
    return this.low >= 0n;
  }

  /** Whether a signed integer of this width holds the value. */
  fits(value: bigint): boolean {
    return BigInt.asIntN(this.bits, value) === value;
  }

  plus(other: Range, neverWraps: boolean): Range {
    const whole = Range.full(this.bits);
    const [low, high] = [this.low + other.low, this.high + other.high];
    if (this.fits(low) && this.fits(high)) return Range.signed(this.bits, low, high);
    const isPossible = low <= whole.high && high >= whole.low;
    return neverWraps && isPossible ? Range.signed(this.bits, most(low, whole.low), least(high, whole.high)) : whole;
  }

  union(other: Range): Range {
    const [low, high] = [least(this.low, other.low), most(this.high, other.high)];
    return new Range(
      this.bits,
      low,
      high,
      least(this.unsignedLow, other.unsignedLow),
      most(this.unsignedHigh, other.unsignedHigh),
    );
  }

  /** The part of it for which the comparison with some value of `other` holds. */
  where({ domain, outcomes, isEquality }: Predicate, other: Range): Range {
    const { bits, low, high, unsignedLow, unsignedHigh } = this;
    const signed = narrow(low, high, outcomes, other.low, other.high);
    const unsigned = narrow(unsignedLow, unsignedHigh, outcomes, other.unsignedLow, other.unsignedHigh);
    const range = domain === 'signed' || isEquality ? this.intersect(Range.signed(bits, ...signed)) : this;
    return domain === 'unsigned' ? range.intersect(Range.unsigned(bits, ...unsigned)) : range;
  }

  /** The `Outcome`s that comparing with a value of `other` can have, in the predicate's domain. */
  outcomes(other: Range, { domain }: Predicate): number {
    const signed = outcomesOf(this.low, this.high, other.low, other.high);
    const unsigned = outcomesOf(this.unsignedLow, this.unsignedHigh, other.unsignedLow, other.unsignedHigh);
    return domain === 'signed' ? signed & (unsigned | ~Outcome.Equal) : unsigned & (signed | ~Outcome.Equal);
  }

  private intersect(other: Range): Range {
    const [low, high] = [most(this.low, other.low), least(this.high, other.high)];
    return new Range(
      this.bits,
      low,
      high,
      most(this.unsignedLow, other.unsignedLow),
      least(this.unsignedHigh, other.unsignedHigh),
    );
  }
}
