// Reads the tables of a little-endian, 64-bit ELF file. Whatever lies outside the file is an error that names it.
/* eslint-disable @typescript-eslint/no-unsafe-enum-assignment -- a file may hold values that the enums do not name */
import { SectionType, type SymbolType } from '../kinds.js';
import { type Binding, FileType, Index, SECTION_HEADER_SIZE, SYMBOL_SIZE } from './format.js';
import { errorIn } from '../errors.js';
import type { Counted, Totals } from '../limits.js';
import { type InputFile, Reader, isElf, refusalOf } from '../reader.js';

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

export class ElfReader extends Reader {
  readonly type: FileType;
  readonly machine: number;
  readonly sections: readonly SectionHeader[];

  constructor(file: InputFile, totals: Totals) {
    super(file, totals);
    const { name, bytes } = file;
    if (!isElf(bytes)) throw refusalOf(file, 'ELF object file or shared library');
    if (bytes[4] !== 2 || bytes[5] !== 1) throw errorIn(name, 'only little-endian, 64-bit files can be linked');
    this.type = this.half(16);
    this.machine = this.half(18);
    if (this.type !== FileType.Relocatable && this.type !== FileType.Shared)
      throw errorIn(name, 'this is a program, and no object file');
    this.sections = this.readSections();
  }

  section(index: number): SectionHeader {
    const header = this.sections.at(index);
    if (!header) throw this.damaged(`it has no section ${index}`);
    return header;
  }

  ofType(type: SectionType): SectionHeader | undefined {
    return this.sections.find((header) => header.type === type);
  }

  /** Calls `read` with the offset of each entry of a table. */
  entries<T>(
    what: Counted | undefined,
    table: SectionHeader,
    size: number,
    read: (at: number, index: number) => T,
  ): T[] {
    return this.table(what, table.offset, Math.floor(table.size / size), size, read);
  }

  symbols(type: SectionType): SymbolEntry[] {
    const table = this.ofType(type);
    if (!table) return [];
    const extended = this.ofType(SectionType.ExtendedIndices);
    const names = this.section(table.link);
    return this.entries('symbols', table, SYMBOL_SIZE, (at, i) => {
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
        size: this.size(at + 16),
      };
    });
  }

  private readSections(): SectionHeader[] {
    const table = this.long(40);
    const count = this.half(60) || (table === 0 ? 0 : this.long(table + 32));
    const index = this.half(62) as Index;
    const namesAt = table + SECTION_HEADER_SIZE * (index === Index.Extended ? this.word(table + 40) : index);
    const names = { offset: this.long(namesAt + 24), size: this.long(namesAt + 32) };
    return this.table('sections', table, count, SECTION_HEADER_SIZE, (at, i) => {
      const [size, align] = [this.size(at + 32), this.long(at + 48) || 1];
      if (!Number.isInteger(Math.log2(align))) throw this.damaged(`section ${i} has an impossible alignment`);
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
}
