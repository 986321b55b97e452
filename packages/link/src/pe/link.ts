// The linker's steps for Windows: read, resolve, bind imports, lay out, and write.
import { fromByteString } from '@gisel/core';
import { errorIn, needsRealLinker, problem, throwAny } from '../errors.js';
import { SectionType } from '../kinds.js';
import type { LinkOptions } from '../options.js';
import { Chunk, type LinkSymbol, OutputSection } from '../program.js';
import { type InputFile, isModuleDefinition, isPe } from '../reader.js';
import { Totals, checkLibraryCount } from '../limits.js';
import { SymbolTable } from '../symbol-table.js';
import { checkDefined } from '../undefined.js';
import { discardedSections } from './comdats.js';
import { Directives } from './directives.js';
import { exportTable } from './exports.js';
import { Directory } from './format.js';
import { type Span, headersSizeFor, writeImage } from './image.js';
import { Imports } from './imports.js';
import { Layout, BoundarySymbols, outputNameOf } from './layout.js';
import { findLibraries, readLibrary } from './libraries.js';
import { ObjectLoader } from './object.js';
import { CoffReader } from './reader.js';
import { baseRelocations, relocate, sortFunctionTable } from './relocate.js';
import { supplyRuntime, threadLocalDirectory } from './runtime.js';

const ENTRY = 'mainCRTStartup';

/** Links COFF objects and DLLs into an executable for Windows. It starts at `mainCRTStartup`, or else at `main`. */
export function link(
  inputs: readonly InputFile[],
  { libraries: names = [], findLibrary }: LinkOptions = {},
): Uint8Array {
  if (inputs.length === 0) throw errorIn(undefined, 'there is nothing to link');
  const isLibrary = ({ name, bytes }: InputFile): boolean => isPe(bytes) || isModuleDefinition(name);
  const totals = new Totals();
  const files = inputs.filter((input) => !isLibrary(input)).map((input) => new CoffReader(input, totals));

  const table = new SymbolTable();
  const directives = new Directives(table);
  const loader = new ObjectLoader(table, directives, discardedSections(files));
  const objects = files.map((file) => loader.load(file));
  table.checkDuplicates();
  const entry = table.named(directives.entry ?? ENTRY);
  if (entry.name === ENTRY && !entry.isDefined && !table.find('main')?.isDefined)
    throw errorIn(undefined, `no input defines 'main', or '${ENTRY}'`);

  const { named, implied } = findLibraries([...names, ...directives.libraries], findLibrary, totals);
  const chosen = [...inputs.filter(isLibrary).map((file) => readLibrary(file, totals)), ...named];
  checkLibraryCount(chosen.length);
  objects.push(...supplyRuntime(table, loader, chosen));
  const given = [...objects.flatMap((object) => object.chunks), ...table.commonChunks];
  checkResources(given);
  const exports = directives.exports.size > 0 ? [exportTable(directives.exports)] : [];
  const unbound = [...given, ...threadLocalDirectory(table, given), ...exports];
  const boundaries = new BoundarySymbols(table, unbound);
  const imports = new Imports(table, [...chosen, ...implied]);
  useAlternates(unbound, directives.alternates);
  const locals = objects.flatMap((object) => object.locals);
  checkRequired(directives, entry);
  checkDefined(unbound, [...locals, ...table.all]);
  const chunks = [...unbound, ...imports.bind(unbound)];

  const layout = new Layout(chunks, boundaries, headersSizeFor);
  const baseTable = new OutputSection('.reloc', SectionType.Bits);
  baseTable.add(Chunk.own(baseTable.name, baseTable.type, 0, 4, baseRelocations(chunks)));
  layout.add(baseTable);
  const functions = layout.find('.pdata');
  const directories = new Map<Directory, Span | undefined>([
    ...imports.directories,
    [Directory.Exports, exports.at(0)],
    [Directory.Resources, layout.find('.rsrc')],
    [Directory.Exceptions, functions],
    [Directory.BaseRelocations, baseTable],
    [Directory.ThreadLocals, threadLocalSpan(table)],
  ]);
  const bytes = writeImage({
    layout,
    entry: entry.address,
    directories,
    subsystem: directives.subsystem,
    stackSize: directives.stackSize,
    locals: [...locals, ...imports.symbols],
    globals: table.all,
  });
  for (const section of layout.sections) {
    if (section.type === SectionType.Zeros) continue;
    const contents = bytes.subarray(section.offset, section.offset + section.size);
    for (const chunk of section.chunks) {
      const place = contents.subarray(chunk.address - section.address);
      if (typeof chunk.contents !== 'number') place.set(chunk.contents);
      relocate(chunk, place);
    }
    if (section === functions) sortFunctionTable(contents);
  }
  return bytes;
}

const THREAD_LOCAL_DIRECTORY_SIZE = 40;

function threadLocalSpan(table: SymbolTable): Span | undefined {
  const symbol = table.find('_tls_used');
  return symbol?.chunk && { address: symbol.address, size: THREAD_LOCAL_DIRECTORY_SIZE };
}

const isResolved = (symbol: LinkSymbol): boolean => symbol.isDefined || symbol.import !== undefined;

function useAlternates(chunks: readonly Chunk[], alternates: ReadonlyMap<LinkSymbol, LinkSymbol>): void {
  /** Nothing, for one whose alternates are all undefined too. */
  const chosen = new Map<LinkSymbol, LinkSymbol | undefined>();
  for (const symbol of alternates.keys()) {
    const chain = new Set<LinkSymbol>();
    let end: LinkSymbol | undefined = symbol;
    for (; end && !isResolved(end) && !chosen.has(end) && !chain.has(end); end = alternates.get(end)) chain.add(end);
    const found = end && (isResolved(end) ? end : chosen.get(end));
    for (const each of chain) chosen.set(each, found);
  }
  for (const chunk of chosen.size > 0 ? chunks : [])
    chunk.relocations = chunk.relocations.map((each) => ({ ...each, symbol: chosen.get(each.symbol) ?? each.symbol }));
}

function checkRequired({ required }: Directives, entry: LinkSymbol): void {
  const missing = [...required].filter(([symbol]) => !isResolved(symbol));
  throwAny(missing, ([{ name }, file]) =>
    problem(file, `'${fromByteString(name)}' is not defined, and '.drectve' asks for it`),
  );
  if (!entry.chunk) throw errorIn(entry.file, `the entry point '${fromByteString(entry.name)}' is not in the program`);
}

/** Each file's are one tree, which would have to be merged with the others. */
function checkResources(chunks: readonly Chunk[]): void {
  const trees = chunks.filter(({ name }) => outputNameOf(name) === '.rsrc' && !name.endsWith('$02'));
  if (trees.length > 1) throw needsRealLinker(trees[1].file, 'a second file of resources');
}
