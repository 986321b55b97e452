// What the walk over a module, the assembly printer, the assembler and the object builder ask of a format of object files.
import type { FixupKind } from '../contracts/encoding.js';
import type { Origin } from '../contracts/mc-inst.js';
import type { Expr, McSymbol, Section } from '../contracts/mc-symbols.js';
import type { ObjectFormat } from '../contracts/object-format.js';
import type { EmitterHook, LineRow, ModuleOutput } from '../contracts/streamer.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import type { Subtarget } from '../ir/machine.js';
import type { Module } from '../ir/module.js';
import type { GlobalFunction, GlobalSymbol, GlobalVariable } from '../ir/symbols.js';
import type { Directives } from './assembler/assembler.js';
import type { DebugSections } from './dwarf/sections.js';
import type { ObjectBuilder } from './object-builder.js';
import type { AssemblyPrinter } from './printer/assembly-printer.js';
import type { SectionContents } from './section-contents.js';
import type { FrameHandler } from './streamer.js';
import type { SymbolTable } from './symbol-table.js';

/** What the walk over a module writes to. */
export type Output = AssemblyPrinter | ObjectBuilder;

/** What stands behind a target's `objectFormat`. */
export interface FormatFactory extends ObjectFormat {
  open(module: Module): FileFormat;
}

export type InitializerList = 'constructors' | 'destructors';

/** The sections that the compiler itself puts things in. */
export type StandardSections = Readonly<
  Record<
    ('code' | 'constants' | 'relocatedConstants' | 'data' | 'zeros' | 'threadData' | 'threadZeros') | 'unwind',
    Section
  > &
    DebugSections & { comment?: Section; exceptions?: Section }
>;

/** Prints the directives in which formats differ. What a format does not have, it leaves out. */
export interface DirectivePrinter {
  section(out: AssemblyPrinter, section: Section): void;
  /** With its visibility. Undefined symbols come here too. */
  binding(out: AssemblyPrinter, symbol: McSymbol): void;
  type?(out: AssemblyPrinter, symbol: McSymbol): void;
  size?(out: AssemblyPrinter, symbol: McSymbol, size: string): void;
  common(out: AssemblyPrinter, symbol: McSymbol, size: number, align: number): void;
}

/** Describes the frames of functions, as their code is emitted. */
export interface Unwinder {
  /** Runs at the function's label. Unless it returns true, it hears no more of that function. */
  begin(fn: MachineFunction, symbol: McSymbol, handler?: FrameHandler): boolean;
  /** Runs at each CFI_INSTRUCTION. */
  step(mi: Instr): void;
  end(fn: MachineFunction): void;
}

/** Describes the source lines of the functions that have some, as their code is emitted. */
export interface LineWriter {
  beginFunction?(fn: MachineFunction, start: LineRow): void;
  /** Runs before each instruction. */
  reach?(mi: Instr): void;
  /** The code that follows comes from this line. */
  locate(row: LineRow): void;
  endFunction(symbol: GlobalFunction, begin: McSymbol, end: McSymbol): void;
  /** Runs after the module's data. */
  finish(): void;
}

/** What a format's own part of the walk may do. */
export interface FileOutput extends ModuleOutput {
  readonly out: Output;
  sectionOf(symbol: GlobalFunction | GlobalVariable): Section;
  defines(symbol: GlobalSymbol): boolean;
}

/** A format, for one assembly or object file. It may keep what it learns of the file. */
export interface FileFormat {
  // Names
  readonly globalPrefix: string;
  /**
   * The linker cuts sections into atoms, one at each symbol, and may move or drop any of them. So private globals and
   * tables need symbols too. Theirs begin with this, and go no further than the linker.
   */
  readonly atomPrefix?: string;
  /** Begins the names that stay out of the symbol table. */
  readonly privatePrefix: string;
  /** Runs once for each global, when its symbol has been made. */
  describeSymbol?(symbol: McSymbol, global: GlobalSymbol): void;
  /** What code or data holds for an address that has a modifier or a base. */
  rewriteAddress?(address: Expr, table: SymbolTable): Expr;

  // Sections
  readonly sections: StandardSections;
  /** Chooses in place of core. `kind` is the standard section for such a global. */
  place?(symbol: GlobalFunction | GlobalVariable, kind: Section): Section;
  /** The section whose type and flags this name implies. */
  impliedBy(name: string): Section | undefined;
  /** In place of the standard section `kind`, for a global that the linker must keep or drop apart from the others. */
  ownSection(kind: Section, symbol: GlobalSymbol): Section;
  /** The `group` of the sections that go with this global. */
  groupOf(symbol: GlobalSymbol): string | undefined;
  /** The default priority is given as none. */
  initializerSection(list: InitializerList, priority: number | undefined): Section;
  /** The runtime goes through this list from its end. */
  runsBackwards?(list: InitializerList): boolean;
  /** What DWARF holds to refer to a label in another of its sections. */
  sectionOffset(label: McSymbol): Expr;

  // The walk
  /** It runs after the target's hooks, and takes the globals that have a layout of the format's own, as thread-locals may. */
  emitterHook?(output: FileOutput): EmitterHook;
  /** By default, `dwarf` itself. */
  unwinder?(out: Output, dwarf: Unwinder): Unwinder;
  /** Its loaded call frame information has distances as wide as addresses. */
  readonly hasWideFrames?: boolean;
  /** For a module with debug information. By default, `dwarf` alone. */
  lineWriters?(output: FileOutput, dwarf: LineWriter): readonly LineWriter[];
  /** Makes a distance in data one to a slot that the linker fills with the symbol's address. */
  readonly slotModifier?: string;
  /** Adds the last of the file. */
  endFile?(out: Output): void;

  // Assembly
  readonly syntax: DirectivePrinter;
  /** The directives that go before all others. `mayUnwind` says that some function needs unwind information. */
  header(fileName: string, mayUnwind: boolean): string[];
  /** What the assembler reads beyond, or in place of, the directives that all formats share. */
  directives(out: ObjectBuilder): Directives;

  // Objects
  canRelocate(kind: FixupKind, modifier: string | undefined): boolean;
  /** `subtargets` are those of the module's functions, or else the machine's own. */
  write(contents: ObjectContents, fileName: string, subtargets: readonly Subtarget[]): Uint8Array;
}

/** A fixup that is left to the linker. The bias of its kind is in `addend`. */
export interface Relocation {
  readonly offset: number;
  readonly kind: FixupKind;
  readonly modifier: string | undefined;
  readonly symbol: McSymbol;
  readonly addend: number;
  /** Where there are atoms, a distance in data may be from this, and not from the relocation's own place. */
  readonly base: McSymbol | undefined;
  readonly origin: Origin;
}

/** A whole file, with every size and offset settled. Each symbol's size is a number, and any value is a constant. */
export interface ObjectContents {
  readonly sections: readonly SectionContents[];
  readonly symbols: readonly McSymbol[];
  readonly relocations: ReadonlyMap<SectionContents, readonly Relocation[]>;
}
