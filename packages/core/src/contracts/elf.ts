// What a target says about its ELF files.
import type { Machine, Subtarget } from '../ir/machine.js';
import type { Module } from '../ir/module.js';
import type { Section } from './mc-symbols.js';

export interface RelocationEntry {
  readonly offset: number;
  readonly type: number;
  readonly symbol: { readonly isLocal: boolean };
  readonly addend: number;
}

/** The type of relocation for each modifier. That for an address with none is under `plain`. */
export type RelocationTypes = Readonly<Record<string, number | undefined>>;

export interface ElfFormat {
  /** `e_machine`. */
  readonly machine: number;
  /** `e_flags`, from the subtargets of the module's functions. By default 0. */
  flags?(subtargets: readonly Subtarget[], module: Module): number;
  /** `EI_OSABI` and `EI_ABIVERSION`. By default, 0. */
  osAbi?(module: Module): readonly [abi: number, version: number];
  /** Addends are in the bytes that relocations patch (REL), and not in the relocations (RELA). */
  implicitAddends?(machine: Machine): boolean;
  /**
   * By the name of a fixup. Those in data are `data1` to `data8`, by their size; and `relative1` to `relative8` where
   * they hold a distance from themselves.
   */
  readonly relocations: Readonly<Record<string, RelocationTypes | undefined>>;
  /** The types that must name a label itself, and not its section and an offset. */
  readonly namingLabels?: readonly number[];
  /** The type of the sections that hold DWARF, if it is one of the processor's own. */
  readonly debugSectionType?: number;
  /** The address in data that gives debuggers a thread-local variable's offset in its module. */
  readonly threadLocalOffset?: { readonly modifier: string; readonly bias?: number };
  /** Puts one section's relocations in the order that linkers need. */
  orderRelocations?<Entry extends RelocationEntry>(entries: Entry[]): Entry[];
  /** Sections that describe the whole file. */
  extraSections?(subtargets: readonly Subtarget[]): readonly { section: Section; align: number; bytes: Uint8Array }[];
}
