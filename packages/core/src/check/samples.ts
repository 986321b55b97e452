// Values to try: seeded, and leaning towards the edges, where rewrites go wrong.
import { FloatConstant, type FloatFormat, floatFormatOfSize, hiddenForm } from '../index.js';
import { allOnes } from '../target.js';

// prettier-ignore
const NOTABLE_FLOATS = [
  0, Infinity, 1, 0.5, 2, 4, 1.5, 2.5, 3, 0.1, 255, 256, 65504, 2 ** 15, 2 ** 16, 2 ** 23, 2 ** 24, 2 ** 31, 2 ** 32, 2 ** 52,
  2 ** 53, 2 ** 63, 2 ** 64, 65520, 2 ** -14, 2 ** -25, 2 ** -126, 2 ** -150, 2 ** 128,
];

export class Sampler {
  private state: number;

  constructor(seed: number) {
    this.state = seed | 0;
  }

  /** From 0 up to `limit`, which is at most 2^32. */
  below(limit: number): number {
    let x = (this.state = (this.state + 0x9e3779b9) | 0);
    x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
    x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
    return ((x ^ (x >>> 16)) >>> 0) % limit;
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)];
  }

  uniform(bits: number): bigint {
    let value = 0n;
    for (let have = 0; have < bits; have += 32) value = (value << 32n) | BigInt(this.below(2 ** 32));
    return BigInt.asUintN(bits, value);
  }

  integer(bits: number): bigint {
    const place = (): number => this.below(bits + 1);
    const magnitude = this.pick([
      () => BigInt(this.below(3)),
      () => BigInt(place()),
      () => BigInt(place()),
      () => 1n << BigInt(bits - 1),
      () => 1n << BigInt(place()),
      () => allOnes(place()),
      () => allOnes(place()) << BigInt(place()),
      () => (1n << BigInt(place())) + (1n << BigInt(place())) + BigInt(this.below(3) - 1),
      () => this.uniform(place()),
      () => this.uniform(bits),
    ])();
    return BigInt.asUintN(bits, this.oneIn(4) ? ~magnitude : magnitude);
  }

  /** Zeros, infinities, NaNs of both kinds, denormals, the limits of other types, and the neighbours of all these. */
  float(format: FloatFormat): bigint {
    if (format.hasLeadingBit)
      return new FloatConstant(hiddenForm(format), this.float(hiddenForm(format))).convert(format).bits;
    const { bits, fractionBits } = format;
    const of = (value: number): bigint => FloatConstant.of(format, value).bits;
    const magnitude = this.pick([
      () => 0n,
      () => of(this.pick([1, Infinity])),
      () => of(this.pick(NOTABLE_FLOATS)),
      () => of(this.pick(NOTABLE_FLOATS)) + BigInt(this.below(3) - 1),
      () => of(Infinity) | this.integer(fractionBits),
      () => this.integer(fractionBits + 1),
      () => of(this.below(64) / 4),
      () => of(2 ** (this.below(16) - 8)) | this.uniform(fractionBits),
      () => of(2 ** (this.below(140) - 70)) | this.integer(fractionBits),
      () => this.uniform(bits),
    ])();
    return BigInt.asUintN(bits - 1, magnitude) | (BigInt(this.below(2)) << BigInt(bits - 1));
  }

  /** Types do not say what they hold, so a lane that has the size of a float is taken for either. */
  lane(bits: number, mayBeFloat: boolean): bigint {
    const format = mayBeFloat ? floatFormatOfSize(bits) : undefined;
    return format && (format.hasLeadingBit || !this.oneIn(4)) ? this.float(format) : this.integer(bits);
  }
}
