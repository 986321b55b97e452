/**
 * Quoted text. A string of LLVM IR is a sequence of bytes: `\XX` gives one, and other characters give their UTF-8.
 * The lone surrogates U+DC80 to U+DCFF stand for the bytes of a file that were not valid UTF-8, so none is lost.
 */

const RAW_BYTE_BASE = 0xdc00;
const BACKSLASH = 92;

function hexDigit(code: number): number {
  if (code >= 48 && code <= 57) return code - 48;
  const lower = code | 32;
  return lower >= 97 && lower <= 102 ? lower - 87 : -1;
}

export function decodeBytes(raw: string): Uint8Array {
  const bytes = new Uint8Array(/[\u0080-\uffff]/.test(raw) ? raw.length * 3 : raw.length);
  let length = 0;
  for (let at = 0; at < raw.length; at++) {
    const code = raw.codePointAt(at) ?? 0;
    if (code === BACKSLASH) {
      const byte = (hexDigit(raw.charCodeAt(at + 1)) << 4) | hexDigit(raw.charCodeAt(at + 2));
      bytes[length++] = byte >= 0 ? byte : BACKSLASH;
      if (byte >= 0) at += 2;
      else if (raw[at + 1] === '\\') at++;
    } else if (code < 0x80 || code >> 7 === (RAW_BYTE_BASE + 0x80) >> 7) {
      bytes[length++] = code;
    } else {
      length += new TextEncoder().encodeInto(String.fromCodePoint(code), bytes.subarray(length)).written;
      if (code > 0xffff) at++;
    }
  }
  return bytes.subarray(0, length);
}

/** One character for each byte, which is how core holds names. */
export function decodeString(raw: string): string {
  if (!/[\\\u0080-\uffff]/.test(raw)) return raw;
  return Array.from(decodeBytes(raw), (byte) => String.fromCharCode(byte)).join('');
}
