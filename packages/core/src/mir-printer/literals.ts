// Names and numbers, as LLVM IR and MIR spell them.
import { type FloatConstant, FloatFormats } from '../ir/float.js';

const BARE_NAME = /^[-A-Za-z._][-\w.]*$/;
const NUMBER = /^\d+$/;

export const hex = (value: number | bigint, digits: number): string => value.toString(16).padStart(digits, '0');
export const upperHex = (value: number | bigint, digits: number): string => hex(value, digits).toUpperCase();

const escape = (byte: string): string => (byte === '\\' ? '\\\\' : `\\${upperHex(byte.charCodeAt(0), 2)}`);

/** In quotes, with escapes. One character of `bytes` is one byte. */
export const formatString = (bytes: string): string => `"${bytes.replace(/[^ -~]|["\\]/g, escape)}"`;

/** A piece of IR as it was read, with the bytes of its strings beyond ASCII as escapes. */
export const formatVerbatim = (bytes: string): string => bytes.replace(/[\x7f-\xff]/g, escape);

/** A symbol's name, without its sigil. */
export const formatName = (bytes: string): string => (BARE_NAME.test(bytes) ? bytes : formatString(bytes));

/** The name of a value or block of the IR, which is a number if it has none. */
export const formatLocalName = (name: string): string => (NUMBER.test(name) ? name : formatName(name));

/** `.name` as it follows the number of a block or a stack object, or '' if it cannot stand there. */
export const nameSuffix = (name: string): string => (/^[-\w.$]+$/.test(name) && !NUMBER.test(name) ? `.${name}` : '');

export function formatOffset(offset: number): string {
  if (offset === 0) return '';
  return offset < 0 ? ` - ${-offset}` : ` + ${offset}`;
}

export function formatInteger(bits: number, value: bigint): string {
  return bits === 1 ? `i1 ${value !== 0n}` : `i${bits} ${value}`;
}

/** With its type. Six digits are used where they give the value exactly, and otherwise the bits. */
export function formatFloat(constant: FloatConstant): string {
  const { format, bits } = constant;
  if (format === FloatFormats.half) return `half 0xH${upperHex(bits, 4)}`;
  if (format === FloatFormats.bfloat) return `bfloat 0xR${upperHex(bits, 4)}`;
  if (format === FloatFormats.x86_fp80) return `x86_fp80 0xK${upperHex(bits, 20)}`;
  if (format === FloatFormats.fp128) {
    return `fp128 0xL${upperHex(BigInt.asUintN(64, bits), 16)}${upperHex(bits >> 64n, 16)}`;
  }
  const magnitude = Math.abs(constant.value);
  const decimal = magnitude.toExponential(5);
  if (!Number.isFinite(magnitude) || Number(decimal) !== magnitude) {
    return `${format.name} 0x${upperHex(constant.convert(FloatFormats.double).bits, 1)}`;
  }
  const [digits, exponent] = decimal.split('e');
  return `${format.name} ${constant.isNegative ? '-' : ''}${digits}0e${exponent[0]}${exponent.slice(1).padStart(2, '0')}`;
}
