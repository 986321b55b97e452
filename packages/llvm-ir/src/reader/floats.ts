/** Floating-point literals. LLVM IR writes most formats as a double, which must convert without loss. */
import { FloatConstant, FloatFormats } from '@gisel/core';
import type { IRType } from '../model/types.js';

interface Format {
  readonly exponentBits: number;
  readonly fractionBits: number;
}

const NARROW_FORMATS: Partial<Record<string, Format>> = {
  half: { exponentBits: 5, fractionBits: 10 },
  bfloat: { exponentBits: 8, fractionBits: 7 },
  float: { exponentBits: 8, fractionBits: 23 },
};

/** The letter after `0x` in a literal that gives the bits of its own format. */
const RAW_PREFIXES: Partial<Record<string, string>> = {
  H: 'half',
  R: 'bfloat',
  K: 'x86_fp80',
  L: 'fp128',
  M: 'ppc_fp128',
};

/** The bits of `literal` in the format of `type`, if the format holds it exactly. */
export function floatBits(literal: string, type: IRType): bigint | undefined {
  const isHex = literal.startsWith('0x');
  const rawFormat = isHex ? RAW_PREFIXES[literal[2]] : undefined;
  if (rawFormat !== undefined) {
    const digits = literal.slice(3);
    if (rawFormat !== type.name || digits.length * 4 > type.bits) return undefined;
    // The 128-bit formats are written low half first.
    return BigInt(`0x${type.bits === 128 ? digits.slice(16) + digits.slice(0, 16) : digits}`);
  }
  const bits = isHex ? BigInt(literal) : FloatConstant.of(FloatFormats.double, Number(literal)).bits;
  if (bits >> 64n !== 0n) return undefined;
  if (type.name === 'double') return bits;
  const format = NARROW_FORMATS[type.name];
  return format && narrow(bits, format);
}

function narrow(double: bigint, { exponentBits, fractionBits }: Format): bigint | undefined {
  const topExponent = (1 << exponentBits) - 1;
  const wideExponent = Number((double >> 52n) & 0x7ffn);
  let fraction = BigInt.asUintN(52, double);
  let dropped = 52 - fractionBits;
  let exponent = wideExponent === 0x7ff ? topExponent : 0;
  if (wideExponent === 0 && fraction !== 0n) return undefined;
  if (wideExponent !== 0 && wideExponent !== 0x7ff) {
    exponent = wideExponent - 1023 + (topExponent >> 1);
    if (exponent >= topExponent) return undefined;
    if (exponent <= 0) {
      fraction |= 1n << 52n;
      dropped += 1 - exponent;
      exponent = 0;
    }
  }
  if (BigInt.asUintN(dropped, fraction) !== 0n) return undefined;
  const signAndExponent = (Number(double >> 63n) << exponentBits) | exponent;
  return (BigInt(signAndExponent) << BigInt(fractionBits)) | (fraction >> BigInt(dropped));
}
