// A relocatable ELF file: its sections, symbols and relocations, and their layout as bytes.
import { alignUp } from '../../support/math.js';
import type { ElfFormat, RelocationEntry } from '../formats.js';
import { type Section, SectionFlag, SectionType, holdsZeros } from '../sections.js';
import { Bytes } from './bytes.js';

export enum Binding {
  Local,
  Global,
  Weak,
}

export enum SymbolType {
  None,
  Object,
  Function,
  Section,
  File,
  ThreadLocal = 6,
}

const ABSOLUTE = 0xfff1;
export const COMMON = 0xfff2;
/** Section indices from here up do not fit in a header or a symbol, and are given elsewhere. */
const FIRST_RESERVED = 0xff00;
const EXTENDED = 0xffff;
const COMDAT = 1;

export class ElfSymbol {
  binding = Binding.Local;
  type = SymbolType.None;
  visibility = 0;
  /** A number is a reserved index; 0 means undefined. */
  section: ElfSection | number = 0;
  value = 0;
  size = 0;
  index = 0;

  constructor(readonly name: string) {}

  get isLocal(): boolean {
    return this.binding === Binding.Local;
  }
}

interface ElfRelocation extends RelocationEntry {
  readonly symbol: ElfSymbol;
}

export class ElfSection {
  readonly relocations: ElfRelocation[] = [];
  readonly symbol = new ElfSymbol('');
  align = 1;
  /** Of a section of zeros, which has no bytes. */
  zeros = 0;
  index = 0;
  link = 0;
  info = 0;

  constructor(
    readonly header: Section,
    readonly bytes: Bytes,
  ) {
    this.symbol.type = SymbolType.Section;
    this.symbol.section = this;
  }

  /** Pads to `align`, and returns the offset reached. */
  alignTo(align: number, fill?: number): number {
    this.align = Math.max(this.align, align);
    if (!holdsZeros(this.header)) return this.bytes.align(align, fill);
    return (this.zeros = alignUp(this.zeros, align));
  }
}

export class ElfFile {
  private readonly sections = new Map<Section, ElfSection>();
  private readonly symbols: ElfSymbol[] = [];
  /** What `named` has made. A comdat takes its namesake here, if there is one, as its signature. */
  private readonly byName = new Map<string, ElfSymbol>();
  /** All sections in the order of their headers, as `write` finds them. */
  private readonly table: ElfSection[] = [];

  constructor(
    private readonly format: ElfFormat,
    readonly explicitAddends: boolean,
    /** 4 or 8. */
    private readonly wordSize: number,
    private readonly littleEndian: boolean,
    sourceName: string,
  ) {
    Object.assign(this.addSymbol(sourceName), { type: SymbolType.File, section: ABSOLUTE });
  }

  section(header: Section): ElfSection {
    let section = this.sections.get(header);
    if (!section) {
      this.sections.set(header, (section = new ElfSection(header, new Bytes(this.littleEndian))));
      this.symbols.push(section.symbol);
    }
    return section;
  }

  addSymbol(name: string): ElfSymbol {
    const symbol = new ElfSymbol(name);
    this.symbols.push(symbol);
    return symbol;
  }

  /** The one symbol of this name that other files may know. */
  named(name: string): ElfSymbol {
    let symbol = this.byName.get(name);
    if (!symbol) {
      this.byName.set(name, (symbol = this.addSymbol(name)));
      symbol.binding = Binding.Global;
    }
    return symbol;
  }

  write(flags: number, osAbi: readonly number[]): Uint8Array {
    const { wordSize } = this;
    this.addHeader({ name: '', type: 0, flags: 0 }, 0);
    const strings = this.addHeader({ name: '.strtab', type: SectionType.Strings, flags: 0 }, 1);
    strings.bytes.string('');
    const symbolTable = this.addHeader(
      { name: '.symtab', type: SectionType.Symbols, flags: 0, entrySize: 8 + 2 * wordSize },
      wordSize,
    );
    symbolTable.link = strings.index;

    // A group's header must come before those of its members.
    const groups = new Map<string, { section: ElfSection; signature: ElfSymbol }>();
    for (const { group } of this.sections.keys()) {
      if (group === undefined || groups.has(group)) continue;
      const section = this.addHeader({ name: '.group', type: SectionType.Group, flags: 0, entrySize: 4 }, 4);
      section.link = symbolTable.index;
      section.bytes.integer(4, COMDAT);
      groups.set(group, {
        section,
        signature: this.byName.get(group) ?? Object.assign(this.addSymbol(group), { section }),
      });
    }
    for (const section of this.sections.values()) section.index = this.table.push(section) - 1;
    this.writeSymbols(symbolTable, strings.bytes);
    for (const section of this.sections.values()) {
      const members =
        section.relocations.length > 0 ? [section, this.writeRelocations(section, symbolTable)] : [section];
      const group = section.header.group === undefined ? undefined : groups.get(section.header.group);
      for (const { index } of members) group?.section.bytes.integer(4, index);
    }
    for (const { section, signature } of groups.values()) section.info = signature.index;
    return this.layOut(strings, flags, osAbi);
  }

  private addHeader(header: Section, align: number): ElfSection {
    const section = new ElfSection(header, new Bytes(this.littleEndian));
    section.align = align;
    section.index = this.table.push(section) - 1;
    return section;
  }

  private writeSymbols(table: ElfSection, strings: Bytes): void {
    const locals = [new ElfSymbol(''), ...this.symbols.filter((symbol) => symbol.isLocal)];
    table.info = locals.length;
    let extended: ElfSection | undefined;
    if (this.table.length >= FIRST_RESERVED) {
      extended = this.addHeader(
        { name: '.symtab_shndx', type: SectionType.ExtendedIndices, flags: 0, entrySize: 4 },
        4,
      );
      extended.link = table.index;
    }
    const out = table.bytes;
    [...locals, ...this.symbols.filter((symbol) => !symbol.isLocal)].forEach((symbol, index) => {
      const { name, section, value, size } = symbol;
      symbol.index = index;
      const far = typeof section !== 'number' && section.index >= FIRST_RESERVED;
      extended?.bytes.integer(4, far ? section.index : 0);
      out.integer(4, name === '' ? 0 : strings.string(name));
      if (this.wordSize === 4) out.integer(4, value).integer(4, size);
      out.integer(1, (symbol.binding << 4) | symbol.type).integer(1, symbol.visibility);
      out.integer(2, typeof section === 'number' ? section : far ? EXTENDED : section.index);
      if (this.wordSize === 8) out.integer(8, value).integer(8, size);
    });
  }

  private writeRelocations({ header, relocations, index }: ElfSection, symbolTable: ElfSection): ElfSection {
    const { wordSize, format, explicitAddends } = this;
    const section = this.addHeader(
      {
        name: `${explicitAddends ? '.rela' : '.rel'}${header.name}`,
        type: explicitAddends ? SectionType.Rela : SectionType.Rel,
        flags: SectionFlag.InfoLink | (header.flags & SectionFlag.Group),
        entrySize: (explicitAddends ? 3 : 2) * wordSize,
      },
      wordSize,
    );
    section.link = symbolTable.index;
    section.info = index;
    const symbolScale = wordSize === 4 ? 2 ** 8 : 2 ** 32;
    for (const { offset, symbol, type, addend } of format.orderRelocations?.(relocations) ?? relocations) {
      section.bytes.integer(wordSize, offset).integer(wordSize, symbol.index * symbolScale + type);
      if (explicitAddends) section.bytes.integer(wordSize, addend);
    }
    return section;
  }

  private layOut(strings: ElfSection, flags: number, osAbi: readonly number[]): Uint8Array {
    const { wordSize: word, table } = this;
    const names = table.map(({ header }) => (header.name === '' ? 0 : strings.bytes.string(header.name)));
    const overflows = table.length >= FIRST_RESERVED;
    if (overflows) table[0].zeros = table.length;

    const out = new Bytes(this.littleEndian);
    out.append([0x7f, 0x45, 0x4c, 0x46, word / 4, this.littleEndian ? 1 : 2, 1, ...osAbi]);
    out.align(16);
    const RELOCATABLE = 1;
    out.integer(2, RELOCATABLE).integer(2, this.format.machine).integer(4, 1).integer(word, 0).integer(word, 0);
    const tableOffset = out.skip(word);
    out
      .integer(4, flags)
      .integer(2, 40 + 3 * word)
      .integer(2, 0)
      .integer(2, 0);
    out
      .integer(2, 16 + 6 * word)
      .integer(2, overflows ? 0 : table.length)
      .integer(2, strings.index);

    const offsets = table.map(({ bytes, align, index }) => {
      const offset = index === 0 ? 0 : out.align(bytes.length > 0 ? align : 1);
      out.append(bytes.contents);
      return offset;
    });
    out.set(tableOffset, word, out.align(word));
    table.forEach(({ header, bytes, zeros, link, info, align }, i) => {
      out.integer(4, names[i]).integer(4, header.type).integer(word, header.flags).integer(word, 0);
      out
        .integer(word, offsets[i])
        .integer(word, bytes.length + zeros)
        .integer(4, link)
        .integer(4, info);
      out.integer(word, align).integer(word, header.entrySize ?? 0);
    });
    return out.contents.slice();
  }
}
