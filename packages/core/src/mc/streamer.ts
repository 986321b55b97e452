// What the walk over a module asks of both kinds of output, beyond what targets may.
import type { Origin } from '../contracts/mc-inst.js';
import type { Expr, McSymbol } from '../contracts/mc-symbols.js';
import type { AssemblyText, LineRow } from '../contracts/streamer.js';
import type { Subtarget } from '../ir/machine.js';
import type { SymbolTable } from './symbol-table.js';

/** What an unwinder needs to stop in a frame. */
export interface FrameHandler {
  /** A slot that holds the routine's address. With a modifier, it is the routine, and the linker makes the slot. */
  readonly personality: Expr;
  /** The language-specific data area. */
  readonly table: McSymbol;
}

/** Where call frame information goes: in a table that the program itself reads, in one for debuggers, or in both. */
export interface FrameTables {
  readonly loaded: boolean;
  readonly debug: boolean;
  readonly handler?: FrameHandler;
}

export interface FileStreamer {
  readonly symbols: SymbolTable;
  /** Leaves a variable for the linker to allocate. */
  common(symbol: McSymbol, size: number, align: number, origin: Origin): void;
  assign(symbol: McSymbol, value: Expr, origin: Origin): void;
  setSize(symbol: McSymbol, size: number | Expr): void;

  beginFrame(tables: FrameTables, origin: Origin): void;
  /** `.cfi_<name> operands`, with registers by DWARF's numbers. */
  frameDirective(name: string, operands: readonly number[], origin: Origin): void;
  endFrame(origin: Origin): void;
  /** The code that follows comes from this line. */
  locate(row: LineRow): void;

  /** Assembly from the input. */
  assemble(lines: readonly AssemblyText[], subtarget: Subtarget): void;
  /** Names a compiler that made the input. */
  identify(producer: string): void;
  /** Runs between functions, when every label that code has named is defined. */
  flush(): void;
}
