// What stands between code and a DLL: a slot that the loader fills, which `__imp_NAME` names. A function that is used
// without that prefix gets a stub, and a pointer to a variable is completed by the start-up code.
import { fromByteString } from '@gisel/core';
import { errorIn } from '../errors.js';
import { SectionFlag, SymbolType } from '../kinds.js';
import type { Library } from '../library.js';
import { type Chunk, LinkSymbol, type Relocation } from '../program.js';
import type { SymbolTable } from '../symbol-table.js';
import { Directory, IMPORT_PREFIX, RelocationType } from './format.js';
import { Table, startOf } from './table.js';

export const withoutPrefix = (name: string): string =>
  name.startsWith(IMPORT_PREFIX) ? name.slice(IMPORT_PREFIX.length) : name;

const JUMP_THROUGH_SLOT = 0x25ff;

export class Imports {
  /** By DLL, and then by the name there. */
  private readonly slots = new Map<string, Map<string, LinkSymbol>>();
  private readonly stubs = new Map<LinkSymbol, LinkSymbol>();
  private readonly code = new Table('.text', SectionFlag.Execute);
  private readonly pointers = new Table('.rdata');
  /** Pairs of a place and the slot to add to it. */
  private readonly pseudoRelocations = new Table('.pseudo');
  readonly directories = new Map<Directory, Chunk>();

  /** Gives each name that is still undefined to the first library that has it. */
  constructor(table: SymbolTable, libraries: readonly Library[]) {
    for (const symbol of table.undefinedSymbols()) {
      const name = withoutPrefix(symbol.name);
      const own = table.find(name);
      if (own?.isDefined) {
        this.pointers.label(symbol);
        this.pointers.refer(RelocationType.Address64, own);
        continue;
      }
      const library = libraries.find(({ exports }) => exports.has(name));
      const entry = library?.exports.get(name);
      if (library && entry) symbol.import = { library, entry };
    }
  }

  /** Makes what the chunks' relocations need, and points them at it. Returns the chunks that that takes. */
  bind(chunks: readonly Chunk[]): Chunk[] {
    for (const chunk of chunks) chunk.relocations = chunk.relocations.flatMap((each) => this.bound(chunk, each));
    return [...[this.code, this.pointers, this.pseudoRelocations].map((table) => table.finish()), ...this.tables()];
  }

  private bound(chunk: Chunk, relocation: Relocation): Relocation | Relocation[] {
    const { symbol, type, offset } = relocation;
    if (!symbol.import) return relocation;
    const { library, entry } = symbol.import;
    const slot = this.slot(library.soname, entry.name ?? withoutPrefix(symbol.name));
    if (symbol.name.startsWith(IMPORT_PREFIX)) return { ...relocation, symbol: slot };
    if (entry.type === SymbolType.Function) return { ...relocation, symbol: this.stub(slot) };
    if (!chunk.isLoaded) return [];
    if (type !== RelocationType.Address64 || !/^\.r?data($|[$.])/.test(chunk.name)) {
      const message = `'${fromByteString(symbol.name)}' is a variable of ${fromByteString(library.soname)}, which '${chunk.name}' cannot reach`;
      throw errorIn(chunk.file, message, 'declare it dllimport');
    }
    // The place keeps its addend, and must be writable.
    Object.assign(chunk, { name: '.data', flags: chunk.flags | SectionFlag.Write });
    this.pseudoRelocations.rva(new LinkSymbol('').define(startOf(chunk, offset))).rva(slot);
    return [];
  }

  private slot(dll: string, name: string): LinkSymbol {
    const slots = this.slots.get(dll) ?? new Map<string, LinkSymbol>();
    const slot = slots.get(name) ?? new LinkSymbol(IMPORT_PREFIX + name);
    this.slots.set(dll, slots.set(name, slot));
    return slot;
  }

  private stub(slot: LinkSymbol): LinkSymbol {
    let stub = this.stubs.get(slot);
    if (!stub) {
      this.stubs.set(slot, (stub = this.code.label(new LinkSymbol(withoutPrefix(slot.name)))));
      this.code.put(2, JUMP_THROUGH_SLOT).refer(RelocationType.Relative, slot, -4).put(2, 0xcccc);
    }
    return stub;
  }

  /** For debuggers. */
  get symbols(): LinkSymbol[] {
    return [...this.stubs.values()];
  }

  private tables(): Chunk[] {
    if (this.slots.size === 0) return [];
    const [addresses, descriptors, lookups, names] = Array.from({ length: 4 }, () => new Table('.idata'));
    for (const [dll, slots] of this.slots) {
      descriptors.rva(lookups.label()).put(4, 0, 0).rva(names.string(dll)).rva(addresses.label());
      for (const [name, slot] of slots) {
        // The name comes after a hint of its index, which may be wrong.
        const hint = names.label();
        names.put(2, 0).string(name);
        addresses.label(slot);
        for (const table of [addresses, lookups]) table.rva(hint).put(4, 0);
      }
      for (const table of [addresses, lookups]) table.put(8, 0);
    }
    descriptors.put(4, 0, 0, 0, 0, 0);
    const chunks = [addresses, descriptors, lookups, names].map((table) => table.finish());
    this.directories.set(Directory.ImportAddresses, chunks[0]).set(Directory.Imports, chunks[1]);
    return chunks;
  }
}
