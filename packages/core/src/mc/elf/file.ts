// The layout of a relocatable ELF file as bytes: its header, and its tables of sections, symbols and relocations.
import { Bytes } from '../bytes.js';

export interface ElfSymbol {
  readonly name: string;
  /** `STB_`, `STT_` and `STV_` numbers. */
  readonly binding: number;
  readonly type: number;
  readonly visibility: number;
  /** A number is a reserved index; 0 means undefined. */
  readonly section: ElfSection | number;
  readonly value: number | bigint;
  readonly size: number;
  readonly isLocal: boolean;
  index: number;
}

export interface ElfRelocation {
  readonly offset: number;
  readonly type: number;
  readonly symbol: ElfSymbol;
  readonly addend: number;
}

export class ElfSection {
  relocations: readonly ElfRelocation[] = [];
  flags = 0;
  entrySize = 0;
  /** The size of a section that has no bytes. */
  zeros = 0;
  index = 0;
  link = 0;
  info = 0;

  constructor(
    readonly name: string,
    readonly type: number,
    readonly align: number,
    readonly bytes: Bytes,
  ) {}
}

export interface ElfHeader {
  /** 4 or 8. */
  readonly wordSize: number;
  readonly littleEndian: boolean;
  readonly machine: number;
  readonly flags: number;
  readonly osAbi: readonly number[];
  readonly explicitAddends: boolean;
}

/** Sections that the linker keeps or drops together. Without a symbol of that name, it gets one of its own. */
export interface ElfGroup {
  readonly name: string;
  readonly signature: ElfSymbol | undefined;
  readonly members: ElfSection[];
}

export const localSymbol = (name: string, type: number, section: ElfSymbol['section'], value = 0): ElfSymbol => ({
  name,
  binding: 0,
  type,
  visibility: 0,
  section,
  value,
  size: 0,
  isLocal: true,
  index: 0,
});

const Type = { symbols: 2, strings: 3, rela: 4, rel: 9, group: 17, extendedIndices: 18 };
const Flag = { infoLink: 0x40, group: 0x200 };
/** Section indices from here up do not fit in a header or a symbol, and are given elsewhere. */
const FIRST_RESERVED = 0xff00;
const EXTENDED = 0xffff;
const COMDAT = 1;
const RELOCATABLE = 1;

export class ElfFile {
  /** In the order of their headers. */
  private readonly table: ElfSection[] = [];

  constructor(private readonly header: ElfHeader) {}

  write(sections: readonly ElfSection[], symbols: readonly ElfSymbol[], groups: readonly ElfGroup[]): Uint8Array {
    const { wordSize } = this.header;
    this.add('', 0, 0);
    const strings = this.add('.strtab', Type.strings, 1);
    strings.bytes.string('');
    const symbolTable = this.add('.symtab', Type.symbols, wordSize, 8 + 2 * wordSize, strings);

    // A group's header must come before those of its members.
    const headers = groups.map(() => this.add('.group', Type.group, 4, 4, symbolTable));
    const signatures = groups.map(({ name, signature }, i) => signature ?? localSymbol(name, 0, headers[i]));
    for (const { members } of groups) for (const member of members) member.flags += Flag.group;
    for (const section of sections) section.index = this.table.push(section) - 1;
    this.writeSymbols([...new Set([...symbols, ...signatures])], symbolTable, strings.bytes);
    const relocated = sections.filter(({ relocations }) => relocations.length > 0);
    const tables = new Map(relocated.map((section) => [section, this.writeRelocations(section, symbolTable)]));
    groups.forEach(({ members }, i) => {
      headers[i].info = signatures[i].index;
      headers[i].bytes.integer(4, COMDAT);
      for (const { index } of members.flatMap((member) => [member, tables.get(member) ?? []].flat()))
        headers[i].bytes.integer(4, index);
    });
    return this.layOut(strings);
  }

  private add(name: string, type: number, align: number, entrySize = 0, link?: ElfSection): ElfSection {
    const section = new ElfSection(name, type, align, new Bytes(this.header.littleEndian));
    return Object.assign(section, { entrySize, link: link?.index ?? 0, index: this.table.push(section) - 1 });
  }

  private writeSymbols(symbols: readonly ElfSymbol[], table: ElfSection, strings: Bytes): void {
    const { wordSize } = this.header;
    const locals = [localSymbol('', 0, 0), ...symbols.filter((symbol) => symbol.isLocal)];
    table.info = locals.length;
    const extended =
      this.table.length >= FIRST_RESERVED && this.add('.symtab_shndx', Type.extendedIndices, 4, 4, table);
    const out = table.bytes;
    [...locals, ...symbols.filter((symbol) => !symbol.isLocal)].forEach((symbol, index) => {
      const { name, section, value, size } = symbol;
      symbol.index = index;
      const far = typeof section !== 'number' && section.index >= FIRST_RESERVED;
      if (extended) extended.bytes.integer(4, far ? section.index : 0);
      out.integer(4, name === '' ? 0 : strings.string(name));
      if (wordSize === 4) out.integer(4, value).integer(4, size);
      out.integer(1, (symbol.binding << 4) | symbol.type).integer(1, symbol.visibility);
      out.integer(2, typeof section === 'number' ? section : far ? EXTENDED : section.index);
      if (wordSize === 8) out.integer(8, value).integer(8, size);
    });
  }

  private writeRelocations({ name, flags, relocations, index }: ElfSection, symbolTable: ElfSection): ElfSection {
    const { wordSize, explicitAddends } = this.header;
    const [prefix, type, words] = explicitAddends ? ['.rela', Type.rela, 3] : ['.rel', Type.rel, 2];
    const section = this.add(prefix + name, type, wordSize, words * wordSize, symbolTable);
    section.flags = Flag.infoLink | (flags & Flag.group);
    section.info = index;
    const symbolScale = wordSize === 4 ? 2 ** 8 : 2 ** 32;
    for (const { offset, symbol, type, addend } of relocations) {
      section.bytes.integer(wordSize, offset).integer(wordSize, symbol.index * symbolScale + type);
      if (explicitAddends) section.bytes.integer(wordSize, addend);
    }
    return section;
  }

  private layOut(strings: ElfSection): Uint8Array {
    const { table } = this;
    const { wordSize: word, littleEndian, machine, flags, osAbi } = this.header;
    const names = table.map(({ name }) => (name === '' ? 0 : strings.bytes.string(name)));
    const overflows = table.length >= FIRST_RESERVED;
    if (overflows) table[0].zeros = table.length;

    const out = new Bytes(littleEndian);
    out.append([0x7f, 0x45, 0x4c, 0x46, word / 4, littleEndian ? 1 : 2, 1, ...osAbi]);
    out.align(16);
    out.integer(2, RELOCATABLE).integer(2, machine).integer(4, 1).integer(word, 0).integer(word, 0);
    const tableOffset = out.skip(word);
    const [headerSize, entrySize] = [40 + 3 * word, 16 + 6 * word];
    out.integer(4, flags);
    for (const half of [headerSize, 0, 0, entrySize, overflows ? 0 : table.length, strings.index]) out.integer(2, half);

    const offsets = table.map(({ bytes, align, index }) => {
      const offset = index === 0 ? 0 : out.align(bytes.length > 0 ? align : 1);
      out.append(bytes.contents);
      return offset;
    });
    out.set(tableOffset, word, out.align(word));
    table.forEach(({ type, flags, bytes, zeros, link, info, align, entrySize }, i) => {
      const size = bytes.length + zeros;
      out.integer(4, names[i]).integer(4, type).integer(word, flags).integer(word, 0);
      out.integer(word, offsets[i]).integer(word, size).integer(4, link).integer(4, info);
      out.integer(word, align).integer(word, entrySize);
    });
    return out.contents.slice();
  }
}
