// Source lines as DWARF has them: a line table, and a compile unit that leads to it.
import type { McSymbol } from '../contracts/mc-symbols.js';
import type { LineRow } from '../contracts/streamer.js';
import type { DebugInfo } from '../ir/debug-info.js';
import type { LineWriter, Output } from '../mc/object-format.js';
import { writeCompileUnit } from './compile-unit.js';

export class DwarfLines implements LineWriter {
  /** The labels at which each function starts and ends. */
  private readonly bounds: McSymbol[] = [];

  constructor(
    private readonly out: Output,
    private readonly info: DebugInfo,
    private readonly wordSize: number,
  ) {}

  locate(row: LineRow): void {
    this.out.locate(row);
  }

  endFunction(_: unknown, begin: McSymbol, end: McSymbol): void {
    this.bounds.push(begin, end);
    if (this.out.kind === 'object') this.out.endLines(end);
  }

  finish(): void {
    if (this.bounds.length > 0) writeCompileUnit(this.out, this.info, this.bounds, this.wordSize);
  }
}
