// What a program is made of while it is being linked.
import { errorIn } from './errors.js';
import { SectionFlag, SectionType, SymbolType } from './kinds.js';
import type { Export, Library } from './library.js';
import { LARGEST_ALIGNMENT } from './limits.js';

export const alignUp = (value: number, align: number): number => Math.ceil(value / align) * align;

export interface Relocation {
  readonly offset: number;
  readonly type: number;
  readonly symbol: LinkSymbol;
  readonly addend: number;
}

/** A section of an input, or one that the linker makes. */
export class Chunk {
  relocations: Relocation[] = [];
  isDiscarded = false;
  /** These two are set by layout. What is not loaded has its offset in its output section as its address. */
  address = 0;
  output: OutputSection | undefined = undefined;

  constructor(
    readonly file: string,
    readonly name: string,
    readonly type: SectionType,
    readonly flags: number,
    public align: number,
    /** A number is a size, of zeros or of what is written once addresses are known. */
    public contents: Uint8Array | number,
  ) {}

  static discarded(): Chunk {
    return new Chunk('', '', SectionType.Zeros, 0, 1, 0).discard();
  }

  /** One of the linker's own. */
  static own(name: string, type: SectionType, flags: number, align: number, contents: Uint8Array | number = 0): Chunk {
    return new Chunk('the linker', name, type, flags | SectionFlag.Alloc, align, contents);
  }

  get size(): number {
    return typeof this.contents === 'number' ? this.contents : this.contents.length;
  }

  get isLoaded(): boolean {
    return (this.flags & SectionFlag.Alloc) !== 0;
  }

  /** Adds room at its end, and returns where that starts. */
  grow(size: number, align = 1): number {
    const start = alignUp(this.size, align);
    this.contents = start + size;
    this.align = Math.max(this.align, align);
    return start;
  }

  /** What it holds for an address in a discarded section. A pair of zeros would end a list of ranges. */
  get tombstone(): number {
    return Number(/^\.debug_(ranges|loc)$/.test(this.name));
  }

  discard(): this {
    this.isDiscarded = true;
    return this;
  }
}

export class OutputSection {
  readonly chunks: Chunk[] = [];
  flags = 0;
  align = 1;
  address = 0;
  offset = 0;
  size = 0;
  /** Of its header. */
  index = 0;

  constructor(
    readonly name: string,
    public type: SectionType,
  ) {}

  add(chunk: Chunk): void {
    if (chunk.align > LARGEST_ALIGNMENT)
      throw errorIn(chunk.file, `'${chunk.name}' is aligned to more than the limit of ${LARGEST_ALIGNMENT} bytes`);
    this.align = Math.max(this.align, chunk.align);
    this.chunks.push(chunk);
    chunk.output = this;
  }

  /** Gives it and its chunks their addresses. */
  place(address: number): void {
    let end = (this.address = address);
    for (const chunk of this.chunks) end = (chunk.address = alignUp(end, chunk.align)) + chunk.size;
    this.size = end - address;
  }
}

export interface Definition {
  readonly file: string;
  /** None for a number. */
  readonly chunk: Chunk | undefined;
  readonly value: number;
  readonly size: number;
  readonly type: SymbolType;
}

export class LinkSymbol {
  /** Where it is defined, if the program does that. */
  file: string | undefined = undefined;
  chunk: Chunk | undefined = undefined;
  value = 0;
  size = 0;
  type = SymbolType.None;
  /** Some reference to it is not weak. */
  isRequired = false;
  isHidden = false;
  /** The library that defines it, if one does and the program does not. */
  import: { readonly library: Library; readonly entry: Export } | undefined = undefined;
  /** The address that the whole process knows a function by, where that is an entry of the program's own table. */
  canonical: { readonly chunk: Chunk; readonly offset: number } | undefined = undefined;

  constructor(readonly name: string) {}

  get isDefined(): boolean {
    return this.file !== undefined;
  }

  /** Of its definition. One that is weak and missing is at 0. */
  get ownAddress(): number {
    return (this.chunk?.address ?? 0) + this.value;
  }

  get address(): number {
    return this.canonical ? this.canonical.chunk.address + this.canonical.offset : this.ownAddress;
  }

  define({ file, chunk, value, size, type }: Definition): this {
    Object.assign(this, { file, chunk, value, size, type });
    return this;
  }
}
