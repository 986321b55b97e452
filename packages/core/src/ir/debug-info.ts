// What a front end knows of the source that a module was made from. In its strings, one character is one byte.
import type { Instr } from './instr.js';
import type { GlobalFunction } from './symbols.js';

export interface SourceLine {
  /** Absolute, or else from the module's directory. */
  readonly file: string;
  /** From 1. */
  readonly line: number;
  /** From 1, or 0 if it is not known. */
  readonly column: number;
}

/** A module that has this gets line tables. Only emitters ask it, so it cannot change the code. */
export interface DebugInfo {
  readonly file: string;
  readonly directory: string;
  readonly producer: string;
  /** DWARF's number for it, or 0. */
  readonly language: number;
  /** None for a function that is to have no lines. */
  startOf(symbol: GlobalFunction): SourceLine | undefined;
  lineOf(mi: Instr): SourceLine | undefined;
}
