// Debug information in assembly. The assembler makes the line table from `.file` and `.loc`.
import type { DebugInfo } from '../../ir/debug-info.js';
import type { Listing } from '../assembly/listing.js';
import { quoted } from '../assembly/names.js';
import { SectionType } from '../sections.js';
import { type DebugSection, type UnitOutput, writeCompileUnit } from './compile-unit.js';
import type { LineRow } from './lines.js';

export class DebugDirectives implements UnitOutput {
  private readonly files = new Map<string, number>();
  private readonly bounds: string[] = [];

  constructor(
    readonly info: DebugInfo,
    private readonly out: Listing,
    private readonly prefix: string,
    private readonly wordSize: number,
  ) {}

  /** `end` is the label that will follow its code. */
  beginFunction(index: number, end: string, start: LineRow): void {
    const begin = `${this.prefix}func_begin${index}`;
    this.bounds.push(begin, end);
    this.out.line(`${begin}:`);
    this.locate(start);
  }

  locate({ file, line, column, endsPrologue }: LineRow): void {
    const { files, out } = this;
    if (!files.has(file)) out.directive(`.file\t${files.set(file, files.size + 1).size} ${quoted(file)}`);
    out.directive(`.loc\t${files.get(file) ?? 0} ${line} ${column}${endsPrologue ? ' prologue_end' : ''}`);
  }

  finish(): void {
    if (this.bounds.length === 0) return;
    writeCompileUnit(this, this.info, this.wordSize);
    this.enter('line');
  }

  enter(section: DebugSection): void {
    this.out.switchTo({ name: `.debug_${section}`, type: SectionType.Bits, flags: 0 });
    this.out.line(`${this.prefix}debug_${section}0:`);
  }

  integer(size: number, value: number | string): void {
    this.out.directive(`.${size === 1 ? '' : size}byte\t${value}`);
  }

  string(text: string): void {
    this.out.directive(`.asciz\t${quoted(text)}`);
  }

  offsetOf(section: DebugSection): void {
    this.integer(4, `${this.prefix}debug_${section}0`);
  }

  ranges(): void {
    for (const label of this.bounds) this.integer(this.wordSize, label);
  }
}
