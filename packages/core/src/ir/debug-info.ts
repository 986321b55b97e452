// What a front end knows of the source that a module was made from. It is in DWARF's terms, and has DWARF's names without
// their prefixes. In its strings, one character is one byte.
import type { Position } from '../diagnostics.js';
import type { FrameObject } from './frame.js';
import type { MachineFunction } from './function.js';
import type { Instr } from './instr.js';
import type { Reg } from './register.js';
import type { GlobalFunction, GlobalVariable } from './symbols.js';

export interface SourceLine {
  /** Absolute, or else from the module's directory. */
  readonly file: string;
  /** From 1, or 0 for code that comes from no one line. */
  readonly line: number;
  /** From 1, or 0 if it is not known. */
  readonly column: number;
}

export interface SourceLocation extends SourceLine {
  /** A subprogram, or a lexical block within one. */
  readonly scope: DebugEntry;
  /** The call that this code has replaced. Each such call is one object. */
  readonly inlinedAt: SourceLocation | undefined;
}

/** Where in the user's program an instruction comes from: a metadata node as MIR spells it, or what one would say. */
export type DebugLocation = { readonly text: string } | SourceLocation;

/** Such as `['plus_uconst', 8]`. */
export type DebugOperation = readonly [name: string, ...operands: (number | bigint)[]];

/** A number of so many bytes. */
export interface DebugConstant {
  readonly kind: 'constant';
  readonly bits: bigint;
  readonly size: number;
}

/** An array is an expression. What is undefined or false is left out. */
export type DebugValue =
  string | number | bigint | boolean | DebugEntry | DebugConstant | readonly DebugOperation[] | undefined;

/** `decl_file` has the name of a file, and `encoding` a name such as 'signed'. */
export type DebugAttributes = Readonly<Record<string, DebugValue>>;

/** A type, a function, a variable or the like. It is written once, and only if something leads to it. */
export interface DebugEntry {
  readonly kind: 'entry';
  /** Such as 'structure_type'. */
  readonly tag: string;
  /** For errors. */
  readonly position: Position;
  /** That of its metadata node, by which MIR names a scope. */
  readonly number?: number;
  /** A parameter's place, from 1. */
  readonly argument?: number;
  /** Where it goes if no entry lists it as a child. By default, in the compile unit. */
  parent?(): DebugEntry | undefined;
  attributes(): DebugAttributes;
  children?(): readonly DebugEntry[];
}

/** What a register holds on entry, or after an instruction, wherever it moves from there. */
export interface RegisterValue {
  readonly kind: 'register';
  readonly reg: Reg;
  readonly after?: Instr;
}

/** How to find a variable, or a part of one. */
export interface VariablePiece {
  /** What the operations start from. An object stands for its address. */
  readonly base: FrameObject | GlobalVariable | RegisterValue | DebugConstant | undefined;
  readonly operations: readonly DebugOperation[];
  /** The result is the value itself, and not its address. */
  readonly isValue: boolean;
  /** In bits. By default, it is the whole variable. */
  readonly fragment?: { readonly offset: number; readonly size: number };
}

export interface DebugVariable {
  readonly entry: DebugEntry;
  /** None where it is not known where the variable is. */
  readonly pieces: readonly VariablePiece[];
}

/** The parent of its entry is its scope. */
export interface LocalVariable extends DebugVariable {
  readonly inlinedAt: SourceLocation | undefined;
}

/** A module that has this is described to debuggers. No pass decides anything by it, so it cannot change the code. */
export interface DebugInfo {
  readonly file: string;
  readonly directory: string;
  readonly producer: string;
  /** DWARF's number for it, or 0. */
  readonly language: number;
  /** None for a function that is not to be described. */
  startOf(symbol: GlobalFunction): SourceLocation | undefined;
  resolve(location: DebugLocation): SourceLocation | undefined;
  /** Requires that all passes have run. */
  localsOf(fn: MachineFunction): readonly LocalVariable[];
  globals(): readonly DebugVariable[];
  /** What is to be described even if nothing leads to it. */
  retained(): readonly DebugEntry[];
}
