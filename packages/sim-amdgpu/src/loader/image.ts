// Lays out a file's sections at IMAGE_BASE and applies its relocations. A shared object says where its sections go.
// An object file that needs no other is linked here, so that running a kernel takes no native tool.
import { fail } from '../errors.js';
import { IMAGE_BASE } from '../machine/memory.js';
import { alignUp } from '../numbers.js';
import {
  malformed,
  readRelocations,
  readSymbols,
  sectionAt,
  SectionType,
  type Elf,
  type ElfSymbol,
  type Section,
} from './elf.js';

/** Positions are offsets from IMAGE_BASE. */
export interface Image {
  readonly bytes: Uint8Array;
  readonly writableFrom: number;
  readonly code: readonly { readonly start: number; readonly end: number }[];
  readonly symbols: readonly { readonly name: string; readonly offset: number; readonly isFunction: boolean }[];
}

const MAX_IMAGE_SIZE = 1 << 28;
const [UNDEFINED, ABSOLUTE] = [0, 0xfff1];

type RelocationKind = readonly [
  target: 'symbol' | 'slot' | 'base',
  isRelative: boolean,
  part: 'low' | 'high' | 'whole',
];

const RELOCATIONS: Readonly<Record<number, RelocationKind | undefined>> = {
  1: ['symbol', false, 'low'], // ABS32_LO
  2: ['symbol', false, 'high'], // ABS32_HI
  3: ['symbol', false, 'whole'], // ABS64
  4: ['symbol', true, 'low'], // REL32
  5: ['symbol', true, 'whole'], // REL64
  6: ['symbol', false, 'low'], // ABS32
  7: ['slot', true, 'low'], // GOTPCREL
  8: ['slot', true, 'low'], // GOTPCREL32_LO
  9: ['slot', true, 'high'], // GOTPCREL32_HI
  10: ['symbol', true, 'low'], // REL32_LO
  11: ['symbol', true, 'high'], // REL32_HI
  13: ['base', false, 'whole'], // RELATIVE64
};

const ARRAY = /^\.(init|fini)_array(?:\.(\d+))?$/;

/** Sections of constructors go together, by their priority, and so do those of destructors. */
function rankOf({ name }: Section): number {
  const [, kind, priority = 65536] = ARRAY.exec(name) ?? [];
  return kind ? (kind === 'init' ? 1 : 2) * 2 ** 32 + Number(priority) : 0;
}

/** The first `reserved` bytes stay free, and what is writable comes last. */
function placeSections(elf: Elf, reserved: number): number[] {
  const starts = elf.sections.map((section) => section.address);
  if (elf.isLinked) return starts;
  let end = reserved;
  const order = [...elf.sections.entries()].sort(
    ([, a], [, b]) => Number(a.isWritable) - Number(b.isWritable) || rankOf(a) - rankOf(b),
  );
  for (const [index, section] of order) {
    if (!section.isLoaded) continue;
    starts[index] = alignUp(end, section.alignment);
    end = starts[index] + section.size;
  }
  return starts;
}

/** The symbols that a linker defines, such as `__init_array_start`. */
function arrayBound(elf: Elf, starts: readonly number[], name: string): number | undefined {
  const [, kind, side] = /^__(init|fini)_array_(start|end)$/.exec(name) ?? [];
  const places = elf.sections.flatMap((section, index) =>
    kind && ARRAY.exec(section.name)?.[1] === kind ? [starts[index], starts[index] + section.size] : [],
  );
  return places.length > 0
    ? IMAGE_BASE + places.reduce((a, b) => (side === 'start' ? Math.min : Math.max)(a, b))
    : undefined;
}

function addressOf(elf: Elf, starts: readonly number[], { name, section, value, isWeak }: ElfSymbol): number {
  if (section === ABSOLUTE) return value;
  if (section === UNDEFINED)
    return isWeak || !name ? 0 : (arrayBound(elf, starts, name) ?? fail(`the symbol '${name}' is not defined`));
  if (section >= starts.length) fail(`the symbol '${name}' is in no section`);
  return IMAGE_BASE + value + (elf.isLinked ? 0 : starts[section]);
}

function relocate(elf: Elf, starts: readonly number[], tables: readonly ElfSymbol[][], bytes: Uint8Array): void {
  const view = new DataView(bytes.buffer);
  const write = (offset: number, value: bigint, part: RelocationKind[2]): void => {
    if (offset + (part === 'whole' ? 8 : 4) > bytes.length) malformed('a relocation is outside every section');
    if (part === 'whole') view.setBigUint64(offset, value, true);
    else view.setUint32(offset, Number(BigInt.asUintN(32, part === 'high' ? value >> 32n : value)), true);
  };
  for (const section of elf.sections) {
    if (section.type !== SectionType.Relocations) continue;
    if (!(elf.isLinked ? section : sectionAt(elf, section.info)).isLoaded) continue;
    for (const { offset, type, symbol, addend } of readRelocations(section)) {
      if (type === 0) continue;
      const [target, isRelative, part] = RELOCATIONS[type] ?? fail(`relocations of type ${type} are not supported`);
      const place = offset + (elf.isLinked ? 0 : starts[section.info]);
      let address = IMAGE_BASE;
      if (target !== 'base') {
        const entry = tables.at(section.link)?.at(symbol) ?? malformed('a relocation has no symbol');
        address = addressOf(elf, starts, entry);
      }
      if (target === 'slot') {
        write(8 * symbol, BigInt(address), 'whole');
        address = IMAGE_BASE + 8 * symbol;
      }
      write(place, BigInt(address) + addend - BigInt(isRelative ? IMAGE_BASE + place : 0), part);
    }
  }
}

export function buildImage(elf: Elf): Image {
  const tables = elf.sections.map((section) =>
    section.type === SectionType.Symbols || section.type === SectionType.DynamicSymbols
      ? readSymbols(elf, section)
      : [],
  );
  const symbols = tables.flat();
  // An object file's image begins with its global offset table: a slot for each symbol.
  const starts = placeSections(elf, 8 * symbols.length);
  const loaded = elf.sections
    .map((section, index) => ({ section, start: starts[index], end: starts[index] + section.size }))
    .filter(({ section }) => section.isLoaded);
  const size = loaded.reduce((most, { end }) => Math.max(most, end), 0);
  if (size > MAX_IMAGE_SIZE) fail(`the code object needs ${size} bytes of memory; the limit is ${MAX_IMAGE_SIZE}`);
  const bytes = new Uint8Array(alignUp(size, 4));
  for (const { section, start } of loaded) bytes.set(section.contents.data, start);
  relocate(elf, starts, tables, bytes);
  return {
    bytes,
    writableFrom: loaded.reduce(
      (first, { section, start }) => Math.min(first, section.isWritable ? start : size),
      size,
    ),
    code: loaded.filter(({ section }) => section.isCode),
    symbols: symbols
      .filter(({ section }) => elf.sections.at(section)?.isLoaded)
      .map((symbol) => ({ ...symbol, offset: addressOf(elf, starts, symbol) - IMAGE_BASE })),
  };
}
