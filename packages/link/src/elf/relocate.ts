// Goes over every relocation twice: to find what it needs before the program is laid out, and then to apply it.
import { fromByteString } from '@gisel/core';
import { SectionFlag, SymbolType } from '../kinds.js';
import { errorIn } from '../errors.js';
import type { Indirection, ThreadOffsets } from './indirection.js';
import type { Processor, RelocationKind, Target } from './processor.js';
import type { Chunk, LinkSymbol, Relocation } from '../program.js';
import { Writer } from '../writer.js';

const NONE = 0;
const THREAD_LOCAL: ReadonlySet<Target> = new Set([
  'thread-offset',
  'module-offset',
  'thread-offset-slot',
  'variable-slots',
]);
/** They may describe code that was discarded. */
const DESCRIBES_CODE = /^\.(eh_frame|gcc_except_table|debug_)/;
/** Before layout, when only what a value needs matters. */
const UNPLACED: ThreadOffsets = { inModule: () => 0, fromPointer: () => 0 };

export class Relocator {
  constructor(
    private readonly processor: Processor,
    private readonly indirection: Indirection,
  ) {}

  scan(chunks: readonly Chunk[]): void {
    for (const chunk of chunks) {
      chunk.relocations = chunk.relocations.filter(({ type }) => type !== NONE);
      for (const relocation of chunk.relocations) {
        const kind = this.kindOf(chunk, relocation);
        if (chunk.isLoaded) this.prepare(chunk, relocation, kind);
      }
    }
  }

  apply(chunk: Chunk, bytes: Uint8Array, offsets: ThreadOffsets): void {
    const out = new Writer(bytes);
    for (const relocation of chunk.relocations) {
      const { offset, symbol, addend } = relocation;
      const kind = this.kindOf(chunk, relocation);
      if (this.isLeftToLoader(chunk, symbol, kind)) continue;
      const value = symbol.chunk?.isDiscarded
        ? chunk.tombstone
        : this.distance(kind, this.valueOf(kind.target, symbol, offsets) + addend, chunk.address + offset);
      const field = kind.encode ? kind.encode(out.wordAt(offset), value) : fits(value, kind) ? value : undefined;
      if (field === undefined) {
        const wanted =
          symbol.name === '' ? `the section '${symbol.chunk?.name ?? ''}'` : `'${fromByteString(symbol.name)}'`;
        throw errorIn(
          chunk.file,
          `the section '${chunk.name}' cannot reach ${wanted}`,
          ...(kind.limit ? [kind.limit] : []),
        );
      }
      Object.assign(out, { at: offset }).put(kind.size, field);
    }
  }

  private distance({ from }: RelocationKind, target: number, here: number): number {
    const got = this.indirection.got.address;
    switch (from) {
      case undefined:
        return target;
      case 'here':
        return target - here;
      case 'got':
        return target - got;
      case 'page':
        return pageOf(target) - pageOf(here);
      case 'got-page':
        return target - pageOf(got);
    }
  }

  private prepare(chunk: Chunk, { symbol, offset, addend }: Relocation, kind: RelocationKind): void {
    const { target } = kind;
    const fault = (text: string): Error => errorIn(chunk.file, `'${fromByteString(symbol.name)}' ${text}`);
    if (symbol.chunk?.isDiscarded) {
      if (!DESCRIBES_CODE.test(chunk.name)) throw fault(`is in a discarded section, and '${chunk.name}' uses it`);
      return;
    }
    const isThreadLocal =
      symbol.type === SymbolType.ThreadLocal || ((symbol.chunk?.flags ?? 0) & SectionFlag.ThreadLocal) !== 0;
    if (
      (symbol.isDefined || symbol.import) &&
      !/^(module-slots|size)$/.test(target) &&
      isThreadLocal !== THREAD_LOCAL.has(target)
    ) {
      throw fault('is thread-local in one file and not in another');
    }
    if (symbol.import && /-offset$/.test(target))
      throw fault(`is in ${fromByteString(symbol.import.library.soname)}, so this thread-local model cannot reach it`);
    if (kind.hasAddendInSlot && addend !== 0)
      throw fault('has an offset in its slot of the global offset table, which is not supported');
    if (this.isLeftToLoader(chunk, symbol, kind)) {
      this.indirection.relocations.push({
        chunk,
        offset,
        type: this.processor.dynamic.address,
        symbol,
        addend: () => addend,
      });
    } else if (target === 'address') this.indirection.fixAddress(symbol);
    else this.valueOf(target, symbol, UNPLACED);
  }

  private isLeftToLoader({ flags }: Chunk, symbol: LinkSymbol, { target, from, size }: RelocationKind): boolean {
    return (
      symbol.import !== undefined && (flags & SectionFlag.Write) !== 0 && target === 'address' && !from && size === 8
    );
  }

  /** It makes any slot or stub that it takes. */
  private valueOf(target: Target, symbol: LinkSymbol, offsets: ThreadOffsets): number {
    const { indirection } = this;
    switch (target) {
      case 'address':
        return symbol.address;
      case 'call':
        return indirection.entry(symbol);
      case 'size':
        return symbol.import?.entry.size ?? symbol.size;
      case 'got':
        return indirection.got.address;
      case 'slot':
        return indirection.slot('address', symbol);
      case 'thread-offset':
        return offsets.fromPointer(symbol);
      case 'module-offset':
        return offsets.inModule(symbol);
      case 'thread-offset-slot':
        return indirection.slot('thread-offset', symbol);
      case 'variable-slots':
        return indirection.slot('variable', symbol);
      case 'module-slots':
        return indirection.slot('variable', indirection.threadBlock);
    }
  }

  private kindOf({ file, name, contents, isLoaded }: Chunk, { type, offset }: Relocation): RelocationKind {
    const kind = this.processor.relocations[type];
    if (!kind || (!isLoaded && /slot|call/.test(kind.target)))
      throw errorIn(file, `relocations of type ${type}, as in '${name}', are not supported`);
    if (typeof contents === 'number' || offset < 0 || offset + kind.size > contents.length) {
      throw errorIn(file, `this file is damaged: a relocation is outside '${name}'`);
    }
    return kind;
  }
}

const pageOf = (address: number): number => Math.floor(address / 4096) * 4096;

function fits(value: number, { size, extension }: RelocationKind): boolean {
  const half = 2 ** (8 * size - 1);
  return value >= (extension === 'zero' ? 0 : -half) && value < (extension === 'sign' ? half : 2 * half);
}
