// Reads a little-endian file. Whatever lies outside the file is an error that names it.
import type { GiselError } from '@gisel/core';
import { errorIn, needsRealLinker } from './errors.js';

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

/** No name in a table is longer, so that reading all of them takes time in proportion to the file. */
const LONGEST_NAME = 2 ** 16;

export class Reader {
  readonly name: string;
  protected readonly bytes: Uint8Array;
  private readonly view: DataView;

  constructor({ name, bytes }: InputFile) {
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

  contents({ offset, size }: Extent): Uint8Array {
    return this.bytes.subarray(this.checked(offset, size), offset + size);
  }

  /** One character is one byte. */
  string(table: Extent, at: number): string {
    const rest = this.contents(table).subarray(at, at + LONGEST_NAME);
    const end = rest.indexOf(0);
    if (end < 0) throw this.damaged(`a name has no end within ${LONGEST_NAME} bytes`);
    return String.fromCharCode(...rest.subarray(0, end));
  }

  protected checked(at: number, size: number): number {
    if (at >= 0 && size >= 0 && at + size <= this.bytes.length) return at;
    throw this.damaged('it ends too soon');
  }
}
