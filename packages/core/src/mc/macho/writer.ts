// Writes a relocatable Mach-O file: a header, four load commands, the sections, their relocations, and the symbols.
import { type McSymbol, type Section, SectionFlag } from '../../contracts/mc-symbols.js';
import { GiselError, type SourceFile } from '../../diagnostics.js';
import { alignUp } from '../../support/math.js';
import { Bytes } from '../bytes.js';
import type { ObjectContents } from '../object-format.js';
import type { SectionContents } from '../section-contents.js';
import { type BuildVersion, packed } from './build-version.js';
import type { MachODescription } from './description.js';
import { type RelocationEntry, Relocator } from './relocations.js';
import { LONGEST_NAME, type MachOSection, headerFlags } from './sections.js';
import { type Descriptions, type SectionPlace, SymbolList, encodeSymbols } from './symbols.js';

const [MAGIC, OBJECT_FILE, SUBSECTIONS_VIA_SYMBOLS, ANY_ACCESS] = [0xfeedfacf, 1, 0x2000, 7];
const Command = { segment: 0x19, buildVersion: 0x32, symbols: 0x2, symbolGroups: 0xb };
const Size = { header: 32, segment: 72, section: 80, buildVersion: 24, symbols: 24, symbolGroups: 80, relocation: 8 };
const [MOST_SECTIONS, MOST_SYMBOLS] = [0xff, 2 ** 24];

/** What a file says beyond its contents. */
export interface FileInfo {
  readonly description: MachODescription;
  readonly source: SourceFile;
  readonly version: BuildVersion;
  readonly symbols: Descriptions;
  /** The linker may move or drop each atom by itself. */
  readonly hasSubsections: boolean;
}

interface PlacedSection extends SectionPlace {
  readonly contents: SectionContents;
  relocations: readonly RelocationEntry[];
}

const isZeroFilled = ({ header }: SectionContents): boolean => header.type === 'zeros';

export class MachOWriter {
  private readonly out = new Bytes(true);
  private readonly sections = new Map<Section, PlacedSection>();
  private memorySize = 0;
  private fileSize = 0;

  constructor(private readonly info: FileInfo) {}

  write({ sections, symbols, relocations }: ObjectContents): Uint8Array {
    const { out, info } = this;
    const placeOf = (section: Section): PlacedSection => this.sections.get(section) as PlacedSection;
    this.layOut(sections);
    const list = new SymbolList(symbols);
    const relocator = new Relocator(info.description, info.source, list, placeOf);
    for (const [section, own] of relocations) placeOf(section.header).relocations = relocator.entriesFor(section, own);
    const groups = list.groups();
    const listed = groups.flat();
    if (listed.length > MOST_SYMBOLS) throw new GiselError(`a Mach-O file holds at most ${MOST_SYMBOLS} symbols`);
    const { entries, strings } = encodeSymbols(listed, info.symbols, placeOf);

    const segmentSize = Size.segment + sections.length * Size.section;
    const commandsSize = segmentSize + Size.buildVersion + Size.symbols + Size.symbolGroups;
    const start = Size.header + commandsSize;
    const flags = info.hasSubsections ? SUBSECTIONS_VIA_SYMBOLS : 0;
    this.words(MAGIC, info.description.cpuType, 0, OBJECT_FILE, Object.keys(Command).length, commandsSize, flags, 0);
    const symbolsStart = this.segment(segmentSize, start);
    const { platform, oldest, sdk } = info.version;
    this.words(Command.buildVersion, Size.buildVersion, platform.number, packed(oldest), packed(sdk), 0);
    this.words(
      Command.symbols,
      Size.symbols,
      symbolsStart,
      listed.length,
      symbolsStart + entries.length,
      strings.length,
    );
    const [local, exported, imported] = groups.map(({ length }) => length);
    this.words(Command.symbolGroups, Size.symbolGroups, 0, local, local, exported, local + exported, imported);

    out.skip(start - out.length);
    for (const { contents, address } of this.sections.values()) {
      if (isZeroFilled(contents)) continue;
      out.skip(start + address - out.length);
      out.append(contents.bytes.contents);
    }
    out.align(8);
    this.relocations(new Map(listed.map((symbol, index) => [symbol, index])));
    out.append(entries.contents);
    out.append(strings.contents);
    return out.contents;
  }

  /** What takes no room in the file comes last. */
  private layOut(sections: readonly SectionContents[]): void {
    if (sections.length > MOST_SECTIONS) throw new GiselError(`a Mach-O file holds at most ${MOST_SECTIONS} sections`);
    for (const contents of sections.toSorted((a, b) => Number(isZeroFilled(a)) - Number(isZeroFilled(b)))) {
      const address = alignUp(this.memorySize, contents.align);
      this.sections.set(contents.header, { contents, address, ordinal: this.sections.size + 1, relocations: [] });
      this.memorySize = address + contents.size;
      if (!isZeroFilled(contents)) this.fileSize = this.memorySize;
    }
  }

  /** One without a name holds every section. Returns where their relocations end. */
  private segment(size: number, start: number): number {
    const { out } = this;
    this.words(Command.segment, size);
    this.name('');
    for (const value of [0, this.memorySize, start, this.fileSize]) out.integer(8, value);
    this.words(ANY_ACCESS, ANY_ACCESS, this.sections.size, 0);
    let next = alignUp(start + this.fileSize, 8);
    for (const { contents, address, relocations } of this.sections.values()) {
      const { header, align, flags } = contents;
      for (const name of header.name.split(',').reverse()) this.name(name);
      out.integer(8, address).integer(8, contents.size);
      this.words(isZeroFilled(contents) ? 0 : start + address, Math.log2(align));
      this.words(relocations.length > 0 ? next : 0, relocations.length);
      this.words(headerFlags(header as MachOSection, (flags & SectionFlag.Execute) !== 0), 0, 0, 0);
      next += relocations.length * Size.relocation;
    }
    return next;
  }

  private relocations(indices: ReadonlyMap<McSymbol, number>): void {
    for (const { relocations } of this.sections.values()) {
      for (const { offset, target, type, size, pcRelative = false } of relocations) {
        const isExternal = typeof target !== 'number';
        const form = (type << 4) | (Number(isExternal) << 3) | (Math.log2(size) << 1) | Number(pcRelative);
        this.out.integer(4, offset).integer(4, (form << 24) | (isExternal ? (indices.get(target) as number) : target));
      }
    }
  }

  private words(...values: number[]): void {
    for (const value of values) this.out.integer(4, value);
  }

  private name(text: string): void {
    for (let i = 0; i < LONGEST_NAME; i++) this.out.integer(1, i < text.length ? text.charCodeAt(i) : 0);
  }
}
