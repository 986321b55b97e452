// COFF's sections: their usual names, and how their flags are numbered and spelt.
import { type Section, SectionFlag, type SectionType } from '../../contracts/mc-symbols.js';
import type { CoffDescription } from './description.js';
import type { InitializerList } from '../object-format.js';
import { debugSections } from '../dwarf/sections.js';

const { Write, Alloc, Execute, ThreadLocal, Exclude } = SectionFlag;

/** How a linker chooses among comdats of one name: by the word in a `.section` directive, the number in the file. */
export const SELECTIONS = { one_only: 1, discard: 2, same_size: 3, same_contents: 4, associative: 5, largest: 6 };
export type Selection = keyof typeof SELECTIONS;

/** Its `group` is the key symbol of its comdat. */
export interface CoffSection extends Section {
  /** Where assembly states it. With an empty `group`, the section's own name is the key. */
  readonly selection?: Selection;
}

const section = (name: string, flags: number, type: SectionType = 'bytes'): Section => ({ name, type, flags });

const constants = section('.rdata', Alloc);
const threadData = section('.tls$', Alloc | Write | ThreadLocal);

export const sections = {
  code: section('.text', Alloc | Execute),
  constants,
  // The loader relocates read-only sections too.
  relocatedConstants: constants,
  data: section('.data', Alloc | Write),
  zeros: section('.bss', Alloc | Write, 'zeros'),
  threadData,
  threadZeros: threadData,
  unwind: section('.eh_frame', Alloc),
  ...debugSections((name) => section(`.debug_${name}`, 0, 'debug')),
};

export const FUNCTION_TABLE = section('.pdata', Alloc);
export const UNWIND_CODES = section('.xdata', Alloc);
export const LINKER_OPTIONS = section('.drectve', Exclude, 'note');
export const CODEVIEW = section('.debug$S', 0, 'debug');

const IMPLYING = [...Object.values(sections), FUNCTION_TABLE, UNWIND_CODES, LINKER_OPTIONS, CODEVIEW];

/** A linker joins the sections that have one name up to a `$`, in the order of what follows it. */
export const impliedBy = (name: string): Section | undefined =>
  IMPLYING.find((known) => known.name.split('$')[0] === name.split('$')[0]);

const digits = (priority: number): string => String(priority).padStart(5, '0');

/** The runtime's own entries are in `C` and `L`, which stand for the priorities 200 and 400. */
function microsoftSuffix(priority: number): string {
  if (priority === 200 || priority === 400) return priority === 200 ? 'C' : 'L';
  return (priority < 200 ? 'A' : priority < 400 ? 'C' : 'T') + digits(priority);
}

export function initializerSection(
  { toolchain }: CoffDescription,
  list: InitializerList,
  priority: number | undefined,
): Section {
  const [gnu, microsoft, usual] = list === 'constructors' ? ['.ctors', '.CRT$XC', 'U'] : ['.dtors', '.CRT$XT', 'X'];
  if (toolchain === 'msvc')
    return section(microsoft + (priority === undefined ? usual : microsoftSuffix(priority)), Alloc);
  return section(priority === undefined ? gnu : `${gnu}.${digits(65535 - priority)}`, Alloc | Write);
}

export const Characteristic = {
  code: 0x20,
  data: 0x40,
  zeros: 0x80,
  info: 0x200,
  remove: 0x800,
  comdat: 0x1000,
  manyRelocations: 0x100_0000,
  discardable: 0x200_0000,
  execute: 0x2000_0000,
  read: 0x4000_0000,
  write: 0x8000_0000,
};

/** The letters of a `.section` directive, and the bits of a header that they stand for. */
export function describe({ type, flags }: Section): readonly [letters: string, characteristics: number] {
  const { code, data, zeros, info, remove, discardable, execute, read, write } = Characteristic;
  if (type === 'note') return ['yni', info + remove];
  const parts: (readonly [string, number])[] = [
    flags & Execute ? ['x', code + execute] : type === 'zeros' ? ['b', zeros] : ['d', data],
    flags & Write ? ['w', read + write] : ['r', read],
    flags & Exclude ? ['n', remove] : flags & Alloc ? ['', 0] : ['D', discardable],
  ];
  return [parts.map(([letter]) => letter).join(''), parts.reduce((sum, [, bits]) => sum + bits, 0)];
}
