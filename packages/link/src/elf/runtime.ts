// What a toolchain's start-up files and static archives would supply, and the symbols that mark places in a program.
import { SectionFlag, SectionType, SymbolType } from '../kinds.js';
import type { Layout } from './layout.js';
import type { Processor, Routine } from './processor.js';
import { Chunk, type LinkSymbol } from '../program.js';
import type { SymbolTable } from '../symbol-table.js';

const START_UP = 'the start-up code';

function routineChunk(routine: Routine, table: SymbolTable): Chunk {
  const chunk = new Chunk(START_UP, '.text', SectionType.Bits, SectionFlag.Alloc | SectionFlag.Execute, 16, 0);
  const bytes: number[] = [];
  for (const part of routine) {
    if (typeof part !== 'string') {
      const symbol = Object.assign(table.named(part.name), { isRequired: true });
      chunk.relocations.push({ offset: bytes.length, type: part.type, symbol, addend: part.addend });
    }
    for (const digits of (typeof part === 'string' ? part : part.code).split(' '))
      for (let i = 0; i < digits.length / 2; i++) bytes.push(parseInt(digits, 16) >>> (8 * i));
  }
  chunk.contents = Uint8Array.from(bytes);
  return chunk;
}

/** Defines what the program wants of these and lacks. A routine may want another. */
export function supplyRuntime(table: SymbolTable, processor: Processor): Chunk[] {
  const chunks: Chunk[] = [];
  const supply = (name: string, type: SymbolType, create: () => Chunk): void => {
    const symbol = table.find(name);
    if (!symbol || symbol.isDefined) return;
    const chunk = create();
    chunks.push(chunk);
    symbol.isHidden = true;
    table.define(symbol, { file: START_UP, chunk, value: 0, size: chunk.size, type });
  };
  for (const { name } of table.undefinedSymbols()) {
    const routine = processor.routine(name);
    if (routine) supply(name, SymbolType.Function, () => routineChunk(routine, table));
  }
  supply('__dso_handle', SymbolType.Object, () => Chunk.own('.rodata', SectionType.Bits, 0, 8, 8));
  // Descriptors of the local-dynamic model count from here.
  const base = table.find('_TLS_MODULE_BASE_');
  if (base && !base.isDefined)
    table.define(base, { file: START_UP, chunk: undefined, value: 0, size: 0, type: SymbolType.ThreadLocal });
  return chunks;
}

/** Gives an address, once the program is laid out. */
type Boundary = (layout: Layout) => number;

const start =
  (name: string): Boundary =>
  (layout) =>
    layout.find(name)?.address ?? layout.base;
const end =
  (name: string): Boundary =>
  (layout) =>
    start(name)(layout) + (layout.find(name)?.size ?? 0);
const first: Boundary = (layout) => layout.base;
const endOfCode: Boundary = (layout) => layout.endOf(({ flags }) => (flags & SectionFlag.Write) === 0);
const endOfData: Boundary = (layout) => layout.endOf(({ type }) => type !== SectionType.Zeros);
const last: Boundary = (layout) => layout.endOf(() => true);

// prettier-ignore
const BOUNDARIES: Readonly<Record<string, Boundary | undefined>> = {
  __ehdr_start: first, __executable_start: first, _etext: endOfCode, etext: endOfCode,
  _edata: endOfData, edata: endOfData, __bss_start: endOfData, _end: last, end: last,
  _GLOBAL_OFFSET_TABLE_: start('.got'), _DYNAMIC: start('.dynamic'),
};

function boundaryFor(name: string, sections: ReadonlySet<string>): Boundary | undefined {
  const array = /^__((?:preinit|init|fini)_array)_(start|end)$/.exec(name);
  if (array) return (array[2] === 'start' ? start : end)(`.${array[1]}`);
  const bound = /^__(start|stop)_(\w+)$/.exec(name);
  if (bound) return sections.has(bound[2]) ? (bound[1] === 'start' ? start : end)(bound[2]) : undefined;
  return Object.hasOwn(BOUNDARIES, name) ? BOUNDARIES[name] : undefined;
}

/** Defines those that are wanted, and returns what gives them their addresses. */
export function defineBoundarySymbols(table: SymbolTable, chunks: readonly Chunk[]): (layout: Layout) => void {
  const sections = new Set(chunks.map(({ name }) => name));
  const boundaries = new Map<LinkSymbol, Boundary>();
  for (const symbol of table.all) {
    const boundary = symbol.isDefined ? undefined : boundaryFor(symbol.name, sections);
    if (!boundary) continue;
    boundaries.set(symbol, boundary);
    symbol.isHidden = true;
    table.define(symbol, { file: 'the linker', chunk: undefined, value: 0, size: 0, type: SymbolType.None });
  }
  return (layout) => boundaries.forEach((boundary, symbol) => (symbol.value = boundary(layout)));
}
