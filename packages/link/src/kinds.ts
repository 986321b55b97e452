// The kinds of sections and symbols. They have ELF's numbers, and other formats are read into them.

// prettier-ignore
export enum SectionType {
  Bits = 1, Symbols, Strings, Rela, Hash, Dynamic, Note, Zeros, Rel, DynamicSymbols = 11,
  InitArray = 14, FiniArray, PreinitArray, Group, ExtendedIndices,
  VersionDefinitions = 0x6ffffffd, VersionNeeds, Versions,
}

// prettier-ignore
export enum SectionFlag { Write = 0x1, Alloc = 0x2, Execute = 0x4, ThreadLocal = 0x400, Compressed = 0x800, Exclude = 0x80000000 }

// prettier-ignore
export enum SymbolType { None, Object, Function, Section, File, Common, ThreadLocal, Indirect = 10 }
