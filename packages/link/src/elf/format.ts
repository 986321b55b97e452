// ELF's numbers.

// prettier-ignore
export enum Binding { Local, Global, Weak, Unique = 10 }

// prettier-ignore
export enum Index { Undefined = 0, FirstReserved = 0xff00, Absolute = 0xfff1, Common = 0xfff2, Extended = 0xffff }

// prettier-ignore
export enum FileType { Relocatable = 1, Executable, Shared }

export const [HEADER_SIZE, SEGMENT_HEADER_SIZE, SECTION_HEADER_SIZE, SYMBOL_SIZE, RELOCATION_SIZE] = [
  64, 56, 64, 24, 24,
];
