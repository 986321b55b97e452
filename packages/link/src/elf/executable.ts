// Puts a program that is laid out into a file, with its headers and a symbol table for debuggers.
import { writeSymbol } from './dynamic.js';
import { SectionFlag, SectionType, SymbolType } from '../kinds.js';
import {
  Binding,
  FileType,
  HEADER_SIZE,
  RELOCATION_SIZE,
  SECTION_HEADER_SIZE,
  SEGMENT_HEADER_SIZE,
  SYMBOL_SIZE,
} from './format.js';
import type { ThreadOffsets } from './indirection.js';
import { type Layout, MOST_SEGMENTS, Region, isThreadLocal, regionOf } from './layout.js';
import type { Processor } from './processor.js';
import { type LinkSymbol, OutputSection, alignUp } from '../program.js';
import { StringTable, Writer } from '../writer.js';

// prettier-ignore
const Segment = {
  load: 1, dynamic: 2, interpreter: 3, headers: 6, threadLocal: 7, unwindIndex: 0x6474e550, stack: 0x6474e551, readOnlyOnceRelocated: 0x6474e552,
};
const [EXECUTE, WRITE, READ] = [1, 2, 4];
const PERMISSIONS = [READ, READ | EXECUTE, READ | WRITE, READ | WRITE];

interface SegmentHeader {
  readonly type: number;
  readonly flags: number;
  readonly offset: number;
  readonly address: number;
  readonly fileSize: number;
  readonly size: number;
  readonly align: number;
}

function segmentsOf(layout: Layout, pageSize: number): SegmentHeader[] {
  const { base } = layout;
  const covering = (
    type: number,
    flags: number,
    align: number,
    test: (section: OutputSection) => boolean,
    from?: number,
  ): SegmentHeader[] => {
    const first = from === undefined ? layout.sections.find(test) : { address: from, offset: 0 };
    if (!first) return [];
    const { address, offset } = first;
    const sizeTo = (end: number): number =>
      Math.max(from === undefined ? 0 : HEADER_SIZE + MOST_SEGMENTS * SEGMENT_HEADER_SIZE, end - address);
    const [size, fileSize] = [
      layout.endOf(test),
      layout.endOf((each) => test(each) && each.type !== SectionType.Zeros),
    ].map(sizeTo);
    return size > 0 ? [{ type, flags, offset, address, fileSize, size, align }] : [];
  };
  const named = (name: string) => (section: OutputSection) => section.name === name;
  const inRegion = (region: Region) => (section: OutputSection) => regionOf(section) === region;
  // The loader protects only whole pages, which must be mapped. The next region starts on a new one.
  const toPageEnd = (segment: SegmentHeader): SegmentHeader => ({
    ...segment,
    size: alignUp(segment.address + segment.size, pageSize) - segment.address,
  });
  const rest = [
    ...covering(Segment.interpreter, READ, 1, named('.interp')),
    ...PERMISSIONS.flatMap((flags, region: Region) =>
      covering(Segment.load, flags, pageSize, inRegion(region), region === Region.Constants ? base : undefined).map(
        (segment) => (region === Region.Relocated ? toPageEnd(segment) : segment),
      ),
    ),
    ...covering(Segment.dynamic, READ | WRITE, 8, named('.dynamic')),
    ...covering(Segment.threadLocal, READ, layout.threadBlock.align, isThreadLocal),
    ...covering(Segment.unwindIndex, READ, 4, named('.eh_frame_hdr')),
    ...covering(Segment.readOnlyOnceRelocated, READ, 1, inRegion(Region.Relocated)).map(toPageEnd),
    { type: Segment.stack, flags: READ | WRITE, offset: 0, address: 0, fileSize: 0, size: 0, align: 16 },
  ];
  const size = (rest.length + 1) * SEGMENT_HEADER_SIZE;
  return [
    {
      type: Segment.headers,
      flags: READ,
      offset: HEADER_SIZE,
      address: base + HEADER_SIZE,
      fileSize: size,
      size,
      align: 8,
    },
    ...rest,
  ];
}

/** By type: the section that one refers to, and the size of its entries. */
const TABLES: Readonly<Partial<Record<SectionType, readonly [link: string, entrySize: number]>>> = {
  [SectionType.Symbols]: ['.strtab', SYMBOL_SIZE],
  [SectionType.DynamicSymbols]: ['.dynstr', SYMBOL_SIZE],
  [SectionType.Rela]: ['.dynsym', RELOCATION_SIZE],
  [SectionType.Hash]: ['.dynsym', 4],
  [SectionType.Dynamic]: ['.dynstr', 16],
  [SectionType.Versions]: ['.dynsym', 2],
  [SectionType.VersionNeeds]: ['.dynstr', 0],
};

export interface Executable {
  readonly layout: Layout;
  readonly processor: Processor;
  readonly entry: number;
  readonly locals: readonly LinkSymbol[];
  readonly globals: readonly LinkSymbol[];
  readonly offsets: ThreadOffsets;
  /** How many libraries the symbols' versions come from. */
  readonly versionedLibraries: number;
}

/** All but the contents of its chunks. */
export function writeExecutable({
  layout,
  processor,
  entry,
  locals,
  globals,
  offsets,
  versionedLibraries,
}: Executable): Uint8Array {
  const isListed = ({ name, chunk, isDefined, type }: LinkSymbol): boolean =>
    name !== '' &&
    !name.startsWith('.L') &&
    (chunk ? (chunk.flags & SectionFlag.Alloc) !== 0 && !chunk.isDiscarded : isDefined && type !== SymbolType.Section);
  const [own, shared] = [locals.filter(isListed), globals.filter(isListed)];
  const strings = new StringTable();
  const symbols = new Writer(new Uint8Array(SYMBOL_SIZE * (1 + own.length + shared.length)), SYMBOL_SIZE);
  [...own, ...shared].forEach((symbol, i) =>
    writeSymbol(symbols, symbol, strings.add(symbol.name), i < own.length ? Binding.Local : Binding.Global, offsets),
  );

  const [symbolTable, stringTable] = [
    new OutputSection('.symtab', SectionType.Symbols),
    new OutputSection('.strtab', SectionType.Strings),
  ];
  const sections = [...layout.sections, symbolTable, stringTable];
  const names = sections.map(({ name }) => strings.add(name));
  const text = strings.bytes;
  Object.assign(symbolTable, { offset: alignUp(layout.size, 8), size: symbols.bytes.length, align: 8 });
  Object.assign(stringTable, { offset: symbolTable.offset + symbolTable.size, size: text.length });
  const headersAt = alignUp(stringTable.offset + stringTable.size, 8);

  const out = new Writer(new Uint8Array(headersAt + SECTION_HEADER_SIZE * (sections.length + 1)));
  const segments = segmentsOf(layout, processor.pageSize);
  out.put(1, 0x7f, 0x45, 0x4c, 0x46, 2, 1, 1, 0).put(8, 0);
  out.put(2, FileType.Executable, processor.machine).put(4, 1).put(8, entry, HEADER_SIZE, headersAt).put(4, 0);
  out.put(
    2,
    HEADER_SIZE,
    SEGMENT_HEADER_SIZE,
    segments.length,
    SECTION_HEADER_SIZE,
    sections.length + 1,
    sections.length,
  );
  for (const { type, flags, offset, address, fileSize, size, align } of segments) {
    out.put(4, type, flags).put(8, offset, address, address, fileSize, size, align);
  }
  out.bytes.set(symbols.bytes, symbolTable.offset);
  out.bytes.set(text, stringTable.offset);
  out.at = headersAt + SECTION_HEADER_SIZE;
  const infos: Partial<Record<SectionType, number>> = {
    [SectionType.Symbols]: own.length + 1,
    [SectionType.DynamicSymbols]: 1,
    [SectionType.VersionNeeds]: versionedLibraries,
  };
  const indices = new Map<string | undefined, number>(sections.map(({ name }, i) => [name, i + 1]));
  sections.forEach(({ type, flags, address, offset, size, align }, i) => {
    const [link, entrySize = 0] = TABLES[type] ?? [];
    const linked = indices.get(link) ?? 0;
    out
      .put(4, names[i], type)
      .put(8, flags, address, offset, size)
      .put(4, linked, infos[type] ?? 0)
      .put(8, align, entrySize);
  });
  return out.bytes;
}
