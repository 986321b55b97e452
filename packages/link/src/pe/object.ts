// Reads an object file into chunks, and enters its symbols.
import { toByteString } from '@gisel/core';
import { errorIn, needsRealLinker } from '../errors.js';
import { SectionFlag, SectionType, SymbolType } from '../kinds.js';
import { Chunk, type Definition, LinkSymbol, type Relocation } from '../program.js';
import type { SymbolTable } from '../symbol-table.js';
import type { Directives } from './directives.js';
import { ABSOLUTE, Characteristic, RelocationType, StorageClass } from './format.js';
import type { CoffReader, SectionHeader, SymbolEntry } from './reader.js';
import { sizeOf } from './relocate.js';

/** CodeView, which belongs in a PDB file, and the tables of protections that are not turned on. */
const UNUSED = /^\.(debug\$|gfids\$|giats\$|gljmp\$|gehcont\$|voltbl$|chks64$)/;
const MOST_ALIGNED_COMMON = 32;

export interface ObjectContents {
  readonly chunks: readonly Chunk[];
  readonly locals: readonly LinkSymbol[];
}

function chunkOf(file: CoffReader, header: SectionHeader): Chunk {
  const { name, flags, align, size, offset } = header;
  if (flags & (Characteristic.Info | Characteristic.Remove) || UNUSED.test(name) || name === '.drectve')
    return Chunk.discarded();
  if (/^\.[ie]data(\$|$)/.test(name) || flags & Characteristic.Shared)
    throw needsRealLinker(file.name, `the section '${name}'`);
  const kind =
    (name.startsWith('.debug_') ? 0 : SectionFlag.Alloc) |
    (flags & Characteristic.Write ? SectionFlag.Write : 0) |
    (flags & Characteristic.Execute ? SectionFlag.Execute : 0);
  return flags & Characteristic.Zeros || offset === 0
    ? new Chunk(file.name, name, SectionType.Zeros, kind, align, size)
    : new Chunk(file.name, name, SectionType.Bits, kind, align, file.contents(header));
}

export class ObjectLoader {
  constructor(
    private readonly table: SymbolTable,
    private readonly directives: Directives,
    private readonly discarded: ReadonlySet<SectionHeader>,
  ) {}

  /** With `isWeak`, all its definitions are. */
  load(file: CoffReader, isWeak = false): ObjectContents {
    const chunks = file.sections.map((header) =>
      this.discarded.has(header) ? Chunk.discarded() : chunkOf(file, header),
    );
    const definitionOf = ({ section, value, isFunction }: SymbolEntry): Definition => {
      if (section > chunks.length) throw file.damaged(`it has no section ${section}`);
      const chunk = section > 0 ? chunks[section - 1] : undefined;
      // No size is recorded, so a symbol may reach to the end of its section.
      const size = chunk ? chunk.size - value : 0;
      return { file: file.name, chunk, value, size, type: isFunction ? SymbolType.Function : SymbolType.Object };
    };
    const locals: LinkSymbol[] = [];
    const symbols = file.symbols.map((entry) => {
      if (!entry) return undefined;
      if (entry.storageClass === StorageClass.WeakExternal) return this.weakExternal(file, entry, definitionOf);
      // The default of a weak external has a name that other files may use too.
      if (entry.storageClass === StorageClass.External && !entry.name.startsWith('.weak.'))
        return this.external(entry, definitionOf(entry), isWeak);
      const symbol = new LinkSymbol(entry.name).define(definitionOf(entry));
      if (entry.storageClass === StorageClass.Static && entry.section > 0 && !entry.name.startsWith('.'))
        locals.push(symbol);
      return symbol;
    });
    file.sections.forEach((header, i) => {
      if (!chunks[i].isDiscarded) chunks[i].relocations = relocationsOf(file, header, chunks[i], symbols);
      if (header.name === '.drectve') this.directives.read(file.name, toByteString(file.contents(header)));
    });
    return { chunks: chunks.filter(({ isDiscarded }) => !isDiscarded), locals };
  }

  private external({ name, section, value }: SymbolEntry, definition: Definition, isWeak: boolean): LinkSymbol {
    const symbol = this.table.named(name);
    if (section === 0 && value > 0)
      this.table.addCommon(symbol, definition.file, value, Math.min(value, MOST_ALIGNED_COMMON));
    else if (section === 0 || definition.chunk?.isDiscarded) symbol.isRequired = true;
    else this.table.define(symbol, definition, isWeak);
    return symbol;
  }

  /** Its default is a definition in this file, or null, or another name. */
  private weakExternal(
    file: CoffReader,
    entry: SymbolEntry,
    definitionOf: (entry: SymbolEntry) => Definition,
  ): LinkSymbol {
    const symbol = this.table.named(entry.name);
    const fallback = entry.auxiliary === undefined ? undefined : file.symbols.at(file.word(entry.auxiliary));
    if (!fallback) throw file.damaged('a weak external has no default');
    if (fallback.section === ABSOLUTE && fallback.value === 0) return symbol;
    const definition = definitionOf(fallback);
    symbol.isRequired = true;
    if (fallback.section !== 0 && !definition.chunk?.isDiscarded) this.table.define(symbol, definition, true);
    else this.directives.alternates.set(symbol, this.table.named(fallback.name));
    return symbol;
  }
}

function relocationsOf(
  file: CoffReader,
  header: SectionHeader,
  chunk: Chunk,
  symbols: readonly (LinkSymbol | undefined)[],
): Relocation[] {
  const entries = file.relocations(header).filter(({ type }) => type !== RelocationType.None);
  return entries.map(({ offset, type, symbol: index }) => {
    const symbol = symbols.at(index);
    if (!symbol) throw file.damaged('a relocation has no symbol');
    if (type > RelocationType.SectionOffset)
      throw errorIn(file.name, `relocations of type ${type}, as in '${header.name}', are not supported`);
    const [size, at] = [sizeOf(type), header.offset + offset];
    if (chunk.type === SectionType.Zeros || offset + size > chunk.size)
      throw file.damaged(`a relocation is outside '${header.name}'`);
    const addend = size === 8 ? file.long(at) : size === 4 ? file.word(at) | 0 : file.half(at);
    return type >= RelocationType.Relative && type < RelocationType.Section
      ? { offset, symbol, type: RelocationType.Relative, addend: addend - 4 - (type - RelocationType.Relative) }
      : { offset, symbol, type, addend };
  });
}
