// In machine IR, one character of a name is one byte. In text, a byte that is not part of valid UTF-8 is the lone
// surrogate U+DC00 + byte.
const RAW_BYTE_BASE = 0xdc00;

export function textToBytes(text: string): string {
  return text.replace(/[\u0080-\u{10ffff}]/gu, (character) => {
    const byte = character.charCodeAt(0) - RAW_BYTE_BASE;
    return String.fromCharCode(...(byte >= 0x80 && byte <= 0xff ? [byte] : new TextEncoder().encode(character)));
  });
}

export function bytesToText(bytes: string): string {
  return bytes.replace(/[\x80-\xff]+/g, (run) => {
    try {
      return decodeURIComponent(run.replace(/[^]/g, (byte) => `%${byte.charCodeAt(0).toString(16)}`));
    } catch {
      return run.replace(/[^]/g, (byte) => String.fromCharCode(RAW_BYTE_BASE + byte.charCodeAt(0)));
    }
  });
}
