// Types and typed constants.
import { type DataLayout, FloatConstant, type FloatFormat, FloatFormats, LLT } from '@gisel/core';
import { isPowerOf2 } from '@gisel/core/target';
import { Limits } from '@gisel/llvm-ir';
import type { Scanner } from './scanner.js';

const { MAX_INTEGER_BITS, MAX_VECTOR_BITS, MAX_VECTOR_LENGTH, MAX_ADDRESS_SPACE } = Limits;

function readBounded(scanner: Scanner, what: string, min: number, max: number): number {
  const { position } = scanner;
  const value = scanner.unsigned(what);
  if (value < min || value > max) throw scanner.error(`${what} must be from ${min} to ${max}`, position);
  return value;
}

function readElement(scanner: Scanner, layout: DataLayout): LLT {
  if (scanner.acceptPrefix('s')) return LLT.scalar(readBounded(scanner, 'the width of a scalar', 1, MAX_INTEGER_BITS));
  if (scanner.acceptPrefix('p')) return layout.pointerType(readAddressSpace(scanner));
  throw scanner.expected("a type, as 's32', 'p0' or '<4 x s32>'");
}

export const readAddressSpace = (scanner: Scanner): number =>
  readBounded(scanner, 'an address space', 0, MAX_ADDRESS_SPACE);

/** The size of an access as older files give it, in bytes. */
export const readByteSize = (scanner: Scanner): LLT =>
  LLT.scalar(8 * readBounded(scanner, 'the size of an access', 0, 1 << 24));

export function readType(scanner: Scanner, layout: DataLayout): LLT {
  if (!scanner.accept('<')) return readElement(scanner, layout);
  const scalable = scanner.acceptWord('vscale');
  if (scalable) scanner.expect('x');
  const lanes = readBounded(scanner, 'the number of lanes', scalable ? 1 : 2, MAX_VECTOR_LENGTH);
  scanner.expect('x');
  const element = readElement(scanner, layout);
  if (lanes * element.bits > MAX_VECTOR_BITS) {
    throw scanner.error(`this vector is larger than the limit of ${MAX_VECTOR_BITS} bits`);
  }
  scanner.expect('>');
  return scalable ? LLT.scalableVector(lanes, element) : LLT.vector(lanes, element);
}

export function readAlignment(scanner: Scanner): number {
  const { position } = scanner;
  const align = scanner.unsigned('an alignment');
  if (!isPowerOf2(align)) {
    throw scanner.error('an alignment must be a power of two', position);
  }
  return align;
}

/** `i32 7` or `i1 true`. The value is sign-extended. */
export function readTypedInteger(scanner: Scanner): { bits: number; value: bigint } {
  scanner.acceptPrefix('i');
  const bits = readBounded(scanner, 'the width of an integer', 1, MAX_INTEGER_BITS);
  if (bits === 1 && scanner.acceptWord('true')) return { bits, value: -1n };
  if (bits === 1 && scanner.acceptWord('false')) return { bits, value: 0n };
  return { bits, value: BigInt.asIntN(bits, scanner.integer()) };
}

const FLOAT = /0x([HRKL]?)([\dA-Fa-f]+)|[-+]?\d+\.\d*(?:[eE][-+]?\d+)?/y;

/** The letter after `0x` in a literal that gives the bits of its own format, and not those of a double. */
const RAW_FORMATS: Readonly<Record<string, FloatFormat | undefined>> = {
  H: FloatFormats.half,
  R: FloatFormats.bfloat,
  K: FloatFormats.x86_fp80,
  L: FloatFormats.fp128,
};

export function readFloat(scanner: Scanner, format: FloatFormat): FloatConstant {
  const { position } = scanner;
  const found = scanner.match(FLOAT, "a floating-point number, as '1.0' or '0x3FF0000000000000'");
  const digits = found.at(2);
  const written = RAW_FORMATS[found.at(1) ?? ''] ?? FloatFormats.double;
  const lowHalfLast = written.bits === 128 && digits ? digits.slice(16) + digits.slice(0, 16) : digits;
  const value =
    lowHalfLast === undefined
      ? FloatConstant.of(written, Number(found[0]))
      : new FloatConstant(written, BigInt(`0x${lowHalfLast}`));
  const converted = value.convert(format);
  const fits = value.bits >> BigInt(written.bits) === 0n && (written === format || written === FloatFormats.double);
  if (fits && converted.convert(written).bits === value.bits) return converted;
  throw scanner.error(`${found[0]} is not exactly a value of type ${format.name}`, position);
}
