// Gathers chunks into sections, and gives each its address and its place in the file.
import { errorIn } from '../errors.js';
import { SectionFlag, SectionType } from '../kinds.js';
import { checkProgramSize, checkSectionCount } from '../limits.js';
import { Chunk, type LinkSymbol, OutputSection, alignUp } from '../program.js';
import type { SymbolTable } from '../symbol-table.js';
import { IMAGE_BASE, MOST_SECTIONS, PAGE_SIZE } from './format.js';
import { startOf } from './table.js';

export const FILE_ALIGN = 0x200;

/** What follows a `$` or a second dot only decides the order within a section. */
export const outputNameOf = (name: string): string => name.replace(/(?<=.)[$.].*/s, '');

/** Code, constants, variables, zeros, and what is for debuggers. */
function rankOf({ flags, type }: OutputSection): number {
  if ((flags & SectionFlag.Alloc) === 0) return 4;
  if (flags & SectionFlag.Write) return type === SectionType.Zeros ? 3 : 2;
  return flags & SectionFlag.Execute ? 0 : 1;
}

/** The empty chunks that the program's headers and the ends of its sections are known by. */
export class BoundarySymbols {
  readonly headers = Object.assign(Chunk.own('', SectionType.Bits, 0, 1), {
    address: IMAGE_BASE,
    output: Object.assign(new OutputSection('', SectionType.Bits), { address: IMAGE_BASE }),
  });
  readonly starts: Chunk[] = [];
  readonly stops: Chunk[] = [];

  /** Defines those that are wanted. The bounds of a section with a dot are there even if it is not. */
  constructor(table: SymbolTable, chunks: readonly Chunk[]) {
    const sections = new Set(chunks.map(({ name }) => outputNameOf(name)));
    const define = (symbol: LinkSymbol, chunk: Chunk): void => table.define(symbol, startOf(chunk));
    for (const symbol of table.undefinedSymbols()) {
      if (/^(__ImageBase|__image_base__)$/.test(symbol.name)) define(symbol, this.headers);
      const [, end, section] = /^__(start|stop)_(\.?\w+)$/.exec(symbol.name) ?? [];
      if (!section || !(section.startsWith('.') || sections.has(section))) continue;
      const chunk = new Chunk('the linker', section, SectionType.Zeros, 0, 1, 0);
      (end === 'start' ? this.starts : this.stops).push(chunk);
      define(symbol, chunk);
    }
  }
}

function gather(chunks: readonly Chunk[], { starts, stops }: BoundarySymbols): OutputSection[] {
  const sections = new Map<string, OutputSection>();
  const sorted = chunks.toSorted((a, b) => (a.name < b.name ? -1 : Number(a.name > b.name)));
  for (const chunk of [...starts, ...sorted, ...stops]) {
    const name = outputNameOf(chunk.name);
    const section = sections.get(name) ?? new OutputSection(name, SectionType.Zeros);
    sections.set(name, section);
    section.flags |= chunk.flags;
    if (section.flags & SectionFlag.Write && section.flags & SectionFlag.Execute)
      throw errorIn(chunk.file, `the section '${name}' would be both writable and executable`);
    if (chunk.type !== SectionType.Zeros) section.type = SectionType.Bits;
    section.add(chunk);
  }
  return [...sections.values()].sort((a, b) => rankOf(a) - rankOf(b));
}

export class Layout {
  /** Those that are not empty. */
  readonly sections: OutputSection[] = [];
  readonly headersSize: number;
  /** Of the file so far, and of the program in memory. */
  fileSize: number;
  imageSize: number;

  /** `headersSizeFor` is given the number of sections, of which one more may be added. */
  constructor(chunks: readonly Chunk[], boundaries: BoundarySymbols, headersSizeFor: (count: number) => number) {
    const sections = gather(chunks, boundaries);
    const count = sections.filter((section) => section.chunks.some(({ size }) => size > 0)).length + 1;
    checkSectionCount(count, MOST_SECTIONS);
    this.fileSize = this.headersSize = alignUp(headersSizeFor(count), FILE_ALIGN);
    this.imageSize = alignUp(this.headersSize, PAGE_SIZE);
    for (const section of sections) this.add(section);
  }

  add(section: OutputSection): void {
    section.place(IMAGE_BASE + this.imageSize);
    if (section.size === 0) return;
    section.index = this.sections.push(section);
    this.imageSize += alignUp(section.size, PAGE_SIZE);
    checkProgramSize(this.imageSize);
    if (section.type === SectionType.Zeros) return;
    section.offset = this.fileSize;
    this.fileSize += alignUp(section.size, FILE_ALIGN);
  }

  find(name: string): OutputSection | undefined {
    return this.sections.find((section) => section.name === name);
  }
}
