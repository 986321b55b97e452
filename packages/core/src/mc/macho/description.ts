// What a target says about its Mach-O files.
import type { UnwindState } from '../../ir/unwind-state.js';

export interface MachORelocation {
  readonly type: number;
  readonly pcRelative?: boolean;
  /** It is for a slot that the linker makes for the symbol, and so takes no addend. */
  readonly isIndirect?: boolean;
}

/** For a 64-bit little-endian processor whose instructions hold no addends. */
export interface MachODescription {
  readonly cpuType: number;
  /** As `.build_version` and LC_BUILD_VERSION have it. `version` is the oldest that the code may run on. */
  readonly platform: { readonly name: string; readonly number: number; readonly version: string };
  /** Those of instructions: by the name of a fixup, and then by modifier or `plain`. */
  readonly relocations: Readonly<Record<string, Readonly<Record<string, MachORelocation | undefined>> | undefined>>;
  /** The types that add an address to data, subtract one, give the next relocation an addend, and reach a symbol's slot. */
  readonly types: Readonly<Record<'unsigned' | 'subtractor' | 'addend' | 'slot', number>>;
  /** An instruction word that traps. */
  readonly trap: number;
  /** The compact unwind encoding of a frame, if it has one. */
  compactEncoding(frame: UnwindState): number | undefined;
  /** The one that sends an unwinder to `__eh_frame`. */
  readonly dwarfEncoding: number;
}
