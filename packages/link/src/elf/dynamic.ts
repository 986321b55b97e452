// The tables that the loader reads: which libraries to load, which version of each symbol to bind, and where to put it.
import { toByteString } from '@gisel/core';
import { SectionFlag, SectionType, SymbolType } from '../kinds.js';
import { Binding, Index, RELOCATION_SIZE, SYMBOL_SIZE } from './format.js';
import type { Indirection, DynamicRelocation, ThreadOffsets } from './indirection.js';
import type { Library } from '../library.js';
import type { Layout } from './layout.js';
import { Chunk, type LinkSymbol } from '../program.js';
import { StringTable, Writer } from '../writer.js';

// prettier-ignore
const Tag = {
  needed: 1, callRelocationsSize: 2, hash: 4, strings: 5, symbols: 6, relocations: 7, relocationsSize: 8, relocationSize: 9,
  stringsSize: 10, symbolSize: 11, callRelocationsType: 20, debugger: 21, callRelocations: 23, runPath: 29, flags: 30,
  versions: 0x6ffffff0, versionNeeds: 0x6ffffffe, versionNeedCount: 0x6fffffff,
};
/** The tags of the address and size of each list of functions. */
const ARRAYS = { '.preinit_array': [32, 33], '.init_array': [25, 27], '.fini_array': [26, 28] };
const BIND_NOW = 8;
const [UNVERSIONED, FIRST_VERSION] = [1, 2];
const NEED_SIZE = 16;

function hashOf(name: string): number {
  let hash = 0;
  for (let i = 0; i < name.length; i++) {
    hash = ((hash << 4) + name.charCodeAt(i)) | 0;
    hash = (hash ^ ((hash >>> 24) & 0xf0)) & 0x0fff_ffff;
  }
  return hash;
}

const written = (size: number): Writer => new Writer(new Uint8Array(size));

export interface DynamicOptions {
  readonly interpreter: string;
  readonly libraries: readonly Library[];
  readonly runPaths: readonly string[];
}

export class DynamicTables {
  readonly chunks: readonly Chunk[];
  private readonly strings = new StringTable();
  private readonly indices: ReadonlyMap<LinkSymbol | undefined, number>;
  private readonly symbolTable: Chunk;
  private readonly relocationTables: readonly (readonly [Chunk, readonly DynamicRelocation[]])[];
  private readonly dynamic: Chunk;
  private readonly tags: (readonly [tag: number, value: number | Chunk])[] = [];

  /** `symbols` are those that the program imports or offers to libraries. */
  constructor(
    private readonly symbols: readonly LinkSymbol[],
    { relocations, callRelocations }: Indirection,
    { interpreter, libraries, runPaths }: DynamicOptions,
  ) {
    const { strings, tags } = this;
    const table = (name: string, type: SectionType, contents: Uint8Array | number): Chunk =>
      Chunk.own(name, type, 0, 8, contents);
    this.indices = new Map(symbols.map((symbol, i) => [symbol, i + 1]));
    for (const { name } of symbols) strings.add(name);
    for (const { soname } of libraries) tags.push([Tag.needed, strings.add(soname)]);
    if (runPaths.length > 0) tags.push([Tag.runPath, strings.add(toByteString(runPaths.join(':')))]);
    const versions = this.versionTables();
    const hash = table('.hash', SectionType.Hash, this.hashTable());
    const names = table('.dynstr', SectionType.Strings, strings.bytes);
    const [data, calls] = [relocations, callRelocations].map(({ length }, i) =>
      table(i ? '.rela.plt' : '.rela.dyn', SectionType.Rela, length * RELOCATION_SIZE),
    );
    this.symbolTable = table('.dynsym', SectionType.DynamicSymbols, (symbols.length + 1) * SYMBOL_SIZE);
    // The code that chooses an indirect function may call others, so those are bound first.
    this.relocationTables = [
      [data, relocations],
      [calls, callRelocations.toSorted((a, b) => Number(!a.symbol) - Number(!b.symbol))],
    ];
    tags.push(
      [Tag.hash, hash],
      [Tag.strings, names],
      [Tag.stringsSize, names.size],
      [Tag.symbols, this.symbolTable],
      [Tag.symbolSize, SYMBOL_SIZE],
    );
    tags.push([Tag.relocations, data], [Tag.relocationsSize, data.size], [Tag.relocationSize, RELOCATION_SIZE]);
    if (calls.size > 0)
      tags.push(
        [Tag.callRelocations, calls],
        [Tag.callRelocationsSize, calls.size],
        [Tag.callRelocationsType, Tag.relocations],
      );
    tags.push([Tag.flags, BIND_NOW], [Tag.debugger, 0]);
    this.dynamic = Chunk.own(
      '.dynamic',
      SectionType.Dynamic,
      SectionFlag.Write,
      8,
      16 * (tags.length + 2 * Object.keys(ARRAYS).length + 1),
    );
    const loader = Chunk.own('.interp', SectionType.Bits, 0, 1, new TextEncoder().encode(`${interpreter}\0`));
    this.chunks = [loader, hash, this.symbolTable, names, ...versions, data, calls, this.dynamic];
  }

  write(layout: Layout, offsets: ThreadOffsets): void {
    const symbols = new Writer((this.symbolTable.contents = new Uint8Array(this.symbolTable.size)), SYMBOL_SIZE);
    for (const symbol of this.symbols) {
      writeSymbol(
        symbols,
        symbol,
        this.strings.add(symbol.name),
        symbol.import && !symbol.isRequired && !symbol.chunk ? Binding.Weak : Binding.Global,
        offsets,
      );
    }
    for (const [table, relocations] of this.relocationTables) {
      const out = new Writer((table.contents = new Uint8Array(table.size)));
      for (const { chunk, offset, type, symbol, addend } of relocations) {
        out
          .put(8, chunk.address + offset)
          .put(4, type, this.indices.get(symbol) ?? 0)
          .put(8, addend?.() ?? 0);
      }
    }
    const out = new Writer((this.dynamic.contents = new Uint8Array(this.dynamic.size)));
    for (const [tag, value] of this.tags) out.put(8, tag, typeof value === 'number' ? value : value.address);
    for (const [name, [address, size]] of Object.entries(ARRAYS)) {
      const section = layout.find(name);
      if (section) out.put(8, address, section.address, size, section.size);
    }
  }

  private hashTable(): Uint8Array {
    const count = this.symbols.length + 1;
    const [buckets, chains] = [new Array<number>(count).fill(0), new Array<number>(count).fill(0)];
    this.symbols.forEach(({ name }, i) => {
      const bucket = hashOf(name) % count;
      [chains[i + 1], buckets[bucket]] = [buckets[bucket], i + 1];
    });
    const out = written(4 * (2 + 2 * count));
    for (const word of [count, count, ...buckets, ...chains]) out.put(4, word);
    return out.bytes;
  }

  /** The number of each symbol's version, and which library has each of those. */
  private versionTables(): Chunk[] {
    const { symbols, strings } = this;
    const byLibrary = new Map<Library, Map<string, number>>();
    const numbers = written(2 * (symbols.length + 1)).put(2, 0);
    let count = 0;
    for (const { import: from } of symbols) {
      const version = from?.entry.version;
      if (!from || version === undefined) numbers.put(2, UNVERSIONED);
      else {
        const known = byLibrary.get(from.library) ?? new Map<string, number>();
        const number = known.get(version) ?? FIRST_VERSION + count++;
        byLibrary.set(from.library, known.set(version, number));
        numbers.put(2, number);
      }
    }
    if (count === 0) return [];
    const needs = written(NEED_SIZE * (byLibrary.size + count));
    [...byLibrary].forEach(([{ soname }, known], i) => {
      needs
        .put(2, 1, known.size)
        .put(4, strings.add(soname), NEED_SIZE, i + 1 < byLibrary.size ? NEED_SIZE * (known.size + 1) : 0);
      [...known].forEach(([version, number], j) =>
        needs
          .put(4, hashOf(version))
          .put(2, 0, number)
          .put(4, strings.add(version), j + 1 < known.size ? NEED_SIZE : 0),
      );
    });
    const chunks = [
      Chunk.own('.gnu.version', SectionType.Versions, 0, 2, numbers.bytes),
      Chunk.own('.gnu.version_r', SectionType.VersionNeeds, 0, 8, needs.bytes),
    ];
    this.tags.push([Tag.versions, chunks[0]], [Tag.versionNeeds, chunks[1]], [Tag.versionNeedCount, byLibrary.size]);
    return chunks;
  }
}

export function writeSymbol(
  out: Writer,
  symbol: LinkSymbol,
  name: number,
  binding: Binding,
  offsets: ThreadOffsets,
): void {
  const { chunk, size, isDefined, canonical } = symbol;
  // To others, an indirect function is its stub.
  const type = symbol.type === SymbolType.Indirect && canonical ? SymbolType.Function : symbol.type;
  const section =
    (isDefined ? (canonical?.chunk ?? chunk) : chunk)?.output?.index ?? (isDefined ? Index.Absolute : Index.Undefined);
  const value = isDefined && type === SymbolType.ThreadLocal ? offsets.inModule(symbol) : symbol.address;
  out
    .put(4, name)
    .put(1, (binding << 4) | type, 0)
    .put(2, section)
    .put(8, value, size);
}
