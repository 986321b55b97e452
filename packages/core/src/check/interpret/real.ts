// Floating-point arithmetic before rounding. Sums and products are exact. A quotient or a root has more bits than any
// format needs, and its lowest is set if it goes on, so that rounding it once gives what IEEE 754 asks for.
import { FloatConstant, type FloatFormat, FloatFormats, Outcome } from '../../index.js';
import { allOnes, bitLength } from '../../target.js';

const PRECISION = 120;

type Kind = 'finite' | 'infinite' | 'quiet' | 'signaling';

export type Rounding = 'zero' | 'even' | 'up' | 'down' | 'away';

function integerRoot(value: bigint): bigint {
  for (let root = 1n << BigInt((bitLength(value) + 1) >> 1); ;) {
    const next = (root + value / root) >> 1n;
    if (next >= root) return root;
    root = next;
  }
}

/** A NaN, an infinity, or `magnitude` * 2^`scale`, with a sign. */
export class Real {
  static readonly NAN = new Real(false, 0n, 0, 'quiet');

  constructor(
    readonly isNegative: boolean,
    readonly magnitude: bigint,
    readonly scale = 0,
    readonly kind: Kind = 'finite',
  ) {}

  static decode(format: FloatFormat, stored: bigint): Real {
    const { hidden } = new FloatConstant(format, stored);
    const [{ bits }, { bits: size, fractionBits }] = [hidden, hidden.format];
    const isNegative = bits >> BigInt(size - 1) !== 0n;
    const fraction = BigInt.asUintN(fractionBits, bits);
    const top = 2 ** (size - 1 - fractionBits) - 1;
    const exponent = Number(bits >> BigInt(fractionBits)) & top;
    if (exponent === top) {
      const nan = fraction >> BigInt(fractionBits - 1) ? 'quiet' : 'signaling';
      return new Real(isNegative, 0n, 0, fraction === 0n ? 'infinite' : nan);
    }
    const magnitude = exponent === 0 ? fraction : fraction | (1n << BigInt(fractionBits));
    return new Real(isNegative, magnitude, Math.max(exponent, 1) - (top >> 1) - fractionBits);
  }

  static of(value: number | bigint): Real {
    if (typeof value === 'bigint') return new Real(value < 0n, value < 0n ? -value : value);
    return Real.decode(FloatFormats.double, FloatConstant.of(FloatFormats.double, value).bits);
  }

  get isNaN(): boolean {
    return this.kind === 'quiet' || this.kind === 'signaling';
  }

  get isInfinite(): boolean {
    return this.kind === 'infinite';
  }

  get isFinite(): boolean {
    return this.kind === 'finite';
  }

  get isZero(): boolean {
    return this.isFinite && this.magnitude === 0n;
  }

  /** Of a finite number other than 0: the least e for which its magnitude is below 2^e. */
  get exponent(): number {
    return bitLength(this.magnitude) + this.scale;
  }

  /** The nearest double. */
  get value(): number {
    return this.isNaN ? NaN : new FloatConstant(FloatFormats.double, this.encode(FloatFormats.double)).value;
  }

  /** Of a finite number: its whole part. */
  get integer(): bigint {
    const whole = this.magnitude << BigInt(this.scale);
    return this.isNegative ? -whole : whole;
  }

  /** Rounds to nearest, ties to even. A NaN comes out as an infinity, for the caller to give a payload. */
  encode(format: FloatFormat): bigint {
    if (this.isFinite) return FloatConstant.round(format, this.isNegative, this.magnitude, this.scale).bits;
    return allOnes(format.bits - format.fractionBits - (this.isNegative ? 0 : 1)) << BigInt(format.fractionBits);
  }

  rounded(format: FloatFormat): Real {
    return this.isFinite ? Real.decode(format, this.encode(format)) : this;
  }

  withSign(isNegative: boolean): Real {
    return new Real(isNegative, this.magnitude, this.scale, this.kind);
  }

  negated(): Real {
    return this.withSign(!this.isNegative);
  }

  /** Times 2^`power`. */
  scaled(power: number): Real {
    return new Real(this.isNegative, this.magnitude, this.scale + power, this.kind);
  }

  plus(other: Real): Real {
    if (this.isNaN || other.isNaN) return Real.NAN;
    if (this.isInfinite) return other.isInfinite && other.isNegative !== this.isNegative ? Real.NAN : this;
    if (other.isInfinite) return other;
    const scale = Math.min(this.scale, other.scale);
    const sum = this.scaled(-scale).integer + other.scaled(-scale).integer;
    return sum === 0n ? new Real(this.isNegative && other.isNegative, 0n) : Real.of(sum).scaled(scale);
  }

  times(other: Real): Real {
    const isNegative = this.isNegative !== other.isNegative;
    if (this.isFinite && other.isFinite) {
      return new Real(isNegative, this.magnitude * other.magnitude, this.scale + other.scale);
    }
    return this.isNaN || other.isNaN || this.isZero || other.isZero ? Real.NAN : infinity(isNegative);
  }

  over(other: Real): Real {
    const isNegative = this.isNegative !== other.isNegative;
    if (this.isNaN || other.isNaN || (this.isZero && other.isZero)) return Real.NAN;
    if (other.isInfinite) return this.isInfinite ? Real.NAN : new Real(isNegative, 0n);
    if (this.isInfinite || other.isZero) return infinity(isNegative);
    const shift = PRECISION + bitLength(other.magnitude);
    const dividend = this.magnitude << BigInt(shift);
    const sticky = dividend % other.magnitude === 0n ? 0n : 1n;
    return new Real(isNegative, (dividend / other.magnitude) | sticky, this.scale - other.scale - shift);
  }

  /** As C's `fmod`. */
  remainder(other: Real): Real {
    if (!this.isFinite || other.isNaN || other.isZero) return Real.NAN;
    if (other.isInfinite) return this;
    const scale = Math.min(this.scale, other.scale);
    const rest = this.scaled(-scale).integer % other.scaled(-scale).integer;
    return Real.of(rest).scaled(scale).withSign(this.isNegative);
  }

  squareRoot(): Real {
    if (this.isZero) return this;
    if (this.isNegative) return Real.NAN;
    if (!this.isFinite) return this;
    const shift = 2 * PRECISION + (this.scale & 1);
    const square = this.magnitude << BigInt(shift);
    const root = integerRoot(square);
    return new Real(false, root * root === square ? root : root | 1n, (this.scale - shift) / 2);
  }

  /** To a whole number. */
  integral(rounding: Rounding): Real {
    if (!this.isFinite || this.scale >= 0) return this;
    const whole = this.magnitude >> BigInt(-this.scale);
    const rest = BigInt.asUintN(-this.scale, this.magnitude);
    const half = 1n << BigInt(-this.scale - 1);
    const grows: Record<Rounding, boolean> = {
      zero: false,
      even: rest + (whole & 1n) > half,
      away: rest >= half,
      up: rest > 0n && !this.isNegative,
      down: rest > 0n && this.isNegative,
    };
    return new Real(this.isNegative, grows[rounding] ? whole + 1n : whole);
  }

  compare(other: Real): Outcome {
    if (this.isNaN || other.isNaN) return Outcome.Unordered;
    const difference = this.plus(other.negated());
    // Only equal infinities leave a NaN.
    if (difference.isZero || difference.isNaN) return Outcome.Equal;
    return difference.isNegative ? Outcome.Less : Outcome.Greater;
  }
}

const infinity = (isNegative: boolean): Real => new Real(isNegative, 0n, 0, 'infinite');
