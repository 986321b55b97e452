// The linker's steps: read, resolve, find what relocations need, lay out, and write.
import { Totals, checkLibraryCount } from '../limits.js';
import type { LinkOptions } from '../options.js';
import type { InputFile } from '../reader.js';
import { aarch64 } from './aarch64/index.js';
import { DynamicTables } from './dynamic.js';
import { SectionType } from '../kinds.js';
import { FileType } from './format.js';
import { errorIn, needsRealLinker } from '../errors.js';
import { writeExecutable } from './executable.js';
import { Indirection, type ThreadOffsets } from './indirection.js';
import { ElfReader } from './reader.js';
import { readLibrary } from './shared-library.js';
import { readObject } from './object.js';
import { Layout } from './layout.js';
import { checkMachine, findLibraries } from './libraries.js';
import type { Processor } from './processor.js';
import type { LinkSymbol } from '../program.js';
import { Relocator } from './relocate.js';
import { defineBoundarySymbols, supplyRuntime } from './runtime.js';
import { SymbolTable } from '../symbol-table.js';
import { checkDefined } from '../undefined.js';
import { UnwindIndex } from './unwind-index.js';
import { x86_64 } from './x86-64.js';

const PROCESSORS: readonly Processor[] = [x86_64, aarch64];
const ENTRY = '_start';

/** Links object files and shared libraries into an executable for Linux. It starts at `_start`, or else at `main`. */
export function link(
  inputs: readonly InputFile[],
  { libraries: names = [], findLibrary, runPaths = [] }: LinkOptions = {},
): Uint8Array {
  const totals = new Totals();
  const files = inputs.map((input) => new ElfReader(input, totals));
  if (files.length === 0) throw errorIn(undefined, 'there is nothing to link');
  const processor = PROCESSORS.find(({ machine }) => machine === files[0].machine);
  if (!processor) throw needsRealLinker(files[0].name, 'a program for this processor');
  for (const file of files) checkMachine(file, processor);

  const table = new SymbolTable();
  const groups = new Set<string>();
  const objects = files
    .filter(({ type }) => type === FileType.Relocatable)
    .map((file) => readObject(file, table, groups));
  table.checkDuplicates();
  const entry = table.named(ENTRY);
  if (!entry.isDefined && !table.find('main')?.isDefined)
    throw errorIn(undefined, `no input defines 'main', or '${ENTRY}'`);
  const chunks = [
    ...objects.flatMap((object) => object.chunks),
    ...table.commonChunks,
    ...supplyRuntime(table, processor),
  ];
  const locals = objects.flatMap((object) => object.locals);
  const placeBoundaries = defineBoundarySymbols(table, chunks);

  const given = files.filter(({ type }) => type === FileType.Shared).map(readLibrary);
  const { named, implied } = findLibraries(names, findLibrary, processor, totals);
  checkLibraryCount(given.length + named.length);
  const libraries = [...given, ...named, ...implied];
  const indirection = new Indirection(table, processor);
  const relocator = new Relocator(processor, indirection);
  const unwindIndex = new UnwindIndex(chunks);
  table.importFrom(libraries);
  checkDefined(chunks, [...locals, ...table.all]);
  relocator.scan(chunks);

  // A library that was asked for may matter for its constructors alone.
  const imports = table.all.filter((symbol) => symbol.import);
  const needed = libraries.filter(
    (library) => !implied.includes(library) || imports.some((symbol) => symbol.import?.library === library),
  );
  const isShared = ({ name, isDefined, isHidden }: LinkSymbol): boolean =>
    isDefined && !isHidden && needed.some((library) => library.exports.has(name) || library.imports.has(name));
  const isDynamic = needed.length > 0 || indirection.callRelocations.length > 0;
  const dynamic = isDynamic
    ? new DynamicTables([...imports, ...table.all.filter(isShared)], indirection, {
        interpreter: processor.interpreter,
        libraries: needed,
        runPaths,
      })
    : undefined;

  const { got, plt, copies } = indirection;
  const own = [...unwindIndex.chunks, got, ...[plt, copies].filter(({ size }) => size > 0)];
  const layout = new Layout([...(dynamic?.chunks ?? []), ...chunks, ...own], processor);
  const offsets = threadOffsets(layout, processor);
  placeBoundaries(layout);
  indirection.write(offsets);
  unwindIndex.write();
  dynamic?.write(layout, offsets);

  const versionedLibraries = new Set(
    imports.flatMap((symbol) => (symbol.import?.entry.version === undefined ? [] : symbol.import.library)),
  ).size;
  const bytes = writeExecutable({
    layout,
    processor,
    entry: entry.address,
    locals,
    globals: table.all,
    offsets,
    versionedLibraries,
  });
  for (const section of layout.sections) {
    for (const chunk of section.type === SectionType.Zeros ? [] : section.chunks) {
      const place = bytes.subarray(layout.offsetOf(chunk), layout.offsetOf(chunk) + chunk.size);
      if (typeof chunk.contents !== 'number') place.set(chunk.contents);
      relocator.apply(chunk, place, offsets);
    }
  }
  return bytes;
}

function threadOffsets({ threadBlock }: Layout, processor: Processor): ThreadOffsets {
  const start = processor.threadBlockOffset(threadBlock.size, threadBlock.align);
  const inModule = ({ chunk, ownAddress }: LinkSymbol): number => (chunk ? ownAddress - threadBlock.address : 0);
  return { inModule, fromPointer: (symbol) => start + inModule(symbol) };
}
