// Mach-O's sections. A name is `SEGMENT,section`, and a specifier may add a type and attributes to it.
import { type Section, SectionFlag } from '../../contracts/mc-symbols.js';
import type { GiselError } from '../../diagnostics.js';
import { debugSections } from '../dwarf/sections.js';

/** By their names in a specifier. The others need an indirect symbol table, and are for linkers to make. */
// prettier-ignore
const TYPES = new Map(Object.entries({
  regular: 0x0, zerofill: 0x1, cstring_literals: 0x2, '4byte_literals': 0x3, '8byte_literals': 0x4,
  literal_pointers: 0x5, mod_init_funcs: 0x9, mod_term_funcs: 0xa, coalesced: 0xb, interposing: 0xd,
  '16byte_literals': 0xe, thread_local_regular: 0x11, thread_local_zerofill: 0x12, thread_local_variables: 0x13,
  thread_local_init_function_pointers: 0x15,
}));

// prettier-ignore
const ATTRIBUTES = new Map(Object.entries({
  pure_instructions: 0x8000_0000, no_toc: 0x4000_0000, strip_static_syms: 0x2000_0000, no_dead_strip: 0x1000_0000,
  live_support: 0x0800_0000, self_modifying_code: 0x0400_0000, debug: 0x0200_0000,
}));

const SOME_INSTRUCTIONS = 0x400;
export const LONGEST_NAME = 16;

export interface MachOSection extends Section {
  readonly typeName: string;
  readonly attributes: readonly string[];
}

function section(name: string, typeName = 'regular', ...attributes: string[]): MachOSection {
  const type = typeName.endsWith('zerofill') ? 'zeros' : attributes.includes('debug') ? 'debug' : 'bytes';
  const flags =
    SectionFlag.Alloc |
    (attributes.includes('pure_instructions') ? SectionFlag.Execute : 0) |
    (typeName.includes('literal') ? SectionFlag.Merge : 0);
  return { name, type, flags, typeName, attributes };
}

export const sections = {
  code: section('__TEXT,__text', 'regular', 'pure_instructions'),
  constants: section('__TEXT,__const'),
  strings: section('__TEXT,__cstring', 'cstring_literals'),
  literals4: section('__TEXT,__literal4', '4byte_literals'),
  literals8: section('__TEXT,__literal8', '8byte_literals'),
  literals16: section('__TEXT,__literal16', '16byte_literals'),
  data: section('__DATA,__data'),
  relocatedConstants: section('__DATA,__const'),
  zeros: section('__DATA,__bss', 'zerofill'),
  common: section('__DATA,__common', 'zerofill'),
  threadVariables: section('__DATA,__thread_vars', 'thread_local_variables'),
  threadData: section('__DATA,__thread_data', 'thread_local_regular'),
  threadZeros: section('__DATA,__thread_bss', 'thread_local_zerofill'),
  constructors: section('__DATA,__mod_init_func', 'mod_init_funcs'),
  destructors: section('__DATA,__mod_term_func', 'mod_term_funcs'),
  unwind: section('__TEXT,__eh_frame', 'coalesced', 'no_toc', 'strip_static_syms', 'live_support'),
  exceptions: section('__TEXT,__gcc_except_tab'),
  compactUnwind: section('__LD,__compact_unwind', 'regular', 'debug'),
  ...debugSections((name) => section(`__DWARF,__debug_${name}`, 'regular', 'debug')),
};

export function specifierOf({ name, typeName, attributes }: MachOSection): string {
  if (attributes.length > 0) return `${name},${typeName},${attributes.join('+')}`;
  return typeName === 'regular' ? name : `${name},${typeName}`;
}

/** The `flags` of its header. */
export function headerFlags({ typeName, attributes }: MachOSection, hasCode: boolean): number {
  const own = (TYPES.get(typeName) ?? 0) | (hasCode ? SOME_INSTRUCTIONS : 0);
  return attributes.reduce((bits, name) => bits | (ATTRIBUTES.get(name) ?? 0), own);
}

/** The sections of one file. The first mention of each settles its type and attributes. */
export class SectionTable {
  private readonly byName = new Map(Object.values(sections).map((each) => [each.name, each]));

  named(specifier: string, error: (message: string) => GiselError): MachOSection {
    const fields = specifier.split(',').map((field) => field.trim());
    const [segment, own = '', typeName = 'regular', listed = 'none'] = fields;
    if (fields.length > 4 || ![segment, own].every((name) => /^[\w.$]+$/.test(name) && name.length <= LONGEST_NAME))
      throw error(`'${specifier}' is no Mach-O section: write 'SEGMENT,section', with names of up to 16 characters`);
    if (!TYPES.has(typeName)) throw error(`the section type '${typeName}' is not supported`);
    const attributes = listed === 'none' ? [] : listed.split('+').map((each) => each.trim());
    const unknown = attributes.find((name) => !ATTRIBUTES.has(name));
    if (unknown !== undefined) throw error(`the section attribute '${unknown}' is not supported`);

    const name = `${segment},${own}`;
    const known = this.byName.get(name) ?? section(name, typeName, ...attributes);
    const agrees = known.typeName === typeName && attributes.every((each) => known.attributes.includes(each));
    if (fields.length > 2 && !agrees) throw error(`the section '${specifier}' is already '${specifierOf(known)}'`);
    this.byName.set(name, known);
    return known;
  }
}
