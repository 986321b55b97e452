// Names and strings in LLVM IR, and in object files, are bytes that need not be UTF-8. They are held in strings of one
// character for each byte, which can be compared, hashed and searched.

/** A string in which each character is one byte. Text is held as its UTF-8. */
export type ByteString = string;

export function toByteString(data: string | Uint8Array): ByteString {
  if (typeof data === 'string')
    return data.replace(/[\x80-\uffff]+/g, (run) => toByteString(new TextEncoder().encode(run)));
  // On the web, "latin1" is Windows-1252, which gives some bytes a character of another code.
  return new TextDecoder('latin1')
    .decode(data)
    .replace(/[\u0100-\uffff]/g, (_, at: number) => String.fromCharCode(data[at]));
}

export const bytesOf = (bytes: ByteString): Uint8Array => Uint8Array.from(bytes, (byte) => byte.charCodeAt(0));

/** For showing: what is not UTF-8 becomes U+FFFD. */
export const fromByteString = (bytes: ByteString): string =>
  /[\x80-\xff]/.test(bytes) ? new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytesOf(bytes)) : bytes;
