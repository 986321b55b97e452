// Where the one walk over a module, and the assembler, put what they make: into assembly or into an object file.
import type { SourceLocation } from '../ir/debug-info.js';
import type { MachineFunction } from '../ir/function.js';
import type { Addressable, DataItem, GlobalSymbol, GlobalVariable } from '../ir/symbols.js';
import type { McInst, Origin } from './mc-inst.js';
import type { Expr, McSymbol, Section } from './mc-symbols.js';

export interface LineRow extends SourceLocation {
  /** A breakpoint on the function goes here. */
  readonly endsPrologue: boolean;
}

/** Assembly text from the input. One character is one byte. */
export interface AssemblyText {
  readonly text: string;
  readonly position: number;
}

interface CommonStreamer {
  symbolNamed(name: string): McSymbol;
  switchTo(section: Section): void;
  /** Pads with `fill`, a number of that many bytes; or else with no-ops in code and zeros in data. */
  align(bytes: number, fill?: { readonly size: number; readonly value: number }): void;
  label(symbol: McSymbol, origin?: Origin): void;
  bytes(bytes: Uint8Array): void;
  /** `count` copies of a number of `size` bytes. */
  fill(count: number, size: number, value: number): void;
  value(size: number, value: number | bigint | Expr, origin?: Origin): void;
  instruction(inst: McInst): void;
}

export interface AssemblyStreamer extends CommonStreamer {
  readonly kind: 'assembly';
  nameOf(symbol: McSymbol): string;
  /** A line as it is, and one that is indented. */
  line(text: string): void;
  directive(text: string): void;
}

export interface ObjectStreamer extends CommonStreamer {
  readonly kind: 'object';
  /** Leaves a variable for the linker to place, under a section index that the processor's ABI reserves. */
  reserve(symbol: McSymbol, size: number, align: number, sectionIndex: number): void;
}

export type Streamer = AssemblyStreamer | ObjectStreamer;

/** What an emitter hook may do. */
export interface ModuleOutput {
  readonly out: Streamer;
  symbolOf(what: Addressable): McSymbol;
  data(items: readonly DataItem[]): void;
  /** Defines a variable that the module does not list. */
  variable(variable: GlobalVariable): void;
  /** Defines a global as the code in `template`, where `$0` is the name of the first operand. */
  routine(global: GlobalSymbol, template: string, operands: readonly GlobalSymbol[]): void;
}

/** Adds a target's own contents to one output file. It may keep what it learns of each function until the end. */
export interface EmitterHook {
  /** Runs between the function's label and its code. */
  beginFunction?(fn: MachineFunction): void;
  /** Runs at the end of its code. */
  endFunction?(fn: MachineFunction): void;
  /** Runs after the function's code and tables. */
  addFunction?(fn: MachineFunction): void;
  /** Whether it has dealt with this global, which then gets no declaration and no data from core. */
  addGlobal?(symbol: GlobalSymbol): boolean;
  /** Runs after the module's data. */
  finish?(): void;
}

/** What a jump table holds for a block: its address, under a modifier if one is given, or its distance from the table. */
export interface JumpTableEntry {
  readonly size: number;
  readonly modifier?: string;
  readonly fromTable?: boolean;
}
