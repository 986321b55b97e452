// How strings and names are spelt. Whatever a name holds, it stays one name. One character is one byte throughout.
import { fromByteString } from '../../support/byte-string.js';

const BARE = /^[A-Za-z_.][\w.$]*$/;
const ESCAPED = /[^ !#-[\]-~]/;
const spellings = new Array<string | undefined>(256);

function spellByte(char: string): string {
  if (!ESCAPED.test(char)) return char;
  return char === '"' || char === '\\' ? `\\${char}` : `\\${char.charCodeAt(0).toString(8).padStart(3, '0')}`;
}

/** A string literal. */
export function quoted(bytes: string): string {
  if (!ESCAPED.test(bytes)) return `"${bytes}"`;
  const parts = new Array<string>(bytes.length);
  for (let i = 0; i < bytes.length; i++) parts[i] = spellings[bytes.charCodeAt(i)] ??= spellByte(bytes[i]);
  return `"${parts.join('')}"`;
}

export const isBare = (name: string): boolean => BARE.test(name) && name !== '.';

/** In a name, assemblers take no escape but those of a quote and a backslash. */
export const canSpell = (name: string): boolean => isBare(name) || !/[\p{Cc}\ufffd]/u.test(fromByteString(name));

export const spell = (name: string): string => (isBare(name) ? name : `"${name.replace(/["\\]/g, '\\$&')}"`);

export const withOffset = (name: string, offset: number): string =>
  offset === 0 ? name : `${name}${offset > 0 ? '+' : ''}${offset}`;
