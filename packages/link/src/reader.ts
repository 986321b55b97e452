// Reads a little-endian file. Whatever lies outside the file is an error that names it.
import type { GiselError } from '@gisel/core';
import { errorIn, needsRealLinker } from './errors.js';
import { type Counted, LONGEST_NAME, MOST_SHARING, type Totals } from './limits.js';

export interface InputFile {
  /** For messages. */
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** A part of a file. */
export interface Extent {
  readonly offset: number;
  readonly size: number;
}

const startsWith = (bytes: Uint8Array, text: string): boolean =>
  Array.from(text).every((char, i) => bytes[i] === char.charCodeAt(0));

export const isElf = (bytes: Uint8Array): boolean => startsWith(bytes, '\x7fELF');
/** An object for x86-64, or one with the header that allows more sections. */
export const isCoff = (bytes: Uint8Array): boolean =>
  startsWith(bytes, '\x64\x86') || startsWith(bytes, '\0\0\xff\xff');
/** A program or a DLL. */
export const isPe = (bytes: Uint8Array): boolean => startsWith(bytes, 'MZ');
export const baseName = (path: string): string => path.replace(/^.*[/\\]/s, '');
export const isModuleDefinition = (name: string): boolean => /\.def$/i.test(name);

/** Says what a file is, as it is not what was `expected`. */
export function refusalOf({ name, bytes }: InputFile, expected: string): GiselError {
  if (startsWith(bytes, '!<arch>') || startsWith(bytes, '!<thin>')) return needsRealLinker(name, 'a static archive');
  if (startsWith(bytes, 'BC\xc0\xde')) return errorIn(name, 'this is LLVM bitcode', 'turn it into text with llvm-dis');
  if (startsWith(bytes, '\xcf\xfa\xed\xfe')) return needsRealLinker(name, 'a Mach-O file');
  const system = isElf(bytes) ? 'Linux' : isCoff(bytes) || isPe(bytes) ? 'Windows' : undefined;
  if (system) return errorIn(name, `this is no ${expected}`, `it is for ${system}, and the program is not`);
  const text = new TextDecoder().decode(bytes.subarray(0, 4096));
  if (/\b(GROUP|INPUT|SECTIONS|ENTRY|OUTPUT_FORMAT)\s*[({]/.test(text)) return needsRealLinker(name, 'a linker script');
  return errorIn(name, `this is no ${expected}`);
}

export class Reader {
  readonly name: string;
  protected readonly bytes: Uint8Array;
  private readonly view: DataView;
  /** How many more bytes its tables may refer to. So all that is made of a file is in proportion to its size. */
  private unread: number;

  constructor(
    { name, bytes }: InputFile,
    private readonly totals: Totals,
  ) {
    totals.add('bytes', bytes.length, name);
    this.unread = MOST_SHARING * bytes.length;
    this.name = name;
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  damaged(what: string): GiselError {
    return errorIn(this.name, `this file is damaged: ${what}`);
  }

  byte(at: number): number {
    return this.bytes[this.checked(at, 1)];
  }

  half(at: number): number {
    return this.view.getUint16(this.checked(at, 2), true);
  }

  word(at: number): number {
    return this.view.getUint32(this.checked(at, 4), true);
  }

  /** Signed. */
  long(at: number): number {
    return this.word(at) + this.view.getInt32(this.checked(at + 4, 4), true) * 2 ** 32;
  }

  /** A `long` that cannot be negative. */
  size(at: number): number {
    const size = this.long(at);
    if (size < 0) throw this.damaged('a size is impossible');
    return size;
  }

  contents({ offset, size }: Extent): Uint8Array {
    const bytes = this.bytes.subarray(this.checked(offset, size), offset + size);
    if ((this.unread -= size) >= 0) return bytes;
    throw errorIn(this.name, `its tables refer to more than the limit of ${MOST_SHARING} times its size`);
  }

  /** Calls `read` with the offset of each of `count` entries. */
  table<T>(
    what: Counted | undefined,
    offset: number,
    count: number,
    size: number,
    read: (at: number, index: number) => T,
  ): T[] {
    if (count <= 0) return [];
    this.contents({ offset, size: count * size });
    if (what) this.totals.add(what, count, this.name);
    return Array.from({ length: count }, (_, i) => read(offset + i * size, i));
  }

  /** One character is one byte. */
  string(table: Extent, at: number): string {
    const offset = this.checked(table.offset, table.size) + at;
    const rest = at < 0 ? 0 : Math.max(0, table.size - at);
    const size = this.bytes.subarray(offset, offset + Math.min(rest, LONGEST_NAME + 1)).indexOf(0);
    if (size >= 0) return String.fromCharCode(...this.contents({ offset, size }));
    if (rest <= LONGEST_NAME) throw this.damaged('a name has no end');
    throw errorIn(this.name, `a name is longer than the limit of ${LONGEST_NAME} bytes`);
  }

  protected checked(at: number, size: number): number {
    if (at >= 0 && size >= 0 && at + size <= this.bytes.length) return at;
    throw this.damaged('it ends too soon');
  }
}
