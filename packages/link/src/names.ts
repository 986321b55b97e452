// A name is kept as a string with one character for each byte.

const CHUNK = 2 ** 12;

export function nameOfBytes(bytes: Uint8Array): string {
  let name = '';
  for (let at = 0; at < bytes.length; at += CHUNK)
    name += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + CHUNK)) as string;
  return name;
}

export const bytesOfName = (name: string): Uint8Array => Uint8Array.from(name, (char) => char.charCodeAt(0));

/** In UTF-8. */
export const nameOfText = (text: string): string => nameOfBytes(new TextEncoder().encode(text));

/** A name as text. */
export const shown = (name: string): string => new TextDecoder().decode(bytesOfName(name));

export const baseName = (path: string): string =>
  path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
