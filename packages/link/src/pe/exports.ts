// The table through which DLLs and `GetProcAddress` find what a program marks dllexport.
import { errorIn } from '../errors.js';
import { type Chunk, LinkSymbol } from '../program.js';
import { Table } from './table.js';

const MOST_EXPORTS = 0xffff;

export function exportTable(exports: ReadonlyMap<string, LinkSymbol>): Chunk {
  if (exports.size > MOST_EXPORTS)
    throw errorIn(undefined, `the program has more than the limit of ${MOST_EXPORTS} exports`);
  const sorted = [...exports].sort(([a], [b]) => (a < b ? -1 : 1));
  const [ownName, addresses, pointers, ordinals, ...names] = Array.from(
    { length: 4 + sorted.length },
    () => new LinkSymbol(''),
  );
  const table = new Table('.edata');
  table.put(4, 0, 0, 0).rva(ownName).put(4, 1, sorted.length, sorted.length).rva(addresses).rva(pointers).rva(ordinals);
  table.label(addresses);
  for (const [, symbol] of sorted) table.rva(symbol);
  table.label(pointers);
  for (const name of names) table.rva(name);
  table.label(ordinals);
  for (const i of sorted.keys()) table.put(2, i);
  // The bytes of a program do not depend on what its file is called.
  table.label(ownName);
  table.string('a.exe');
  sorted.forEach(([name], i) => {
    table.label(names[i]);
    table.string(name);
  });
  return table.finish();
}
