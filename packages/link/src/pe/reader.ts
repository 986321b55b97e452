// Reads the tables of a COFF object file for x86-64.
/* eslint-disable @typescript-eslint/no-unsafe-enum-assignment -- a file may hold values that the enums do not name */
import { errorIn, needsRealLinker } from '../errors.js';
import type { Totals } from '../limits.js';
import { type Extent, type InputFile, Reader, isCoff, refusalOf } from '../reader.js';
import {
  ALIGN_SHIFT,
  AMD64,
  Characteristic,
  FILE_HEADER_SIZE,
  RELOCATION_SIZE,
  SECTION_HEADER_SIZE,
  SYMBOL_SIZE,
  type Selection,
  type StorageClass,
} from './format.js';

export interface SectionHeader extends Extent {
  readonly name: string;
  readonly flags: number;
  readonly align: number;
  /** Where the header itself is. */
  readonly at: number;
}

export interface SymbolEntry {
  readonly name: string;
  readonly value: number;
  /** From 1. It is 0 if the symbol is undefined or common. */
  readonly section: number;
  readonly storageClass: StorageClass;
  readonly isFunction: boolean;
  /** Where its auxiliary record is, if it has one. */
  readonly auxiliary: number | undefined;
}

export interface RelocationEntry {
  readonly offset: number;
  readonly symbol: number;
  readonly type: number;
}

const BIG_HEADER_SIZE = 56;
/** The start of the identifier that tells a big object from the other kinds with its signature. */
const BIG_OBJECT = 0xd1ba_a1c7;
const LAST_SMALL_SECTION = 0xfeff;
const OTHER_MACHINES = [0x14c, 0x1c4, 0xaa64, 0xa641];
const BASE_64 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';

export class CoffReader extends Reader {
  readonly sections: readonly SectionHeader[];
  /** By index, with holes for auxiliary records. */
  readonly symbols: readonly (SymbolEntry | undefined)[];
  /** Its section numbers have 32 bits. */
  private readonly isBig: boolean;
  private readonly strings: Extent;

  constructor(file: InputFile, totals: Totals) {
    super(file, totals);
    const isBig = (this.isBig = isCoff(file.bytes) && this.half(0) === 0);
    const machine = file.bytes.length < FILE_HEADER_SIZE ? 0 : this.half(isBig ? 6 : 0);
    if (OTHER_MACHINES.includes(machine)) throw errorIn(file.name, 'this is for another processor than x86_64');
    if (machine !== AMD64) throw refusalOf(file, 'COFF object file or DLL');
    if (isBig && this.word(12) !== BIG_OBJECT)
      throw needsRealLinker(file.name, 'an import object, or one for link-time code generation,');
    const [table, count] = [this.word(isBig ? 48 : 8), this.word(isBig ? 52 : 12)];
    const offset = this.checked(table, count * this.symbolSize) + count * this.symbolSize;
    this.strings = { offset, size: table === 0 ? 0 : this.word(offset) };
    this.symbols = this.readSymbols(table, count);
    this.sections = isBig
      ? this.readSections(BIG_HEADER_SIZE, this.word(44))
      : this.readSections(FILE_HEADER_SIZE + this.half(16), this.half(2));
  }

  /** From the auxiliary record of a section's own symbol. */
  comdatAt(auxiliary: number): { selection: Selection; associate: number } {
    const high = this.isBig ? this.half(auxiliary + 16) : 0;
    return { selection: this.byte(auxiliary + 14), associate: this.half(auxiliary + 12) + high * 2 ** 16 };
  }

  relocations({ at, flags }: SectionHeader): RelocationEntry[] {
    const table = this.word(at + 24);
    // Where there are too many for the header, the first entry has the count.
    const skipped = Number((flags & Characteristic.ManyRelocations) !== 0);
    const count = skipped ? this.word(table) : this.half(at + 32);
    return this.table('relocations', table + skipped * RELOCATION_SIZE, count - skipped, RELOCATION_SIZE, (entry) => ({
      offset: this.word(entry),
      symbol: this.word(entry + 4),
      type: this.half(entry + 8),
    }));
  }

  private get symbolSize(): number {
    return SYMBOL_SIZE + (this.isBig ? 2 : 0);
  }

  private shortName(offset: number): string {
    return String.fromCharCode(...this.contents({ offset, size: 8 })).split('\0')[0];
  }

  private readSections(table: number, count: number): SectionHeader[] {
    return this.table('sections', table, count, SECTION_HEADER_SIZE, (at) => {
      const [written, flags] = [this.shortName(at), this.word(at + 36)];
      const [, wide, decimal] = /^\/(?:\/([\w+/]+)|(\d+))$/.exec(written) ?? [];
      const index = wide
        ? Array.from(wide).reduce((sum, digit) => 64 * sum + BASE_64.indexOf(digit), 0)
        : Number(decimal);
      const name = Number.isNaN(index) ? written : this.string(this.strings, index);
      const align = 2 ** (((flags >> ALIGN_SHIFT) & 15 || 5) - 1);
      return { name, flags, align, at, size: this.word(at + 16), offset: this.word(at + 20) };
    });
  }

  private readSymbols(table: number, count: number): (SymbolEntry | undefined)[] {
    let next = 0;
    return this.table('symbols', table, count, this.symbolSize, (at, i) => {
      if (i < next) return undefined;
      const end = at + this.symbolSize;
      const [small, records] = [this.half(at + 12), this.byte(end - 1)];
      next = i + 1 + records;
      return {
        name: this.word(at) === 0 ? this.string(this.strings, this.word(at + 4)) : this.shortName(at),
        value: this.word(at + 8),
        section: this.isBig ? this.word(at + 12) | 0 : small > LAST_SMALL_SECTION ? small - 2 ** 16 : small,
        isFunction: this.half(end - 4) >> 4 === 2,
        storageClass: this.byte(end - 2),
        auxiliary: records > 0 ? end : undefined,
      };
    });
  }
}
