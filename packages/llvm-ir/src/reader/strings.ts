// Quoted text. A string of LLVM IR is a sequence of bytes: `\XX` gives one, and any other stands for itself.
import { type ByteString, toByteString } from '@gisel/core';

const BACKSLASH = 92;

function hexDigit(code: number): number {
  if (code >= 48 && code <= 57) return code - 48;
  const lower = code | 32;
  return lower >= 97 && lower <= 102 ? lower - 87 : -1;
}

export function decodeBytes(raw: ByteString): Uint8Array {
  const bytes = new Uint8Array(raw.length);
  let length = 0;
  for (let at = 0; at < raw.length; at++) {
    const code = raw.charCodeAt(at);
    const escaped =
      code === BACKSLASH ? (hexDigit(raw.charCodeAt(at + 1)) << 4) | hexDigit(raw.charCodeAt(at + 2)) : -1;
    bytes[length++] = escaped >= 0 ? escaped : code;
    if (escaped >= 0) at += 2;
    else if (code === BACKSLASH && raw[at + 1] === '\\') at++;
  }
  return bytes.subarray(0, length);
}

export const decodeString = (raw: ByteString): ByteString =>
  raw.includes('\\') ? toByteString(decodeBytes(raw)) : raw;
