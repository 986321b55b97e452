// Puts the contents of an object file in COFF's terms.
import type { McSymbol, Section } from '../../contracts/mc-symbols.js';
import { GiselError } from '../../diagnostics.js';
import { applyFixup, relocationType } from '../fixups.js';
import type { ObjectContents, Relocation } from '../object-format.js';
import type { SectionContents } from '../section-contents.js';
import { type CoffDescription, Modifier } from './description.js';
import {
  ABSOLUTE,
  CoffFile,
  type FileRelocation,
  FileSection,
  type FileSymbol,
  StorageClass,
  UNDEFINED,
} from './file.js';
import { SELECTIONS, type Selection, describe } from './sections.js';

export const LARGEST_ALIGN = 8192;
const ALIGN_SHIFT = 20;

export class CoffWriter {
  private readonly sections = new Map<Section | undefined, FileSection>();
  private readonly symbols = new Map<McSymbol, FileSymbol>();
  /** Ends the names that are made up for weak symbols, which must differ from those of other files. */
  private readonly unique: string;

  constructor(
    private readonly description: CoffDescription,
    private readonly contents: ObjectContents,
    private readonly fileName: string,
  ) {
    const isStrongDefinition = ({ binding, section }: McSymbol): boolean =>
      binding === 'global' && !!section && section.group === undefined;
    this.unique = contents.symbols.find(isStrongDefinition)?.name ?? `${fileName}.${checksum(contents)}`;
  }

  /** `selectionOf` gives that of a section with a group. */
  write(selectionOf: (section: Section) => Selection): Uint8Array {
    const { contents, sections } = this;
    for (const each of contents.sections) sections.set(each.header, this.createSection(each));
    for (const symbol of contents.symbols) if (isListed(symbol)) this.symbolOf(symbol);
    this.formComdats(selectionOf);
    for (const [section, relocations] of contents.relocations)
      this.sectionOf(section.header).relocations = relocations.map((each) => this.relocate(section, each));
    return new CoffFile(this.description.machine, [...sections.values()]).write(this.fileName, this.symbols.values());
  }

  private createSection({ header, flags, align, bytes, size }: SectionContents): FileSection {
    if (align > LARGEST_ALIGN)
      throw new GiselError(`'${header.name}' is aligned to ${align} bytes; COFF's limit is ${LARGEST_ALIGN}`);
    if (size >= 2 ** 32) throw new GiselError(`'${header.name}' has ${size} bytes; COFF's limit is 4 GiB`);
    const characteristics = describe({ ...header, flags })[1] + ((Math.log2(align) + 1) << ALIGN_SHIFT);
    return new FileSection(header.name, this.sections.size + 1, characteristics, bytes.contents, size);
  }

  private sectionOf(header: Section | undefined): FileSection {
    const known = this.sections.get(header);
    if (!known) throw new Error(`the section '${header?.name ?? ''}' is not in the file`);
    return known;
  }

  private formComdats(selectionOf: (section: Section) => Selection): void {
    let byName: Map<string, McSymbol> | undefined;
    for (const { header } of this.contents.sections) {
      const { group, name } = header;
      if (group === undefined) continue;
      const section = this.sectionOf(header);
      const selection = SELECTIONS[selectionOf(header)];
      byName ??= new Map(this.contents.symbols.map((symbol) => [symbol.name, symbol]));
      const key = byName.get(group);
      if (group === '') section.comdat = { selection };
      else if (!key?.section) throw new GiselError(`'${name}' goes with '${group}', which this file does not define`);
      else if (key.section === header) section.comdat = { selection, key: this.symbolOf(key) };
      else section.comdat = { selection: SELECTIONS.associative, leader: this.sectionOf(key.section) };
    }
  }

  /** The addend goes in the bytes that are patched. */
  private relocate({ bytes }: SectionContents, { offset, kind, modifier, symbol, addend }: Relocation): FileRelocation {
    const bySection = symbol.section !== undefined && !isListed(symbol);
    const held =
      addend +
      (bySection && modifier !== Modifier.sectionNumber ? symbol.offset : 0) +
      (kind.pcRelative ? kind.size : 0);
    if (kind.size < 8 && (held < -(2 ** 31) || held >= 2 ** 32))
      throw new GiselError(`the offset ${addend} from '${symbol.name}' is too large for COFF`);
    applyFixup(bytes, offset, kind, held);
    const type = relocationType(this.description, kind, modifier) ?? 0;
    return { offset, type, symbol: bySection ? this.sectionOf(symbol.section).symbol : this.symbolOf(symbol) };
  }

  private symbolOf(symbol: McSymbol): FileSymbol {
    let known = this.symbols.get(symbol);
    if (!known) this.symbols.set(symbol, (known = this.describe(symbol)));
    return known;
  }

  /** A weak symbol is an undefined one that falls back on another: its definition, or else the address 0. */
  private describe(symbol: McSymbol): FileSymbol {
    const { name, section, common, value, binding } = symbol;
    const isAbsolute = value !== undefined || (binding === 'weak' && !common);
    const plain: FileSymbol = {
      name,
      section: section ? this.sectionOf(section) : isAbsolute ? ABSOLUTE : UNDEFINED,
      value: common ? Number(symbol.size) : typeof value === 'bigint' ? Number(value) : symbol.offset,
      storageClass: symbol.isLocal && symbol.isDefined ? StorageClass.static : StorageClass.external,
      isFunction: symbol.type === 'function',
    };
    if (binding !== 'weak' || common) return plain;
    const fallback = { ...plain, name: `.weak.${name}.default.${this.unique}` };
    return { name, section: UNDEFINED, value: 0, storageClass: StorageClass.weak, fallback };
  }
}

/** Any other symbol is listed only if a relocation or a comdat needs it. */
function isListed(symbol: McSymbol): boolean {
  if (typeof symbol.value === 'object' || symbol.isTemporary) return false;
  return symbol.isListed || symbol.isDefined;
}

function checksum({ sections }: ObjectContents): number {
  return sections.reduce(
    (sum, { bytes }) => bytes.contents.reduce((hash, byte) => (Math.imul(hash, 31) + byte) >>> 0, sum),
    0,
  );
}
