// What is known of each bit of an integer, and how arithmetic carries that knowledge. Nothing here looks at IR.
import { allOnes, bitLength, trailingZeros } from './math.js';

export class KnownBits {
  constructor(
    readonly bits: number,
    /** The bits that are known to be 0. */
    readonly zeros: bigint = 0n,
    readonly ones: bigint = 0n,
  ) {}

  static unknown(bits: number): KnownBits {
    return bits < UNKNOWN.length ? UNKNOWN[bits] : new KnownBits(bits);
  }

  static exactly(bits: number, value: bigint): KnownBits {
    const ones = value & allOnes(bits);
    return new KnownBits(bits, ones ^ allOnes(bits), ones);
  }

  /** Of an unsigned value that is no greater than `limit`. */
  static atMost(bits: number, limit: number | bigint): KnownBits {
    return new KnownBits(bits, allOnes(bits) & ~allOnes(bitLength(BigInt(limit))));
  }

  /** Of an address that is a multiple of `align`. */
  static aligned(bits: number, align: number): KnownBits {
    return new KnownBits(bits, BigInt.asUintN(bits, BigInt(align - 1)));
  }

  /** The greatest value that it can have, unsigned. The least is `ones`. */
  get max(): bigint {
    return allOnes(this.bits) ^ this.zeros;
  }

  /** Its value, unsigned, if every bit is known. */
  get constant(): bigint | undefined {
    return this.max === this.ones ? this.ones : undefined;
  }

  get isUnknown(): boolean {
    return this.zeros === 0n && this.ones === 0n;
  }

  get leadingZeros(): number {
    return this.bits - bitLength(this.max);
  }

  get trailingZeros(): number {
    return this.max === 0n ? this.bits : trailingZeros(this.max);
  }

  /** How many of the highest bits are known to be equal. */
  get signBits(): number {
    return Math.max(1, this.leadingZeros, this.not().leadingZeros);
  }

  /** Of a value that is this one or the other. */
  either(other: KnownBits): KnownBits {
    if (other.isUnknown) return other;
    return new KnownBits(this.bits, this.zeros & other.zeros, this.ones & other.ones);
  }

  /** Of a value that both describe. */
  both(other: KnownBits): KnownBits {
    return new KnownBits(this.bits, this.zeros | other.zeros, this.ones | other.ones);
  }

  not(): KnownBits {
    return new KnownBits(this.bits, this.ones, this.zeros);
  }

  and(other: KnownBits): KnownBits {
    return new KnownBits(this.bits, this.zeros | other.zeros, this.ones & other.ones);
  }

  or(other: KnownBits): KnownBits {
    return new KnownBits(this.bits, this.zeros & other.zeros, this.ones | other.ones);
  }

  xor(other: KnownBits): KnownBits {
    const { bits, zeros, ones } = this;
    return new KnownBits(
      bits,
      (zeros & other.zeros) | (ones & other.ones),
      (zeros & other.ones) | (ones & other.zeros),
    );
  }

  /** A carry into a bit is known where the least and the greatest sum agree on it. */
  add(other: KnownBits, carry = 0n): KnownBits {
    const least = this.ones + other.ones + carry;
    const greatest = this.max + other.max + carry;
    const carriesDiffer = least ^ this.ones ^ other.ones ^ (greatest ^ this.max ^ other.max);
    const known = (this.zeros | this.ones) & (other.zeros | other.ones) & ~carriesDiffer;
    return new KnownBits(this.bits, ~least & known, least & known);
  }

  sub(other: KnownBits): KnownBits {
    return this.add(other.not(), 1n);
  }

  /** The low bits follow from the low bits of the factors, and the high ones from the greatest product. */
  mul(other: KnownBits): KnownBits {
    const exact = Math.min(this.lowKnown + other.trailingZeros, other.lowKnown + this.trailingZeros, this.bits);
    const low = KnownBits.exactly(exact, this.ones * other.ones).anyext(this.bits);
    return low.both(KnownBits.atMost(this.bits, this.max * other.max));
  }

  umin(other: KnownBits): KnownBits {
    if (this.max <= other.ones) return this;
    if (other.max <= this.ones) return other;
    return this.either(other).both(KnownBits.atMost(this.bits, this.max < other.max ? this.max : other.max));
  }

  umax(other: KnownBits): KnownBits {
    return this.not().umin(other.not()).not();
  }

  /** Turns the signed order into the unsigned one, and back. */
  flipSign(): KnownBits {
    const { bits, zeros, ones } = this;
    const known = (zeros | ones) & ~allOnes(bits - 1);
    return known === 0n ? this : new KnownBits(bits, zeros ^ known, ones ^ known);
  }

  shl(amount: number): KnownBits {
    const { bits, zeros, ones } = this;
    const shift = BigInt(amount);
    return new KnownBits(bits, ((zeros << shift) | allOnes(amount)) & allOnes(bits), (ones << shift) & allOnes(bits));
  }

  lshr(amount: number): KnownBits {
    const shift = BigInt(amount);
    return new KnownBits(this.bits, (this.max >> shift) ^ allOnes(this.bits), this.ones >> shift);
  }

  ashr(amount: number): KnownBits {
    return this.slice(amount, this.bits - amount).sext(this.bits);
  }

  /** The extensions also truncate. */
  anyext(bits: number): KnownBits {
    return this.slice(0, bits);
  }

  zext(bits: number): KnownBits {
    return new KnownBits(bits, BigInt.asUintN(bits, ~this.max), BigInt.asUintN(bits, this.ones));
  }

  sext(bits: number): KnownBits {
    const extend = (mask: bigint): bigint => BigInt.asUintN(bits, BigInt.asIntN(this.bits, mask));
    return new KnownBits(bits, extend(this.zeros), extend(this.ones));
  }

  slice(offset: number, bits: number): KnownBits {
    if (this.isUnknown) return KnownBits.unknown(bits);
    const shift = BigInt(offset);
    const mask = allOnes(bits);
    return new KnownBits(bits, (this.zeros >> shift) & mask, (this.ones >> shift) & mask);
  }

  /** With `high` above it. */
  concat(high: KnownBits): KnownBits {
    const shift = BigInt(this.bits);
    return new KnownBits(this.bits + high.bits, this.zeros | (high.zeros << shift), this.ones | (high.ones << shift));
  }

  /** With its groups of `size` bits in the opposite order. */
  reversed(size: number): KnownBits {
    let result = new KnownBits(0);
    for (let offset = 0; offset < this.bits; offset += size) result = this.slice(offset, size).concat(result);
    return result;
  }

  /** How many of the lowest bits are known. */
  private get lowKnown(): number {
    return trailingZeros((this.zeros | this.ones) + 1n);
  }
}

const UNKNOWN = Array.from({ length: 65 }, (_, bits) => new KnownBits(bits));
