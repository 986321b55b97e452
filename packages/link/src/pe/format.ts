// The numbers of COFF and PE.

export const AMD64 = 0x8664;

// prettier-ignore
export enum Characteristic {
  Code = 0x20, Data = 0x40, Zeros = 0x80, Info = 0x200, Remove = 0x800, Comdat = 0x1000, ManyRelocations = 0x100_0000,
  Discardable = 0x200_0000, Shared = 0x1000_0000, Execute = 0x2000_0000, Read = 0x4000_0000, Write = 0x8000_0000,
}

// prettier-ignore
export enum StorageClass { External = 2, Static, WeakExternal = 105 }

// prettier-ignore
export enum Selection { NoDuplicates = 1, Associative = 5, Largest }

/** The five after `Relative` count from that many more bytes past the field. */
// prettier-ignore
export const RelocationType = { None: 0, Address64: 1, Address32: 2, ImageOffset: 3, Relative: 4, Section: 10, SectionOffset: 11 };

// prettier-ignore
export enum Directory { Exports, Imports, Resources, Exceptions, BaseRelocations = 5, ThreadLocals = 9, ImportAddresses = 12 }

// prettier-ignore
export enum Subsystem { Windows = 2, Console }

export const [FILE_HEADER_SIZE, SECTION_HEADER_SIZE, SYMBOL_SIZE, RELOCATION_SIZE] = [20, 40, 18, 10];
/** The section number of a symbol that is a number. */
export const ABSOLUTE = -1;
export const PE32_PLUS = 0x20b;
/** A section's alignment is at this bit of its characteristics, as its logarithm plus one. */
export const ALIGN_SHIFT = 20;
/** Of a program or a DLL: the most that every loader takes. */
export const MOST_SECTIONS = 96;
export const PAGE_SIZE = 0x1000;
/** The usual one for 64 bits. Above 4 GiB, the loader may choose among the most addresses. */
export const IMAGE_BASE = 0x1_4000_0000;
/** Begins the name of a pointer to a symbol. */
export const IMPORT_PREFIX = '__imp_';
