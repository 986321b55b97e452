// Reads the parts of a 64-bit little-endian ELF file that loading needs. Every offset is checked against the file.
import { fail } from '../errors.js';
import { alignUp, TWO_32 } from '../numbers.js';

export const SectionType = { Symbols: 2, Relocations: 4, Notes: 7, ZeroFilled: 8, DynamicSymbols: 11 } as const;

export interface Section {
  readonly name: string;
  readonly type: number;
  readonly isLoaded: boolean;
  readonly isWritable: boolean;
  readonly isCode: boolean;
  readonly address: number;
  readonly size: number;
  readonly alignment: number;
  readonly link: number;
  readonly info: number;
  readonly contents: Bytes;
}

export interface ElfSymbol {
  readonly name: string;
  readonly isFunction: boolean;
  readonly isWeak: boolean;
  readonly section: number;
  readonly value: number;
}

export interface Relocation {
  readonly offset: number;
  readonly type: number;
  readonly symbol: number;
  readonly addend: bigint;
}

export interface Elf {
  readonly isLinked: boolean;
  readonly flags: number;
  readonly sections: readonly Section[];
}

const MAGIC = 0x464c457f;
const CLASS_64_LITTLE_ENDIAN = 0x0102;
const MACHINE_AMDGPU = 224;
const ABI_HSA = 64;
const [RELOCATABLE, SHARED] = [1, 3];
const MAX_NAME_LENGTH = 1 << 16;

export const malformed = (why: string): never => fail(`malformed code object: ${why}`);

/** A part of the file, which knows its name for when a read falls outside it. */
export class Bytes {
  private readonly view: DataView;

  constructor(
    readonly data: Uint8Array,
    private readonly what: string,
  ) {
    this.view = new DataView(data.buffer, data.byteOffset, data.length);
  }

  private within(offset: number, size: number): number {
    return offset >= 0 && offset + size <= this.data.length ? offset : malformed(`${this.what} is cut short`);
  }

  u8(offset: number): number {
    return this.data[this.within(offset, 1)];
  }

  u16(offset: number): number {
    return this.view.getUint16(this.within(offset, 2), true);
  }

  u32(offset: number): number {
    return this.view.getUint32(this.within(offset, 4), true);
  }

  u64(offset: number): number {
    return this.u32(offset) + this.u32(offset + 4) * TWO_32;
  }

  i64(offset: number): bigint {
    return this.view.getBigInt64(this.within(offset, 8), true);
  }

  slice(offset: number, size: number, what: string): Bytes {
    return new Bytes(this.data.subarray(this.within(offset, size), offset + size), what);
  }

  text(offset: number): string {
    const rest = this.data.subarray(this.within(offset, 1), offset + MAX_NAME_LENGTH);
    const length = rest.indexOf(0);
    return length < 0 ? malformed('a name has no end') : new TextDecoder().decode(rest.subarray(0, length));
  }

  records<T>(size: number, read: (offset: number) => T): T[] {
    return Array.from({ length: Math.floor(this.data.length / size) }, (_, index) => read(index * size));
  }
}

export function readElf(data: Uint8Array): Elf {
  const file = new Bytes(data, 'the file');
  if (data.length < 4 || file.u32(0) !== MAGIC) fail('not a code object: expected an ELF file, from -filetype=obj');
  if (file.u16(4) !== CLASS_64_LITTLE_ENDIAN || file.u16(18) !== MACHINE_AMDGPU) fail('not an ELF file for AMDGPU');
  if (file.u8(7) !== ABI_HSA) fail('not an HSA code object: compile for the triple amdgcn-amd-amdhsa');
  const type = file.u16(16);
  if (type !== RELOCATABLE && type !== SHARED) malformed('it is neither an object file nor a shared object');
  const headers = file.slice(file.u64(40), file.u16(60) * 64, 'the section table');
  const namesAt = 64 * file.u16(62);
  const names = file.slice(headers.u64(namesAt + 24), headers.u64(namesAt + 32), 'the names of the sections');
  const sections = headers.records(64, (at): Section => {
    const type = headers.u32(at + 4);
    const [flags, size] = [headers.u32(at + 8), headers.u64(at + 32)];
    const what = `section ${at / 64}`;
    return {
      name: names.text(headers.u32(at)),
      type,
      isWritable: (flags & 1) !== 0,
      isLoaded: (flags & 2) !== 0,
      isCode: (flags & 4) !== 0,
      address: headers.u64(at + 16),
      size,
      link: headers.u32(at + 40),
      info: headers.u32(at + 44),
      alignment: Math.max(1, headers.u64(at + 48)),
      contents: type === SectionType.ZeroFilled ? file.slice(0, 0, what) : file.slice(headers.u64(at + 24), size, what),
    };
  });
  return { isLinked: type === SHARED, flags: file.u32(48), sections };
}

export const sectionAt = (elf: Elf, index: number): Section =>
  elf.sections.at(index) ?? malformed(`there is no section ${index}`);

export function readSymbols(elf: Elf, { contents, link }: Section): ElfSymbol[] {
  const names = sectionAt(elf, link).contents;
  return contents.records(24, (at) => ({
    name: names.text(contents.u32(at)),
    isFunction: (contents.u8(at + 4) & 15) === 2,
    isWeak: contents.u8(at + 4) >> 4 === 2,
    section: contents.u16(at + 6),
    value: contents.u64(at + 8),
  }));
}

export const readRelocations = ({ contents }: Section): Relocation[] =>
  contents.records(24, (at) => ({
    offset: contents.u64(at),
    type: contents.u32(at + 8),
    symbol: contents.u32(at + 12),
    addend: contents.i64(at + 16),
  }));

export function findNotes(elf: Elf, owner: string, type: number): Uint8Array[] {
  const found: Uint8Array[] = [];
  for (const { contents } of elf.sections.filter((section) => section.type === SectionType.Notes)) {
    for (let at = 0; at < contents.data.length;) {
      const [start, size] = [at + 12 + alignUp(contents.u32(at), 4), contents.u32(at + 4)];
      if (contents.u32(at + 8) === type && contents.text(at + 12) === owner) {
        found.push(contents.slice(start, size, 'a note').data);
      }
      at = start + alignUp(size, 4);
    }
  }
  return found;
}
