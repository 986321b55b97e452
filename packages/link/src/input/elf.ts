// Reads the tables of a little-endian, 64-bit ELF file. Whatever lies outside the file is an error that names it.
/* eslint-disable @typescript-eslint/no-unsafe-enum-assignment -- a file may hold values that the enums do not name */
import type { GiselError } from '@gisel/core';
import {
  type Binding,
  FileType,
  Index,
  SECTION_HEADER_SIZE,
  SYMBOL_SIZE,
  SectionType,
  type SymbolType,
} from '../elf.js';
import { errorIn, needsRealLinker } from '../errors.js';

export interface InputFile {
  /** For messages. */
  readonly name: string;
  readonly bytes: Uint8Array;
}

export interface SectionHeader {
  readonly name: string;
  readonly type: SectionType;
  readonly flags: number;
  readonly offset: number;
  readonly size: number;
  readonly link: number;
  readonly info: number;
  readonly align: number;
}

export interface SymbolEntry {
  readonly name: string;
  readonly binding: Binding;
  readonly type: SymbolType;
  readonly isHidden: boolean;
  /** The index of its section, if it is in one. */
  readonly section: number | undefined;
  readonly reserved: Index | undefined;
  readonly value: number;
  readonly size: number;
}

const startsWith = (bytes: Uint8Array, text: string): boolean =>
  Array.from(text).every((char, i) => bytes[i] === char.charCodeAt(0));

export const isElf = (bytes: Uint8Array): boolean => startsWith(bytes, '\x7fELF');

function refusalOf({ name, bytes }: InputFile): GiselError {
  if (startsWith(bytes, '!<arch>') || startsWith(bytes, '!<thin>')) return needsRealLinker(name, 'a static archive');
  if (startsWith(bytes, 'BC\xc0\xde')) return errorIn(name, 'this is LLVM bitcode', 'turn it into text with llvm-dis');
  const text = new TextDecoder().decode(bytes.subarray(0, 4096));
  if (/\b(GROUP|INPUT|SECTIONS|ENTRY|OUTPUT_FORMAT)\s*[({]/.test(text)) return needsRealLinker(name, 'a linker script');
  return errorIn(name, 'this is no ELF object file or shared library');
}

/** No name in a table is longer, so that reading all of them takes time in proportion to the file. */
const LONGEST_NAME = 2 ** 16;

export class ElfReader {
  readonly name: string;
  readonly type: FileType;
  readonly machine: number;
  readonly sections: readonly SectionHeader[];
  private readonly bytes: Uint8Array;
  private readonly view: DataView;

  constructor(file: InputFile) {
    const { name, bytes } = file;
    if (!isElf(bytes)) throw refusalOf(file);
    this.name = name;
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    if (bytes[4] !== 2 || bytes[5] !== 1) throw errorIn(name, 'only little-endian, 64-bit files can be linked');
    this.type = this.half(16);
    this.machine = this.half(18);
    if (this.type !== FileType.Relocatable && this.type !== FileType.Shared)
      throw errorIn(name, 'this is a program, and no object file');
    this.sections = this.readSections();
  }

  damaged(what: string): GiselError {
    return errorIn(this.name, `this file is damaged: ${what}`);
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

  section(index: number): SectionHeader {
    const header = this.sections.at(index);
    if (!header) throw this.damaged(`it has no section ${index}`);
    return header;
  }

  contents({ offset, size }: Pick<SectionHeader, 'offset' | 'size'>): Uint8Array {
    return this.bytes.subarray(this.checked(offset, size), offset + size);
  }

  /** One character is one byte. */
  string(table: Pick<SectionHeader, 'offset' | 'size'>, at: number): string {
    const rest = this.contents(table).subarray(at, at + LONGEST_NAME);
    const end = rest.indexOf(0);
    if (end < 0) throw this.damaged(`a name has no end within ${LONGEST_NAME} bytes`);
    return String.fromCharCode(...rest.subarray(0, end));
  }

  /** Calls `read` with the offset of each entry of a table. */
  entries<T>(table: SectionHeader, size: number, read: (at: number, index: number) => T): T[] {
    return Array.from({ length: this.contents(table).length / size }, (_, i) => read(table.offset + i * size, i));
  }

  symbols(type: SectionType): SymbolEntry[] {
    const table = this.sections.find((header) => header.type === type);
    if (!table) return [];
    const extended = this.sections.find((header) => header.type === SectionType.ExtendedIndices);
    const names = this.section(table.link);
    return this.entries(table, SYMBOL_SIZE, (at, i) => {
      const [info, other] = [this.bytes[at + 4], this.bytes[at + 5]];
      const index = this.half(at + 6) as Index;
      const isExtended = extended !== undefined && index === Index.Extended;
      const isReserved = !isExtended && (index === Index.Undefined || index >= Index.FirstReserved);
      return {
        name: this.string(names, this.word(at)),
        binding: info >> 4,
        type: info & 15,
        isHidden: (other & 3) === 1 || (other & 3) === 2,
        section: isReserved ? undefined : isExtended ? this.word(extended.offset + 4 * i) : index,
        reserved: isReserved ? index : undefined,
        value: this.long(at + 8),
        size: this.long(at + 16),
      };
    });
  }

  private readSections(): SectionHeader[] {
    const table = this.long(40);
    const count = this.half(60) || (table === 0 ? 0 : this.long(table + 32));
    const start = (index: number): number => table + index * SECTION_HEADER_SIZE;
    this.checked(table, count * SECTION_HEADER_SIZE);
    const index = this.half(62) as Index;
    const namesAt = start(index === Index.Extended ? this.word(table + 40) : index);
    const names = { offset: this.long(namesAt + 24), size: this.long(namesAt + 32) };
    return Array.from({ length: count }, (_, i) => {
      const at = start(i);
      const [size, align] = [this.long(at + 32), this.long(at + 48) || 1];
      if (size < 0 || !Number.isInteger(Math.log2(align)))
        throw this.damaged(`section ${i} has an impossible size or alignment`);
      const [link, info] = [this.word(at + 40), this.word(at + 44)];
      return {
        name: this.string(names, this.word(at)),
        type: this.word(at + 4),
        flags: this.word(at + 8),
        offset: this.long(at + 24),
        size,
        link,
        info,
        align,
      };
    });
  }

  private checked(at: number, size: number): number {
    if (at >= 0 && size >= 0 && at + size <= this.bytes.length) return at;
    throw this.damaged('it ends too soon');
  }
}
