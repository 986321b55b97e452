// ELF's sections: their usual names, and how their types and flags are numbered and spelt.
import { type Section, SectionFlag, type SectionType } from '../../contracts/mc-symbols.js';
import { debugSections } from '../dwarf/sections.js';

const { Write, Alloc, Execute, ThreadLocal, Merge, Strings, Retain, Exclude } = SectionFlag;

/** Each flag with its letter in a `.section` directive, and its bit in a section header. */
export const ELF_FLAGS: readonly (readonly [flag: SectionFlag, letter: string, bit: number])[] = [
  [Alloc, 'a', 0x2],
  [Exclude, 'e', 0x8000_0000],
  [Execute, 'x', 0x4],
  [Write, 'w', 0x1],
  [Merge, 'M', 0x10],
  [Strings, 'S', 0x20],
  [ThreadLocal, 'T', 0x400],
  [Retain, 'R', 0x20_0000],
];

export const ELF_TYPES: Readonly<Record<SectionType, readonly [word: string, number: number]>> = {
  bytes: ['progbits', 1],
  debug: ['progbits', 1],
  note: ['note', 7],
  zeros: ['nobits', 8],
  constructors: ['init_array', 14],
  destructors: ['fini_array', 15],
  'early-constructors': ['preinit_array', 16],
};

const section = (name: string, flags: number, type: SectionType = 'bytes'): Section => ({ name, type, flags });

export const TEXT: Section = section('.text', Alloc | Execute);
export const READ_ONLY: Section = section('.rodata', Alloc);
/** Tells the linker that the stack need not be executable. */
export const STACK_NOTE: Section = section('.note.GNU-stack', 0);

export const sections = {
  code: TEXT,
  constants: READ_ONLY,
  data: section('.data', Alloc | Write),
  relocatedConstants: section('.data.rel.ro', Alloc | Write),
  zeros: section('.bss', Alloc | Write, 'zeros'),
  threadData: section('.tdata', Alloc | Write | ThreadLocal),
  threadZeros: section('.tbss', Alloc | Write | ThreadLocal, 'zeros'),
  constructors: section('.init_array', Alloc | Write, 'constructors'),
  destructors: section('.fini_array', Alloc | Write, 'destructors'),
  unwind: section('.eh_frame', Alloc),
  exceptions: section('.gcc_except_table', Alloc),
  comment: { ...section('.comment', Merge | Strings), entrySize: 1 },
  ...debugSections((name) => section(`.debug_${name}`, 0, 'debug')),
};

const IMPLYING = [
  STACK_NOTE,
  section('.note', Alloc, 'note'),
  section('.preinit_array', Alloc | Write, 'early-constructors'),
  section('.init', Alloc | Execute),
  section('.fini', Alloc | Execute),
  ...Object.values(sections),
];

export const impliedBy = (name: string): Section | undefined =>
  IMPLYING.find((known) => name === known.name || name.startsWith(`${known.name}.`));
