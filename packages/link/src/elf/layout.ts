// Gathers chunks into output sections, and those into segments, and gives each its address and its place in the file.
import { SectionFlag, SectionType } from '../kinds.js';
import { HEADER_SIZE, Index, SEGMENT_HEADER_SIZE } from './format.js';
import { errorIn } from '../errors.js';
import { checkProgramSize, checkSectionCount } from '../limits.js';
import type { Processor } from './processor.js';
import { type Chunk, OutputSection, alignUp } from '../program.js';

/** A section whose name is one of these and a suffix joins it. */
const MERGED =
  /^\.(text|rodata|data\.rel\.ro|data|bss|tdata|tbss|init_array|fini_array|preinit_array|gcc_except_table)(?=\.|$)/;
/** The loader writes these, and then makes them read-only. */
const RELOCATED = /^\.(init_array|fini_array|preinit_array|data\.rel\.ro|dynamic|got)$/;

/** In the order of their addresses. All before `Unloaded` are a segment each. */
// prettier-ignore
export enum Region { Constants, Code, Relocated, Data, Unloaded }

export function regionOf({ name, flags }: Pick<OutputSection, 'name' | 'flags'>): Region {
  if ((flags & SectionFlag.Alloc) === 0) return Region.Unloaded;
  if (flags & SectionFlag.Execute) return Region.Code;
  if (flags & SectionFlag.ThreadLocal || RELOCATED.test(name)) return Region.Relocated;
  return flags & SectionFlag.Write ? Region.Data : Region.Constants;
}

export const isThreadLocal = ({ flags }: OutputSection): boolean => (flags & SectionFlag.ThreadLocal) !== 0;

/** Thread-local data comes first in its region, and zeros after what is not. */
const rankOf = (section: OutputSection): number =>
  4 * regionOf(section) + (isThreadLocal(section) ? 0 : 2) + Number(section.type === SectionType.Zeros);

const priorityOf = ({ name }: Chunk): number => Number(/^\.(?:init|fini)_array\.(\d+)$/.exec(name)?.[1] ?? 2 ** 16);

/** The null section and the tables of symbols and strings are added later. */
const MOST_SECTIONS = Index.FirstReserved - 4;
/** Those of the file itself, the interpreter, four regions, the loader's table, thread-locals, unwinding, the stack and protection. */
export const MOST_SEGMENTS = 11;

/** The least that a kernel maps. */
const SMALLEST_PAGE = 0x1000;

const strictestOf = (sections: readonly OutputSection[]): number =>
  sections.reduce((most, { align }) => Math.max(most, align), 1);

function gather(chunks: readonly Chunk[]): OutputSection[] {
  const sections = new Map<string, OutputSection>();
  for (const chunk of chunks.toSorted((a, b) => priorityOf(a) - priorityOf(b))) {
    const name = MERGED.exec(chunk.name)?.[0] ?? chunk.name;
    const section = sections.get(name) ?? new OutputSection(name, chunk.type);
    sections.set(name, section);
    const differences = section.chunks.length === 0 ? 0 : section.flags ^ chunk.flags;
    section.flags |=
      chunk.flags & (SectionFlag.Alloc | SectionFlag.Write | SectionFlag.Execute | SectionFlag.ThreadLocal);
    if (
      differences & (SectionFlag.Alloc | SectionFlag.ThreadLocal) ||
      (section.flags & SectionFlag.Write && section.flags & SectionFlag.Execute)
    ) {
      throw errorIn(
        chunk.file,
        `the section '${chunk.name}' cannot be joined with that of ${section.chunks[0].file}, which is of another kind`,
      );
    }
    if (section.type === SectionType.Zeros) section.type = chunk.type;
    section.add(chunk);
  }
  checkSectionCount(sections.size, MOST_SECTIONS);
  // Only at the end of the program, and of a thread's block, do zeros take no room in the file.
  for (const section of sections.values()) {
    if (section.type === SectionType.Zeros && regionOf(section) !== Region.Data && !isThreadLocal(section))
      section.type = SectionType.Bits;
  }
  return [...sections.values()].sort((a, b) => rankOf(a) - rankOf(b));
}

export class Layout {
  readonly sections: readonly OutputSection[];
  readonly base: number;
  /** Of the file, without its symbols and section headers. */
  readonly size: number;
  private readonly byName: ReadonlyMap<string, OutputSection>;

  /** Each region starts on a new page of the largest size. The file has no such gaps: there, the smallest will do. */
  constructor(chunks: readonly Chunk[], { baseAddress, pageSize }: Processor) {
    this.sections = gather(chunks);
    this.byName = new Map(this.sections.map((section) => [section.name, section]));
    this.base = baseAddress;
    const threadAlign = strictestOf(this.sections.filter(isThreadLocal));
    let address = baseAddress + HEADER_SIZE + MOST_SEGMENTS * SEGMENT_HEADER_SIZE;
    let fileEnd = address - baseAddress;
    let region = Region.Constants;
    /** From a place in the file to its address. It is a whole number of pages. */
    let shift = baseAddress;
    for (const [i, section] of this.sections.entries()) {
      if (regionOf(section) !== region) {
        const offset = alignUp(address - shift, SMALLEST_PAGE);
        address = alignUp(address, pageSize) + (offset % pageSize);
        shift = address - offset;
        if (isThreadLocal(section)) address = alignUp(address, threadAlign);
      }
      region = regionOf(section);
      const isLoaded = region !== Region.Unloaded;
      section.index = i + 1;
      section.place(isLoaded ? alignUp(address, section.align) : 0);
      section.offset = isLoaded ? section.address - shift : alignUp(fileEnd, section.align);
      checkProgramSize(Math.max(section.address, section.offset) + section.size);
      if (isLoaded) address = section.address + section.size;
      if (section.type !== SectionType.Zeros) fileEnd = section.offset + section.size;
    }
    this.size = fileEnd;
  }

  find(name: string): OutputSection | undefined {
    return this.byName.get(name);
  }

  /** The address past the last loaded section that passes the test. */
  endOf(test: (section: OutputSection) => boolean): number {
    const section = this.sections.findLast((each) => regionOf(each) !== Region.Unloaded && test(each));
    return section ? section.address + section.size : this.base;
  }

  /** Where a chunk is in the file. */
  offsetOf({ output, address }: Chunk): number {
    return output ? output.offset + address - output.address : 0;
  }

  /** The template of each thread's block. */
  get threadBlock(): { readonly address: number; readonly size: number; readonly align: number } {
    const sections = this.sections.filter(isThreadLocal);
    const address = sections.at(0)?.address ?? 0;
    const size = sections.length > 0 ? this.endOf(isThreadLocal) - address : 0;
    return { address, size, align: strictestOf(sections) };
  }
}
