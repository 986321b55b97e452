// ELF's numbers.

// prettier-ignore
export enum SectionType {
  Bits = 1, Symbols, Strings, Rela, Hash, Dynamic, Note, Zeros, Rel, DynamicSymbols = 11,
  InitArray = 14, FiniArray, PreinitArray, Group, ExtendedIndices,
  VersionDefinitions = 0x6ffffffd, VersionNeeds, Versions,
}

// prettier-ignore
export enum SectionFlag { Write = 0x1, Alloc = 0x2, Execute = 0x4, ThreadLocal = 0x400, Compressed = 0x800, Exclude = 0x80000000 }

// prettier-ignore
export enum Binding { Local, Global, Weak, Unique = 10 }

// prettier-ignore
export enum SymbolType { None, Object, Function, Section, File, Common, ThreadLocal, Indirect = 10 }

// prettier-ignore
export enum Index { Undefined = 0, FirstReserved = 0xff00, Absolute = 0xfff1, Common = 0xfff2, Extended = 0xffff }

// prettier-ignore
export enum FileType { Relocatable = 1, Executable, Shared }

export const [HEADER_SIZE, SEGMENT_HEADER_SIZE, SECTION_HEADER_SIZE, SYMBOL_SIZE, RELOCATION_SIZE] = [
  64, 56, 64, 24, 24,
];
