/**
 * Quoted text. A string of LLVM IR is a sequence of bytes: `\XX` gives one, and other characters give their UTF-8.
 * As a JavaScript string, a byte that is not part of valid UTF-8 is the lone surrogate U+DC00 + byte, so none is lost.
 */

const RAW_BYTE_BASE = 0xdc00;
const BACKSLASH = 92;
const ESCAPE_RUN = /(?:\\[89A-Fa-f][\dA-Fa-f])+|\\[\dA-Fa-f]{2}|\\\\/g;
const UTF8_SEQUENCE =
  /\\(?:[CD].|E.\\[89AB].|F.\\[89AB].\\[89AB].)\\[89AB].|\\../gi; /* one character's escapes, or a stray byte */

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

export function decodeString(raw: string): string {
  if (!raw.includes('\\')) return raw;
  return raw.replace(ESCAPE_RUN, (run) => (run === '\\\\' ? '\\' : run.replace(UTF8_SEQUENCE, decodeCharacter)));
}

function decodeCharacter(escapes: string): string {
  try {
    return decodeURIComponent(escapes.replaceAll('\\', '%'));
  } catch {
    return String.fromCharCode(...Array.from(decodeBytes(escapes), (byte) => RAW_BYTE_BASE + byte));
  }
}

/** A name with its sigil, for messages. */
export function showName(sigil: string, name: string | number): string {
  return sigil + (typeof name === 'number' || /^[-\w$.]+$/.test(name) ? String(name) : JSON.stringify(name));
}
