// Puts the contents of an object file in ELF's terms.
import type { ElfFormat } from '../../contracts/elf.js';
import { type McSymbol, type Section, SectionFlag } from '../../contracts/mc-symbols.js';
import type { Subtarget } from '../../ir/machine.js';
import type { Module } from '../../ir/module.js';
import { Bytes } from '../bytes.js';
import { applyFixup, relocationType } from '../fixups.js';
import type { ObjectContents, Relocation } from '../object-format.js';
import type { SectionContents } from '../section-contents.js';
import { ElfFile, type ElfGroup, type ElfRelocation, ElfSection, type ElfSymbol, localSymbol } from './file.js';
import { ELF_FLAGS, ELF_TYPES } from './sections.js';

const BINDINGS = { local: 0, global: 1, weak: 2 };
const TYPES = { none: 0, object: 1, function: 2, section: 3, file: 4, 'thread-local': 6, 'indirect-function': 10 };
const VISIBILITIES = { default: 0, hidden: 2, protected: 3 };
const [UNDEFINED, ABSOLUTE, COMMON] = [0, 0xfff1, 0xfff2];
/** GNU's linker honours `SectionFlag.Retain` and indirect functions only in a file that is marked with this. */
const GNU_ABI = [3];

export class ElfWriter {
  private readonly sections = new Map<Section | undefined, { section: ElfSection; symbol: ElfSymbol }>();
  private readonly symbols = new Map<McSymbol, ElfSymbol>();
  private readonly explicitAddends: boolean;

  constructor(
    private readonly format: ElfFormat,
    private readonly module: Module,
  ) {
    this.explicitAddends = !format.implicitAddends?.(module.machine);
  }

  /** `subtargets` are those of the module's functions. */
  write(contents: ObjectContents, fileName: string, subtargets: readonly Subtarget[]): Uint8Array {
    const { format, module, explicitAddends } = this;
    const { dataLayout } = module.machine;
    const littleEndian = !dataLayout.isBigEndian;
    for (const { header, flags, align, bytes, zeros } of contents.sections)
      this.addSection({ ...header, flags }, align, bytes, header).zeros = zeros;
    for (const { section, align, bytes } of format.extraSections?.(subtargets) ?? []) {
      this.addSection(section, align, new Bytes(littleEndian)).bytes.append(bytes);
    }
    for (const symbol of contents.symbols) if (isListed(symbol)) this.symbolOf(symbol);
    for (const [section, relocations] of contents.relocations) {
      const entries = relocations.map((relocation) => this.relocate(section, relocation));
      this.sectionOf(section.header).section.relocations = format.orderRelocations?.(entries) ?? entries;
    }

    const isGnu =
      contents.sections.some(({ flags }) => flags & SectionFlag.Retain) ||
      contents.symbols.some(({ type }) => type === 'indirect-function');
    const file = new ElfFile({
      wordSize: Math.max(4, dataLayout.pointerType().bytes),
      littleEndian,
      machine: format.machine,
      flags: format.flags?.(subtargets, module) ?? 0,
      osAbi: format.osAbi?.(module) ?? (isGnu ? GNU_ABI : []),
      explicitAddends,
    });
    const sections = [...this.sections.values()];
    const symbols = [
      localSymbol(fileName, TYPES.file, ABSOLUTE),
      ...sections.map(({ symbol }) => symbol),
      ...this.symbols.values(),
    ];
    return file.write(
      sections.map(({ section }) => section),
      symbols,
      this.groups(),
    );
  }

  private addSection(header: Section, align: number, bytes: Bytes, key = header): ElfSection {
    const { name, type, flags, entrySize = 0 } = header;
    const own = typeof type === 'number' ? type : type === 'debug' ? this.format.debugSectionType : undefined;
    const section = new ElfSection(name, own ?? ELF_TYPES[type as 'bytes'][1], align, bytes);
    section.flags = ELF_FLAGS.reduce((bits, [flag, , bit]) => bits + (flags & flag ? bit : 0), 0);
    section.entrySize = entrySize;
    this.sections.set(key, { section, symbol: localSymbol('', TYPES.section, section) });
    return section;
  }

  private sectionOf(header: Section | undefined): { section: ElfSection; symbol: ElfSymbol } {
    const known = this.sections.get(header);
    if (!known) throw new Error(`the section '${header?.name ?? ''}' is not in the file`);
    return known;
  }

  private groups(): ElfGroup[] {
    const groups = new Map<string, ElfGroup>();
    let byName: Map<string, ElfSymbol> | undefined;
    for (const [header, { section }] of this.sections) {
      const name = header?.group;
      if (name === undefined) continue;
      byName ??= new Map(Array.from(this.symbols.values(), (symbol) => [symbol.name, symbol]));
      const group = groups.get(name) ?? { name, signature: byName.get(name), members: [] };
      group.members.push(section);
      groups.set(name, group);
    }
    return [...groups.values()];
  }

  private relocate(contents: SectionContents, { offset, kind, modifier, symbol, addend }: Relocation): ElfRelocation {
    const type = relocationType(this.format, kind, modifier) ?? 0;
    // What the linker merges moves apart from the rest of its section.
    const isMerged = ((symbol.section?.flags ?? 0) & SectionFlag.Merge) !== 0;
    const isNamed = isListed(symbol) || !symbol.section || isMerged || symbol.type === 'thread-local';
    const bySection = !isNamed && !this.format.namingLabels?.includes(type);
    if (bySection) addend += symbol.offset;
    if (!this.explicitAddends) {
      const form = modifier === undefined ? undefined : this.module.machine.target.machineCode?.modifiers?.[modifier];
      applyFixup(contents.bytes, offset, kind, (form?.addend ?? form?.value ?? Number)(addend));
    }
    return { offset, type, addend, symbol: bySection ? this.sectionOf(symbol.section).symbol : this.symbolOf(symbol) };
  }

  private symbolOf(symbol: McSymbol): ElfSymbol {
    let known = this.symbols.get(symbol);
    if (!known) this.symbols.set(symbol, (known = this.describe(symbol)));
    return known;
  }

  private describe(symbol: McSymbol): ElfSymbol {
    const { name, section, common, value, binding } = symbol;
    const isLocal = symbol.isLocal && symbol.isDefined;
    const isThreadLocal = ((section?.flags ?? 0) & SectionFlag.ThreadLocal) !== 0;
    const reserved = common ? (common.reservedSection ?? COMMON) : value === undefined ? UNDEFINED : ABSOLUTE;
    return {
      name,
      binding: BINDINGS[isLocal ? 'local' : binding === 'weak' ? 'weak' : 'global'],
      type: TYPES[isThreadLocal ? 'thread-local' : symbol.type],
      visibility: VISIBILITIES[symbol.visibility],
      section: section ? this.sectionOf(section).section : reserved,
      value: common?.align ?? (typeof value === 'bigint' ? value : symbol.offset),
      size: Number(symbol.size),
      isLocal,
      index: 0,
    };
  }
}

/** Any other symbol is listed only if a relocation needs it. */
function isListed(symbol: McSymbol): boolean {
  if (typeof symbol.value === 'object') return false;
  return symbol.isListed || (symbol.isDefined && !symbol.isTemporary);
}
