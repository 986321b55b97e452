import { allOnes, bitLength } from '../support/math.js';

/** A binary format: a sign, an exponent, and a fraction, whose leading bit is usually hidden. */
export interface FloatFormat {
  /** As LLVM IR spells it. */
  readonly name: string;
  readonly bits: number;
  readonly fractionBits: number;
  /** The bit before the fraction is stored too. */
  readonly hasLeadingBit?: boolean;
}

export const FloatFormats = {
  half: { name: 'half', bits: 16, fractionBits: 10 },
  bfloat: { name: 'bfloat', bits: 16, fractionBits: 7 },
  float: { name: 'float', bits: 32, fractionBits: 23 },
  double: { name: 'double', bits: 64, fractionBits: 52 },
  x86_fp80: { name: 'x86_fp80', bits: 80, fractionBits: 63, hasLeadingBit: true },
  fp128: { name: 'fp128', bits: 128, fractionBits: 112 },
} as const satisfies Record<string, FloatFormat>;

/** Types do not say which format they hold, so arithmetic takes the IEEE one of their size. */
export function floatFormatOfSize(bits: number): FloatFormat | undefined {
  return Object.values(FloatFormats).find((format) => format.bits === bits);
}

const exponentBits = (format: FloatFormat): number => format.bits - 1 - format.fractionBits;
const bias = (format: FloatFormat): number => 2 ** (exponentBits(format) - 1) - 1;
const signBit = (format: FloatFormat): bigint => 1n << BigInt(format.bits - 1);
const infinity = (format: FloatFormat): bigint => allOnes(exponentBits(format)) << BigInt(format.fractionBits);
const quietBit = (format: FloatFormat): bigint => 1n << BigInt(format.fractionBits - 1);

/** The format of the same numbers with the leading bit hidden, which is the one to compute in. */
export const hiddenForm = (format: FloatFormat): FloatFormat =>
  format.hasLeadingBit ? { name: format.name, bits: format.bits - 1, fractionBits: format.fractionBits } : format;

const scratch = new DataView(new ArrayBuffer(8));

/** A floating-point constant, held as its bit pattern so that NaN payloads and wide formats are exact. */
export class FloatConstant {
  readonly kind = 'float';

  constructor(
    readonly format: FloatFormat,
    readonly bits: bigint,
  ) {}

  /** The nearest value of `format`, ties to even. */
  static of(format: FloatFormat, value: number): FloatConstant {
    if (format.hasLeadingBit) return FloatConstant.of(hiddenForm(format), value).convert(format);
    if (Number.isNaN(value)) return new FloatConstant(format, infinity(format) | quietBit(format));
    scratch.setFloat64(0, value);
    return new FloatConstant(FloatFormats.double, scratch.getBigUint64(0)).convert(format);
  }

  /** @internal The value of `format` that is nearest to `magnitude` * 2^`scale`, ties to even. */
  static round(format: FloatFormat, negative: boolean, magnitude: bigint, scale: number): FloatConstant {
    if (format.hasLeadingBit)
      return FloatConstant.round(hiddenForm(format), negative, magnitude, scale).convert(format);
    const sign = negative ? signBit(format) : 0n;
    if (magnitude === 0n) return new FloatConstant(format, sign);
    const exponent = Math.max(bitLength(magnitude) - 1 + scale, 1 - bias(format));
    const dropped = BigInt(exponent - format.fractionBits - scale);
    let significand = magnitude >> dropped;
    if (dropped > 0n) {
      const twiceRest = (magnitude - (significand << dropped)) << 1n;
      if (twiceRest + (significand & 1n) > 1n << dropped) significand++;
    }
    // The hidden bit, or a carry from rounding, adds itself to the exponent.
    const bits = (BigInt(exponent + bias(format) - 1) << BigInt(format.fractionBits)) + significand;
    return new FloatConstant(format, sign | (bits < infinity(format) ? bits : infinity(format)));
  }

  get isNegative(): boolean {
    return this.bits >= signBit(this.format);
  }

  get isNaN(): boolean {
    const { magnitudeBits, format } = this.hidden;
    return magnitudeBits > infinity(format);
  }

  get isSignalingNaN(): boolean {
    return this.isNaN && (this.hidden.bits & quietBit(this.format)) === 0n;
  }

  get isDenormal(): boolean {
    const { magnitudeBits } = this.hidden;
    return magnitudeBits !== 0n && magnitudeBits >> BigInt(this.format.fractionBits) === 0n;
  }

  /** Exact for every format up to double. */
  get value(): number {
    if (this.format === FloatFormats.float) {
      scratch.setUint32(0, Number(this.bits));
      return scratch.getFloat32(0);
    }
    scratch.setBigUint64(0, this.convert(FloatFormats.double).bits);
    return scratch.getFloat64(0);
  }

  /** Rounds to nearest. A NaN keeps the high bits of its payload. */
  convert(format: FloatFormat): FloatConstant {
    const from = this.format;
    if (format === from) return this;
    if (from.hasLeadingBit) return this.hidden.convert(format);
    if (format.hasLeadingBit) return this.convert(hiddenForm(format)).withLeadingBit(format);
    const fraction = this.bits & allOnes(from.fractionBits);
    if (this.magnitudeBits >= infinity(from)) {
      const payload = fraction << BigInt(format.fractionBits - from.fractionBits);
      const kept = payload === 0n && fraction !== 0n ? quietBit(format) : payload;
      return new FloatConstant(format, (this.isNegative ? signBit(format) : 0n) | infinity(format) | kept);
    }
    const exponent = Number(this.magnitudeBits >> BigInt(from.fractionBits));
    const magnitude = exponent === 0 ? fraction : fraction | (1n << BigInt(from.fractionBits));
    return FloatConstant.round(
      format,
      this.isNegative,
      magnitude,
      Math.max(exponent, 1) - bias(from) - from.fractionBits,
    );
  }

  /** In the `hiddenForm` of its format. A leading bit that is wrongly clear makes it invalid, like a signaling NaN. */
  get hidden(): FloatConstant {
    if (!this.format.hasLeadingBit) return this;
    const [format, width] = [hiddenForm(this.format), BigInt(this.format.fractionBits)];
    const [sign, exponent] = [this.isNegative ? signBit(format) : 0n, this.magnitudeBits >> (width + 1n)];
    const significand = this.bits & allOnes(format.fractionBits + 1);
    if (exponent === 0n) return new FloatConstant(format, sign | significand);
    const magnitude = significand >> width ? ((exponent - 1n) << width) + significand : infinity(format) | 1n;
    return new FloatConstant(format, sign | magnitude);
  }

  private withLeadingBit(format: FloatFormat): FloatConstant {
    const width = BigInt(format.fractionBits);
    const top = ((this.bits >> width) << 1n) | BigInt(this.magnitudeBits >> width !== 0n);
    return new FloatConstant(format, (top << width) | (this.bits & allOnes(format.fractionBits)));
  }

  private get magnitudeBits(): bigint {
    return this.bits & (signBit(this.format) - 1n);
  }
}
