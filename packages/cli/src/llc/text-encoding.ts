// Text is UTF-8, but a string in LLVM IR may hold any byte. A byte that is not part of valid UTF-8 is read as the
// lone surrogate U+DC00 + byte, and written back as itself.
import { isUtf8 } from 'node:buffer';

const RAW_BYTE_BASE = 0xdc00;
const RAW_BYTE = /([\udc80-\udcff])/u;
/** What looks like one character, or else one byte. */
const SEQUENCE = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;

export function decodeText(bytes: Uint8Array): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (isUtf8(buffer)) return buffer.toString();
  return buffer.toString('latin1').replace(SEQUENCE, (sequence) => {
    const part = Buffer.from(sequence, 'latin1');
    return isUtf8(part) ? part.toString() : String.fromCharCode(...Array.from(part, (byte) => RAW_BYTE_BASE + byte));
  });
}

export function encodeText(text: string): Uint8Array {
  const encode = (part: string, index: number): Buffer =>
    index % 2 === 0 ? Buffer.from(part) : Buffer.of(part.charCodeAt(0) - RAW_BYTE_BASE);
  return RAW_BYTE.test(text) ? Buffer.concat(text.split(RAW_BYTE).map(encode)) : Buffer.from(text);
}
