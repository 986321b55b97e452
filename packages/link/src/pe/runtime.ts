// What a toolchain's start-up files and static libraries would supply. The code is in the package's `runtime` folder.
import { SectionFlag, SectionType } from '../kinds.js';
import type { Library } from '../library.js';
import { Totals } from '../limits.js';
import { Chunk, LinkSymbol } from '../program.js';
import type { InputFile } from '../reader.js';
import type { SymbolTable } from '../symbol-table.js';
import { ALIGN_SHIFT, RelocationType, StorageClass } from './format.js';
import { withoutPrefix } from './imports.js';
import { outputNameOf } from './layout.js';
import type { ObjectContents, ObjectLoader } from './object.js';
import { CoffReader } from './reader.js';
import { RUNTIME_OBJECTS } from './runtime-objects.js';
import { Table, startOf } from './table.js';

/** The object that defines each name. */
function archiveIndex(): Map<string, InputFile> {
  const index = new Map<string, InputFile>();
  for (const [name, text] of Object.entries(RUNTIME_OBJECTS)) {
    const file = {
      name: `the runtime's ${name}`,
      bytes: Uint8Array.from(text.match(/../g) ?? [], (digits) => parseInt(digits, 16)),
    };
    for (const entry of new CoffReader(file, new Totals()).symbols)
      if (entry?.storageClass === StorageClass.External && entry.section > 0) index.set(entry.name, file);
  }
  return index;
}

let definers: ReadonlyMap<string, InputFile> | undefined;

/** As from an archive, an object is taken if it defines a name that is wanted, and that none of `libraries` has. */
export function supplyRuntime(
  table: SymbolTable,
  loader: ObjectLoader,
  libraries: readonly Library[],
): ObjectContents[] {
  definers ??= archiveIndex();
  const taken: ObjectContents[] = [];
  for (const symbol of table.undefinedSymbols()) {
    const name = withoutPrefix(symbol.name);
    const file = definers.get(name);
    if (file && !table.find(name)?.isDefined && !libraries.some(({ exports }) => exports.has(name)))
      taken.push(loader.load(new CoffReader(file, new Totals()), true));
  }
  return taken;
}

/** Tells the loader of the template of each thread's block, and of the functions to call as threads start and end. */
export function threadLocalDirectory(table: SymbolTable, chunks: readonly Chunk[]): Chunk[] {
  const isWanted = ['_tls_index', '_tls_used'].some((name) => table.find(name));
  const align = chunks.reduce(
    (most, { name, align }) => (outputNameOf(name) === '.tls' ? Math.max(most, align) : most),
    0,
  );
  if ((!isWanted && align === 0) || table.find('_tls_used')?.isDefined) return [];
  const index = Chunk.own('.bss', SectionType.Zeros, SectionFlag.Write, 4, 4);
  table.define(table.named('_tls_index'), startOf(index), true);
  // The callbacks are sorted in between these two, and a null ends them.
  const [first, last] = ['.CRT$XLA', '.CRT$XLZ'].map((name, i) => Chunk.own(name, SectionType.Bits, 0, 8, 8 * i));
  const out = new Table('.rdata');
  out.label(table.named('_tls_used'));
  for (const name of ['__start_.tls', '__stop_.tls', '_tls_index'])
    out.refer(RelocationType.Address64, table.named(name));
  out.refer(RelocationType.Address64, new LinkSymbol('').define(startOf(first)));
  const directory = out.put(4, 0, (Math.log2(align || 1) + 1) << ALIGN_SHIFT).finish();
  return [directory, index, first, last];
}
