// Decides which definition each global name gets: a strong one, else the largest common one, else the first weak one.
import { type Diagnostic, fromByteString } from '@gisel/core';
import { SectionFlag, SectionType, SymbolType } from './kinds.js';
import { problem, throwAny } from './errors.js';
import type { Library } from './library.js';
import { Chunk, type Definition, LinkSymbol } from './program.js';

export class SymbolTable {
  private readonly duplicates: Diagnostic[] = [];
  private readonly byName = new Map<string, LinkSymbol>();
  private readonly strong = new Set<LinkSymbol>();
  private readonly commons = new Map<LinkSymbol, Chunk>();

  get all(): LinkSymbol[] {
    return [...this.byName.values()];
  }

  /** The room for the common symbols that nothing has overridden. */
  get commonChunks(): Chunk[] {
    return [...this.commons.values()];
  }

  /** It also gives those that are named along the way. */
  *undefinedSymbols(): Generator<LinkSymbol> {
    for (const symbol of this.byName.values()) if (!symbol.isDefined) yield symbol;
  }

  find(name: string): LinkSymbol | undefined {
    return this.byName.get(name);
  }

  named(name: string): LinkSymbol {
    let symbol = this.byName.get(name);
    if (!symbol) this.byName.set(name, (symbol = new LinkSymbol(name)));
    return symbol;
  }

  define(symbol: LinkSymbol, definition: Definition, isWeak = false): void {
    if (isWeak && symbol.isDefined) return;
    if (this.strong.has(symbol)) {
      this.duplicates.push(
        problem(
          definition.file,
          `'${fromByteString(symbol.name)}' is defined twice`,
          `${symbol.file ?? ''} defines it too`,
        ),
      );
      return;
    }
    if (!isWeak) this.strong.add(symbol);
    this.commons.delete(symbol);
    symbol.define(definition);
  }

  checkDuplicates(): void {
    throwAny(this.duplicates, (each) => each);
  }

  addCommon(symbol: LinkSymbol, file: string, size: number, align: number): void {
    if (this.strong.has(symbol)) return;
    const chunk =
      this.commons.get(symbol) ??
      new Chunk(file, '.bss', SectionType.Zeros, SectionFlag.Alloc | SectionFlag.Write, 1, 0);
    chunk.contents = Math.max(chunk.size, size);
    chunk.align = Math.max(chunk.align, 2 ** Math.ceil(Math.log2(align)));
    this.commons.set(symbol, chunk);
    symbol.define({ file, chunk, value: 0, size: chunk.size, type: SymbolType.Object });
  }

  alignCommon(name: string, align: number): void {
    const chunk = this.commons.get(this.named(name));
    if (chunk) chunk.align = Math.max(chunk.align, align);
  }

  /** Gives each name that is still undefined to the first library that has it. */
  importFrom(libraries: readonly Library[]): void {
    for (const symbol of this.byName.values()) {
      const library = symbol.isDefined ? undefined : libraries.find(({ exports }) => exports.has(symbol.name));
      const entry = library?.exports.get(symbol.name);
      if (library && entry) Object.assign(symbol, { import: { library, entry }, type: entry.type });
    }
  }
}
