// What a target says about its assembly language and its object files.
import type { MachineFunction } from '../ir/function.js';
import type { Reg } from '../ir/register.js';
import type { Machine, Subtarget } from '../target/machine.js';
import type { Section } from './sections.js';

/** Directives are whole lines, without indentation. */
export interface AssemblyDialect {
  readonly comment: string;
  /** Begins the names that stay out of the symbol table. By default `.L`. */
  readonly privatePrefix?: string;
  /** Names that would read as something else, such as a register, with that prefix before them. */
  readonly reservedNames?: RegExp;
  /** By operand flag: how a symbol is written, with `{}` in its place. */
  readonly symbolForms?: Readonly<Record<string, string>>;
  /** `subtargets` are those of the module's functions, or else the machine's own. */
  fileHeader?(subtargets: readonly Subtarget[]): readonly string[];
  /** What goes before a function's label, after it, and at its end. */
  functionDirectives?(fn: MachineFunction, name: string): Record<'before' | 'start' | 'end', readonly string[]>;
  /** By default an entry is the address of its block. */
  jumpTableDirective?(machine: Machine): string | undefined;
}

export interface Relocation {
  readonly type: number;
  /** What the instruction's field holds for this addend or distance. By default, the value itself. */
  readonly field?: (value: number) => number;
  /** It is measured from the instruction, so the distance to a block needs no linker. */
  readonly pcRelative?: boolean;
}

export interface RelocationEntry {
  readonly offset: number;
  readonly type: number;
  readonly symbol: { readonly isLocal: boolean };
  readonly addend: number;
}

export interface ElfFormat {
  /** `e_machine`. */
  readonly machine: number;
  /** `e_flags`. */
  flags(subtargets: readonly Subtarget[]): number;
  /** Addends are in the relocations (RELA), not in the bytes that they patch (REL). */
  readonly explicitAddends: boolean;
  /** By operand flag, or by the `relocation` of an operand's description. */
  readonly relocations: Readonly<Record<string, Relocation | undefined>>;
  /** The types of relocation for data, by size in bytes. */
  readonly absolute: Readonly<Record<number, number | undefined>>;
  readonly relative: Readonly<Record<number, number | undefined>>;
  /** By default an entry is the address of its block. */
  jumpTableRelocation?(machine: Machine): number | undefined;
  /** For call frame information. */
  readonly unwind?: { readonly stackPointer: Reg; readonly returnAddress: Reg };
  /** Puts one section's relocations in the order that linkers need. */
  orderRelocations?<Entry extends RelocationEntry>(entries: Entry[]): Entry[];
  /** Sections that describe the whole file. */
  extraSections?(subtargets: readonly Subtarget[]): readonly { section: Section; align: number; bytes: Uint8Array }[];
}

/** Takes finished functions one at a time, then adds the module's data. */
export interface Emitter<Output> {
  /** `index` is its place among the module's functions. */
  addFunction(fn: MachineFunction, index: number): void;
  finish(): Output;
}
