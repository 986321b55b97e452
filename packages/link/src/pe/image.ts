// Puts a program that is laid out into a file, with its headers and a symbol table for debuggers.
import { SectionFlag, SectionType, SymbolType } from '../kinds.js';
import { type LinkSymbol, type OutputSection, alignUp } from '../program.js';
import { StringTable, Writer } from '../writer.js';
import type { Directives } from './directives.js';
import {
  AMD64,
  Characteristic,
  FILE_HEADER_SIZE,
  IMAGE_BASE,
  PAGE_SIZE,
  PE32_PLUS,
  SECTION_HEADER_SIZE,
  SYMBOL_SIZE,
  StorageClass,
} from './format.js';
import { FILE_ALIGN, type Layout } from './layout.js';

const [DOS_HEADER_SIZE, OPTIONAL_HEADER_SIZE, DIRECTORY_COUNT] = [64, 240, 16];
const [EXECUTABLE, LARGE_ADDRESS_AWARE] = [0x2, 0x20];
const [HIGH_ENTROPY, DYNAMIC_BASE, NX_COMPATIBLE, TERMINAL_SERVER_AWARE] = [0x20, 0x40, 0x100, 0x8000];
/** Of the system and the subsystem. Later ones would make the loader ask for a security cookie. */
const VERSION = [6, 0];
const HEAP_SIZE = 2 ** 20;
const FUNCTION = 0x20;
/** The string table starts with its size, whose last byte takes the place of the empty name. */
const STRINGS_START = 3;

export const headersSizeFor = (sections: number): number =>
  DOS_HEADER_SIZE + 4 + FILE_HEADER_SIZE + OPTIONAL_HEADER_SIZE + sections * SECTION_HEADER_SIZE;

export interface Span {
  readonly address: number;
  readonly size: number;
}

interface Image extends Pick<Directives, 'subsystem' | 'stackSize'> {
  readonly layout: Layout;
  readonly entry: number;
  readonly directories: ReadonlyMap<number, Span | undefined>;
  readonly locals: readonly LinkSymbol[];
  readonly globals: readonly LinkSymbol[];
}

function characteristicsOf({ flags, type }: OutputSection): number {
  const contents =
    flags & SectionFlag.Execute
      ? Characteristic.Code | Characteristic.Execute
      : type === SectionType.Zeros
        ? Characteristic.Zeros
        : Characteristic.Data;
  const access = flags & SectionFlag.Write ? Characteristic.Write : 0;
  return contents | access | Characteristic.Read | (flags & SectionFlag.Alloc ? 0 : Characteristic.Discardable);
}

const putName = (out: Writer, name: string): Writer =>
  out.put(1, ...Array.from({ length: 8 }, (_, i) => name.charCodeAt(i) || 0));

/** All but the contents of its chunks. It has no time stamp. */
export function writeImage({ layout, entry, directories, subsystem, stackSize, locals, globals }: Image): Uint8Array {
  const { sections } = layout;
  const strings = new StringTable();
  const names = sections.map(({ name }) => (name.length > 8 ? `/${strings.add(name) + STRINGS_START}` : name));
  const isListed = ({ chunk, name }: LinkSymbol): boolean => (chunk?.output?.index ?? 0) > 0 && name !== '';
  const [own, shared] = [locals.filter(isListed), globals.filter(isListed)];
  const symbols = new Writer(new Uint8Array(SYMBOL_SIZE * (own.length + shared.length)));
  [...own, ...shared].forEach(({ name, address, chunk, type }, i) => {
    if (name.length > 8) symbols.put(4, 0, strings.add(name) + STRINGS_START);
    else putName(symbols, name);
    symbols.put(4, address - (chunk?.output?.address ?? 0));
    symbols.put(2, chunk?.output?.index ?? 0, type === SymbolType.Function ? FUNCTION : 0);
    symbols.put(1, i < own.length ? StorageClass.Static : StorageClass.External, 0);
  });
  const text = strings.bytes;
  const stringsAt = layout.fileSize + symbols.bytes.length;
  const out = new Writer(new Uint8Array(stringsAt + STRINGS_START + text.length));
  out.bytes.set(symbols.bytes, layout.fileSize);
  out.bytes.set(text, stringsAt + STRINGS_START);
  new Writer(out.bytes, stringsAt).put(4, STRINGS_START + text.length);

  const total = (kind: Characteristic): number =>
    sections.reduce((sum, each) => sum + (characteristicsOf(each) & kind ? alignUp(each.size, FILE_ALIGN) : 0), 0);
  out.put(2, 0x5a4d).at = DOS_HEADER_SIZE - 4;
  out.put(4, DOS_HEADER_SIZE, 0x4550);
  out.put(2, AMD64, sections.length).put(4, 0, layout.fileSize, own.length + shared.length);
  out.put(2, OPTIONAL_HEADER_SIZE, EXECUTABLE | LARGE_ADDRESS_AWARE);
  out.put(2, PE32_PLUS, 0).put(4, ...[Characteristic.Code, Characteristic.Data, Characteristic.Zeros].map(total));
  out
    .put(4, entry - IMAGE_BASE, sections[0].address - IMAGE_BASE)
    .put(8, IMAGE_BASE)
    .put(4, PAGE_SIZE, FILE_ALIGN);
  out.put(2, ...VERSION, 0, 0, ...VERSION).put(4, 0, layout.imageSize, layout.headersSize, 0);
  out.put(2, subsystem, HIGH_ENTROPY | DYNAMIC_BASE | NX_COMPATIBLE | TERMINAL_SERVER_AWARE);
  out.put(8, stackSize, PAGE_SIZE, HEAP_SIZE, PAGE_SIZE).put(4, 0, DIRECTORY_COUNT);
  for (let i = 0; i < DIRECTORY_COUNT; i++) {
    const { address = IMAGE_BASE, size = 0 } = directories.get(i) ?? {};
    out.put(4, address - IMAGE_BASE, size);
  }
  sections.forEach((section, i) => {
    const { size, address, offset } = section;
    putName(out, names[i]).put(4, size, address - IMAGE_BASE, offset && alignUp(size, FILE_ALIGN), offset, 0, 0, 0);
    out.put(4, characteristicsOf(section));
  });
  return out.bytes;
}
