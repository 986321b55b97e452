// Builds one of the linker's own chunks, field by field. Its addresses are relocations like any other.
import { SectionType, SymbolType } from '../kinds.js';
import { Chunk, type Definition, LinkSymbol } from '../program.js';
import { RelocationType } from './format.js';
import { sizeOf } from './relocate.js';

export const startOf = (chunk: Chunk, value = 0): Definition => ({
  file: chunk.file,
  chunk,
  value,
  size: 0,
  type: SymbolType.None,
});

export class Table {
  private readonly chunk: Chunk;
  private readonly bytes: number[] = [];

  constructor(section: string, flags = 0) {
    this.chunk = Chunk.own(section, SectionType.Bits, flags, 8);
  }

  /** Defines a symbol at what comes next. */
  label(symbol = new LinkSymbol('')): LinkSymbol {
    return symbol.define(startOf(this.chunk, this.bytes.length));
  }

  /** Each of `values` takes `size` bytes, and has at most 32 bits. */
  put(size: number, ...values: number[]): this {
    for (const value of values) for (let i = 0; i < size; i++) this.bytes.push(i < 4 ? value >>> (8 * i) : 0);
    return this;
  }

  refer(type: number, symbol: LinkSymbol, addend = 0): this {
    this.chunk.relocations.push({ offset: this.bytes.length, type, symbol, addend });
    return this.put(sizeOf(type), 0);
  }

  /** A relative virtual address. */
  rva(symbol: LinkSymbol): this {
    return this.refer(RelocationType.ImageOffset, symbol);
  }

  /** One character is one byte. It ends in a zero, at an even offset. */
  string(text: string): LinkSymbol {
    const start = this.label();
    for (let i = 0; i < text.length; i++) this.bytes.push(text.charCodeAt(i));
    this.put(2 - (this.bytes.length % 2), 0);
    return start;
  }

  finish(): Chunk {
    this.chunk.contents = Uint8Array.from(this.bytes);
    return this.chunk;
  }
}
