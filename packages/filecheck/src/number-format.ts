// How a number is spelt in the input: the `%#.8x` of `[[#%#.8x,ADDRESS:]]`.
import { type ByteString, CheckError } from './source.js';

export interface NumberFormat {
  readonly conversion: 'u' | 'd' | 'x' | 'X';
  /** The least number of digits. */
  readonly precision: number;
  readonly hasHexPrefix: boolean;
}

export const UNSIGNED: NumberFormat = { conversion: 'u', precision: 0, hasHexPrefix: false };

const LETTERS = { u: '', d: '', x: 'a-f', X: 'A-F' };

export const isHex = (format: NumberFormat): boolean => LETTERS[format.conversion] !== '';

export function describeFormat({ conversion, precision, hasHexPrefix }: NumberFormat): string {
  return `%${hasHexPrefix ? '#' : ''}${precision > 0 ? `.${precision}` : ''}${conversion}`;
}

/** A regular expression for every number in this format. */
export function anyNumberIn({ conversion, precision, hasHexPrefix }: NumberFormat): string {
  const [digit, leadingDigit] = [`[0-9${LETTERS[conversion]}]`, `[1-9${LETTERS[conversion]}]`];
  const digits = precision > 0 ? `(${leadingDigit}${digit}*)?${digit}{${precision}}` : `${digit}+`;
  return `${conversion === 'd' ? '-?' : ''}${hasHexPrefix ? '0x' : ''}${digits}`;
}

/** `offset` is where the checks ask for it. */
export function formatNumber(value: bigint, format: NumberFormat, offset: number): ByteString {
  if (value < 0n && format.conversion !== 'd') {
    throw new CheckError(`this is ${value}, which ${describeFormat(format)} cannot spell; use %d`, offset);
  }
  const digits = (value < 0n ? -value : value).toString(isHex(format) ? 16 : 10).padStart(format.precision, '0');
  const prefix = value < 0n ? '-' : format.hasHexPrefix ? '0x' : '';
  return prefix + (format.conversion === 'X' ? digits.toUpperCase() : digits);
}

export function readNumber(text: ByteString, format: NumberFormat): bigint {
  return BigInt(isHex(format) && !format.hasHexPrefix ? `0x${text}` : text);
}
