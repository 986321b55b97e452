// The layout of a COFF object as bytes: its header, and its tables of sections, relocations, symbols and strings.
import { bytesOf } from '../../support/byte-string.js';
import { Bytes } from '../bytes.js';
import { Characteristic } from './sections.js';

export const StorageClass = { external: 2, static: 3, file: 103, weak: 105 };
export const [UNDEFINED, ABSOLUTE, DEBUG] = [0, -1, -2];

export interface FileSymbol {
  readonly name: string;
  /** A number is a reserved one. */
  readonly section: FileSection | number;
  readonly value: number;
  readonly storageClass: number;
  readonly isFunction?: boolean;
  /** What a weak symbol stands for if no file defines it. */
  readonly fallback?: FileSymbol;
}

export interface FileRelocation {
  readonly offset: number;
  readonly type: number;
  readonly symbol: FileSymbol;
}

export class FileSection {
  readonly symbol: FileSymbol;
  relocations: readonly FileRelocation[] = [];
  /** Of a comdat. It has a `key` symbol, or is kept with a `leader`, or goes by its own name. */
  comdat: { readonly selection: number; readonly key?: FileSymbol; readonly leader?: FileSection } | undefined =
    undefined;

  /** `size` may be more than that of `bytes`, in a section of zeros. */
  constructor(
    readonly name: string,
    readonly number: number,
    readonly characteristics: number,
    readonly bytes: Uint8Array,
    readonly size: number,
  ) {
    this.symbol = { name, section: this, value: 0, storageClass: StorageClass.static };
  }
}

/** Any more need the "big object" format, whose section numbers have 32 bits. */
const MOST_SECTIONS = 0xfeff;
const BIG_OBJECT_ID = [0xc7, 0xa1, 0xba, 0xd1, 0xee, 0xba, 0xa9, 0x4b, 0xaf, 0x20, 0xfa, 0xf6, 0x6a, 0xa4, 0xdc, 0xb8];
const MOST_RELOCATIONS = 0xffff;
const SECTION_HEADER_SIZE = 40;
const SHORT_NAME = 8;
const FUNCTION = 0x20;
const WEAK_ALIAS = 3;
const BASE64 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';

/** A section header has room for seven decimal digits of an offset into the strings, or for six in base 64. */
function referenceTo(offset: number): string {
  if (offset < 1e7) return `/${offset}`;
  return `//${Array.from({ length: 6 }, (_, i) => BASE64[Math.floor(offset / 64 ** (5 - i)) % 64]).join('')}`;
}

const padded = (text: string, size: number): Uint8Array => bytesOf(text.padEnd(size, '\0'));

export class CoffFile {
  private readonly out = new Bytes(true);
  private readonly table = new Bytes(true);
  private readonly strings = new Bytes(true);
  private readonly offsets = new Map<string, number>();
  private readonly indices = new Map<FileSymbol, number>();
  private readonly isBig: boolean;
  private readonly recordSize: number;

  constructor(
    private readonly machine: number,
    private readonly sections: readonly FileSection[],
  ) {
    this.isBig = sections.length > MOST_SECTIONS;
    this.recordSize = this.isBig ? 20 : 18;
    this.strings.skip(4);
  }

  write(fileName: string, symbols: Iterable<FileSymbol>): Uint8Array {
    const { out, sections, strings, table } = this;
    this.addFileName(fileName);
    for (const section of sections) this.addSectionSymbol(section);
    for (const symbol of symbols) this.addSymbol(symbol);

    const tableFields = this.writeHeader();
    const headers = new Bytes(true);
    const headersStart = out.skip(SECTION_HEADER_SIZE * sections.length);
    for (const section of sections) this.writeSection(section, headers);
    out.contents.set(headers.contents, headersStart);
    out.set(tableFields, 4, out.length);
    out.set(tableFields + 4, 4, table.length / this.recordSize);
    strings.set(0, 4, strings.length);
    out.append(table.contents);
    out.append(strings.contents);
    return out.contents;
  }

  /** Returns where the offset and the length of the symbol table go. There is no time stamp. */
  private writeHeader(): number {
    const { out, machine, sections } = this;
    if (!this.isBig) return out.integer(2, machine).integer(2, sections.length).integer(4, 0).skip(12);
    out.integer(2, 0).integer(2, 0xffff).integer(2, 2).integer(2, machine).integer(4, 0).append(BIG_OBJECT_ID);
    out.skip(16);
    return out.integer(4, sections.length).skip(8);
  }

  private writeSection({ name, characteristics, bytes, size, relocations, comdat }: FileSection, header: Bytes): void {
    const { out } = this;
    const isLong = name.length > SHORT_NAME || name.startsWith('/');
    header.append(padded(isLong ? referenceTo(this.offsetOf(name)) : name, SHORT_NAME));
    header
      .integer(8, 0)
      .integer(4, size)
      .integer(4, bytes.length > 0 ? out.length : 0);
    out.append(bytes);
    header.integer(4, relocations.length > 0 ? out.length : 0).integer(4, 0);
    // A first entry then holds the count, with itself.
    const overflows = relocations.length >= MOST_RELOCATIONS;
    if (overflows) out.integer(4, relocations.length + 1).skip(6);
    for (const { offset, symbol, type } of relocations)
      out
        .integer(4, offset)
        .integer(4, this.indices.get(symbol) as number)
        .integer(2, type);
    header.integer(2, Math.min(relocations.length, MOST_RELOCATIONS)).integer(2, 0);
    header.integer(
      4,
      characteristics | (comdat ? Characteristic.comdat : 0) | (overflows ? Characteristic.manyRelocations : 0),
    );
  }

  private addFileName(name: string): void {
    const { recordSize } = this;
    const count = Math.min(255, Math.ceil(name.length / recordSize));
    this.addRecord({ name: '.file', section: DEBUG, value: 0, storageClass: StorageClass.file }, count);
    this.table.append(padded(name.slice(0, count * recordSize), count * recordSize));
  }

  /** A linker takes the next symbol in the section for the key of its comdat. */
  private addSectionSymbol({ symbol, size, relocations, comdat }: FileSection): void {
    const { table } = this;
    const leader = comdat?.leader?.number ?? 0;
    this.addRecord(symbol, 1);
    table.integer(4, size).integer(2, Math.min(relocations.length, MOST_RELOCATIONS)).skip(6);
    table
      .integer(2, leader & 0xffff)
      .integer(2, comdat?.selection ?? 0)
      .integer(2, leader >>> 16);
    table.align(this.recordSize);
    if (comdat?.key) this.addSymbol(comdat.key);
  }

  private addSymbol(symbol: FileSymbol): void {
    const { fallback } = symbol;
    if (this.indices.has(symbol)) return;
    if (fallback) this.addSymbol(fallback);
    this.addRecord(symbol, fallback ? 1 : 0);
    if (fallback)
      this.table
        .integer(4, this.indices.get(fallback) as number)
        .integer(4, WEAK_ALIAS)
        .align(this.recordSize);
  }

  /** So many auxiliary records must follow. */
  private addRecord(symbol: FileSymbol, auxiliary: number): void {
    const { table } = this;
    const { name, section, value, storageClass, isFunction } = symbol;
    this.indices.set(symbol, table.length / this.recordSize);
    if (name.length > SHORT_NAME) table.integer(4, 0).integer(4, this.offsetOf(name));
    else table.append(padded(name, SHORT_NAME));
    table.integer(4, value).integer(this.isBig ? 4 : 2, typeof section === 'number' ? section : section.number);
    table
      .integer(2, isFunction ? FUNCTION : 0)
      .integer(1, storageClass)
      .integer(1, auxiliary);
  }

  private offsetOf(name: string): number {
    let offset = this.offsets.get(name);
    if (offset === undefined) this.offsets.set(name, (offset = this.strings.string(name)));
    return offset;
  }
}
