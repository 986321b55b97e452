// Mach-O, the format of objects for Apple's systems. Import this as a namespace, so that other compiles need not load it.
export type { UnwindState } from './ir/unwind-state.js';
export type { MachODescription, MachORelocation } from './mc/macho/description.js';
export { machOFormat } from './mc/macho/format.js';
