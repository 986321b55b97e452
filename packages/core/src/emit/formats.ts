// What a target says about its assembly language and its object files.
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import type { Module } from '../ir/module.js';
import type { Reg } from '../ir/register.js';
import type { Addressable, DataItem, GlobalSymbol, GlobalVariable } from '../ir/symbols.js';
import type { Machine, Subtarget } from '../ir/machine.js';
import type { Section } from './sections.js';

/** Adds a target's own contents to one output file. It may keep what it learns of each function until the end. */
export interface Supplement {
  /** Runs after the function's code and tables. */
  addFunction?(fn: MachineFunction): void;
  /** Whether it has dealt with this global, which then gets no declaration and no data from the emitter. */
  addGlobal?(symbol: GlobalSymbol): boolean;
  /** Runs after the module's data. */
  finish?(): void;
}

/** What a supplement may do to an assembly file. */
export interface AssemblyOutput {
  nameOf(symbol: Addressable): string;
  switchTo(section: Section): void;
  /** A line as it is, and one that is indented. */
  line(text: string, comment?: string): void;
  directive(text: string, comment?: string): void;
}

/** What a supplement may do to an object file. */
export interface ObjectOutput {
  /** Defines a variable that the module does not list. */
  addVariable(variable: GlobalVariable): void;
  /** Returns the offset at which it starts. Padding is made of `fill` words, by default zeros. */
  addData(section: Section, align: number, items: readonly DataItem[], fill?: number): number;
  /** Keeps other shared objects from taking the symbol's place. */
  protect(symbol: GlobalSymbol): void;
  /** Defines a symbol in no section, but under an index that the processor's ABI reserves. */
  defineReserved(variable: GlobalVariable, index: number, value: number): void;
}

export interface Speller {
  /** The text of a register, an immediate, a block or a symbol. */
  operand(mi: Instr, index: number): string;
}

/** Where a target's own encoder puts an instruction. */
export interface CodeOutput {
  addWord(value: number): void;
  /**
   * The low `width` bits of the next word take the address in an operand. `relocation` is the key for one with no flag.
   */
  refer(mi: Instr, operand: number, width: number, relocation?: string): void;
}

/** Directives are whole lines, without indentation. */
export interface AssemblyDialect {
  readonly comment: string;
  /** Begins the names that stay out of the symbol table. By default `.L`. */
  readonly privatePrefix?: string;
  /** Names that would read as something else, such as a register, with that prefix before them. */
  readonly reservedNames?: RegExp;
  /** The processor's ABI has no call frame information. */
  readonly omitsUnwindInfo?: boolean;
  /** By operand flag: how a symbol is written, with `{}` in its place, or the `@suffix` that its name takes. */
  readonly symbolForms?: Readonly<Record<string, string>>;
  /** `subtargets` are those of the module's functions, or else the machine's own. */
  fileHeader?(subtargets: readonly Subtarget[]): readonly string[];
  /** What goes before a function's label, after it, and at its end. */
  functionDirectives?(fn: MachineFunction, name: string): Record<'before' | 'start' | 'end', readonly string[]>;
  /** By default an entry is the address of its block. */
  jumpTableDirective?(machine: Machine): string | undefined;
  /**
   * For a syntax that rows' templates cannot give: the text of an instruction, or nothing if it has none.
   */
  instruction?(mi: Instr, speller: Speller): string | undefined;
  supplements?(module: Module, out: AssemblyOutput): readonly Supplement[];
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
  /** `EI_OSABI` and `EI_ABIVERSION`. By default, 0. */
  osAbi?(module: Module): readonly [abi: number, version: number];
  /** For instructions that are not one word of fields. Returns whether `mi` has an encoding. */
  encode?(mi: Instr, out: CodeOutput): boolean;
  /** The word that pads code. By default, 0. */
  readonly codeFill?: number;
  supplements?(module: Module, out: ObjectOutput): readonly Supplement[];
  /** Addends are in the relocations (RELA), not in the bytes that they patch (REL). */
  explicitAddends(machine: Machine): boolean;
  /** By operand flag, or by the `relocation` of an operand's description. */
  readonly relocations: Readonly<Record<string, Relocation | undefined>>;
  /** The types of relocation for data, by size in bytes. */
  readonly absolute: Readonly<Record<number, number | undefined>>;
  readonly relative: Readonly<Record<number, number | undefined>>;
  /** By default an entry is the address of its block. */
  jumpTableRelocation?(machine: Machine): number | undefined;
  /** For call frame information. */
  readonly unwind?: { readonly stackPointer: Reg; readonly returnAddress: Reg };
  /** The type of the sections that hold DWARF, if it is one of the processor's own. */
  readonly debugSectionType?: number;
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
