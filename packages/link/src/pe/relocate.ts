// Applies relocations, and lists those that the loader must redo when it moves the program.
import { fromByteString } from '@gisel/core';
import { errorIn } from '../errors.js';
import { type Chunk, type Relocation, alignUp } from '../program.js';
import { Writer } from '../writer.js';
import { IMAGE_BASE, PAGE_SIZE, RelocationType } from './format.js';

export const sizeOf = (type: number): number =>
  type === RelocationType.Address64 ? 8 : type === RelocationType.Section ? 2 : 4;

/** Whether a call or a jump has its distance at this offset. */
const isBranch = (code: Uint8Array, offset: number): boolean =>
  code[offset - 1] >> 1 === 0x74 || (code[offset - 2] === 0x0f && code[offset - 1] >> 4 === 8);

/** It is not a number if the symbol has no place in the program to count from. */
function valueOf(chunk: Chunk, { offset, type, symbol, addend }: Relocation): number {
  const [target, output] = [symbol.address + addend, symbol.chunk?.output];
  if (type === RelocationType.Address64 || type === RelocationType.Address32) return target;
  if (!output) return NaN;
  if (type === RelocationType.Section) return output.index + addend;
  if (type === RelocationType.SectionOffset) return target - output.address;
  return target - (type === RelocationType.Relative ? chunk.address + offset : IMAGE_BASE);
}

export function relocate(chunk: Chunk, bytes: Uint8Array): void {
  const out = new Writer(bytes);
  for (const relocation of chunk.relocations) {
    const { offset, type, symbol } = relocation;
    const fault = (text: string): Error => errorIn(chunk.file, `the section '${chunk.name}' ${text}`);
    // Code tests a weak function before it calls that.
    if (!symbol.isDefined && type === RelocationType.Relative && isBranch(bytes, offset)) continue;
    if (symbol.chunk?.isDiscarded && chunk.isLoaded)
      throw fault(`uses '${fromByteString(symbol.name)}', which is in a discarded section`);
    const value = symbol.chunk?.isDiscarded ? chunk.tombstone : valueOf(chunk, relocation);
    const limit = type === RelocationType.Address64 ? Infinity : type === RelocationType.Relative ? 2 ** 31 : 2 ** 32;
    if (!(value >= -limit && value < limit)) throw fault(`cannot reach '${fromByteString(symbol.name)}' with 32 bits`);
    Object.assign(out, { at: offset }).put(sizeOf(type), value);
  }
}

const DIR64 = 10;

/** A block for each page that holds addresses. Requires that the chunks be laid out. */
export function baseRelocations(chunks: readonly Chunk[]): Uint8Array {
  const pages = new Map<number, number[]>();
  for (const { isLoaded, relocations, address } of chunks) {
    for (const { type, symbol, offset } of isLoaded ? relocations : []) {
      if (type !== RelocationType.Address64 || !symbol.chunk) continue;
      const at = address + offset - IMAGE_BASE;
      const [page, entry] = [at - (at % PAGE_SIZE), (DIR64 << 12) | (at % PAGE_SIZE)];
      if (pages.get(page)?.push(entry) === undefined) pages.set(page, [entry]);
    }
  }
  // A program with no table at all is taken for one that cannot be moved.
  if (pages.size === 0) pages.set(PAGE_SIZE, [0]);
  const blockSize = (entries: readonly number[]): number => alignUp(8 + 2 * entries.length, 4);
  const out = new Writer(new Uint8Array([...pages.values()].reduce((sum, entries) => sum + blockSize(entries), 0)));
  for (const [page, entries] of [...pages].sort(([a], [b]) => a - b)) {
    out.put(4, page, blockSize(entries));
    for (const entry of entries) out.put(2, entry);
    out.at = alignUp(out.at, 4);
  }
  return out.bytes;
}

const FUNCTION_ENTRY_SIZE = 12;

/** The unwinder does a binary search of `.pdata`. */
export function sortFunctionTable(table: Uint8Array): void {
  if (table.length % FUNCTION_ENTRY_SIZE !== 0)
    throw errorIn(undefined, "an input is damaged: '.pdata' has a wrong length");
  const out = new Writer(table);
  const entries = Array.from({ length: table.length / FUNCTION_ENTRY_SIZE }, (_, i) =>
    [0, 4, 8].map((field) => out.wordAt(i * FUNCTION_ENTRY_SIZE + field)),
  );
  // Of two that start together, the first is empty.
  for (const entry of entries.sort((a, b) => a[0] - b[0] || a[1] - b[1])) out.put(4, ...entry);
}
