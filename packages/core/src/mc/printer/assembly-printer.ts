// Writes an assembly file. The object format has the directives for sections and symbols.
import type { AssemblyDialect } from '../../contracts/assembly.js';
import type { McInst } from '../../contracts/mc-inst.js';
import { Expr, type McSymbol, type Section } from '../../contracts/mc-symbols.js';
import type { AssemblyStreamer, AssemblyText, LineRow } from '../../contracts/streamer.js';
import { partOf } from '../../contracts/target.js';
import { NO_POSITION, type SourceFile } from '../../diagnostics.js';
import type { Machine } from '../../ir/machine.js';
import { fromByteString } from '../../support/byte-string.js';
import { PointerEncoding, distanceEncoding } from '../dwarf/frames.js';
import type { FileFormat } from '../object-format.js';
import type { FileStreamer, FrameTables } from '../streamer.js';
import { SymbolTable } from '../symbol-table.js';
import { InstructionPrinter } from './instructions.js';
import { canSpell, quoted, spell } from './spelling.js';

const COMMENT_COLUMN = 40;
const TAB = 8;
const BYTES_A_LINE = 64;
/** By the size of the number that pads. */
const ALIGN_SUFFIXES: Readonly<Record<number, string>> = { 1: '', 2: 'w', 4: 'l' };

export class AssemblyPrinter implements AssemblyStreamer, FileStreamer {
  readonly kind = 'assembly';
  readonly symbols: SymbolTable;
  readonly dialect: AssemblyDialect;
  private readonly instructions: InstructionPrinter;
  private readonly files = new Map<string, number>();
  private readonly chunks: string[] = [];
  /** One character is one byte, until they are flushed. */
  private lines: string[] = [];
  private section: Section | undefined = undefined;
  private comment: string | undefined = undefined;

  constructor(
    { target }: Machine,
    private readonly source: SourceFile,
    readonly format: FileFormat,
  ) {
    this.dialect = partOf(target, 'assembly');
    this.symbols = new SymbolTable(format.privatePrefix, this.dialect.privatePrefix);
    this.instructions = new InstructionPrinter(target.registers, this.dialect);
  }

  symbolNamed(name: string): McSymbol {
    return this.symbols.named(name);
  }

  nameOf(symbol: McSymbol): string {
    return this.instructions.nameOf(symbol);
  }

  /** Puts a comment beside the next line. */
  annotate(comment: string | undefined): void {
    this.comment = comment;
  }

  line(text: string, comment = this.comment): void {
    this.comment = undefined;
    if (comment === undefined) this.lines.push(text);
    else {
      const width = text.split('\t').reduce((end, field) => (Math.floor(end / TAB) + 1) * TAB + field.length, -TAB);
      const padding = ' '.repeat(Math.max(1, COMMENT_COLUMN - width));
      this.lines.push(`${text}${padding}${this.dialect.comment} ${comment.replace(/[^ -~]/g, '?')}`);
    }
  }

  directive(text: string): void {
    this.line(`\t${text}`);
  }

  switchTo(section: Section): void {
    if (section === this.section) return;
    this.section = section;
    this.format.syntax.section(this, section);
  }

  align(bytes: number, fill?: { size: number; value: number }): void {
    if (fill) this.directive(`.p2align${ALIGN_SUFFIXES[fill.size]} ${Math.log2(bytes)}, ${fill.value}`);
    else if (bytes > 1) this.directive(`.p2align\t${Math.log2(bytes)}`);
  }

  label(symbol: McSymbol): void {
    this.line(`${this.nameOf(symbol)}:`);
  }

  bytes(bytes: Uint8Array): void {
    for (let start = 0; start < bytes.length; start += BYTES_A_LINE) {
      this.directive(`.ascii\t${quoted(String.fromCharCode(...bytes.subarray(start, start + BYTES_A_LINE)))}`);
    }
  }

  fill(count: number, size: number, value: number): void {
    this.directive(value === 0 ? `.zero\t${count * size}` : `.fill ${count}, ${size}, ${value}`);
  }

  value(size: number, value: number | bigint | Expr): void {
    const { instructions, dialect } = this;
    const own = value instanceof Expr && value.modifier ? dialect.dataDirectives?.[value.modifier] : undefined;
    const text = value instanceof Expr ? instructions.expression(own ? value.withModifier(undefined) : value) : value;
    this.directive(`${own?.name ?? (size === 1 ? '.byte' : `.${size}byte`)}\t${text}`);
  }

  instruction(inst: McInst): void {
    this.line(this.instructions.print(inst));
  }

  /** Its binding and visibility. */
  declare(symbol: McSymbol): void {
    this.format.syntax.binding(this, symbol);
  }

  declareType(symbol: McSymbol): void {
    this.format.syntax.type?.(this, symbol);
  }

  common(symbol: McSymbol, size: number, align: number): void {
    this.format.syntax.common(this, symbol, size, align);
  }

  assign(symbol: McSymbol, value: Expr): void {
    this.line(`${this.nameOf(symbol)} = ${this.instructions.expression(value)}`);
  }

  setSize(symbol: McSymbol, size: number | Expr): void {
    this.format.syntax.size?.(this, symbol, size instanceof Expr ? this.instructions.expression(size) : String(size));
  }

  beginFrame({ handler }: FrameTables): void {
    this.directive('.cfi_startproc');
    if (!handler) return;
    const [toSlot, toTable] = this.dialect.hasAbsoluteHandlers
      ? [PointerEncoding.slot, 0]
      : [PointerEncoding.indirect, distanceEncoding(this.format.hasWideFrames)];
    this.directive(`.cfi_personality ${toSlot}, ${this.nameOf(handler.personality.symbol)}`);
    this.directive(`.cfi_lsda ${toTable}, ${this.nameOf(handler.table)}`);
  }

  frameDirective(name: string, operands: readonly number[]): void {
    this.directive(`.cfi_${name} ${operands.join(', ')}`.trimEnd());
  }

  endFrame(): void {
    this.directive('.cfi_endproc');
  }

  /** The assembler makes the line table. */
  locate({ file, line, column, endsPrologue }: LineRow): void {
    this.directive(`.loc\t${this.fileNumber(file)} ${line} ${column}${endsPrologue ? ' prologue_end' : ''}`);
  }

  /** In the line table. */
  fileNumber(file: string): number {
    const { files } = this;
    if (!files.has(file)) this.directive(`.file\t${files.set(file, files.size + 1).size} ${quoted(file)}`);
    return files.get(file) ?? 0;
  }

  assemble(lines: readonly AssemblyText[]): void {
    for (const { text, position } of lines) {
      if (fromByteString(text).includes('\ufffd')) throw this.source.error(position, 'inline assembly must be UTF-8');
      this.line(text);
    }
  }

  /** After text that may have left the assembler in any section. */
  forgetSection(): void {
    this.section = undefined;
  }

  identify(producer: string): void {
    if (this.format.sections.comment) this.directive(`.ident\t${quoted(producer)}`);
  }

  /** Joins the lines so far, so that a large file is not held as millions of small strings. */
  flush(): void {
    if (this.lines.length > 0) this.chunks.push(fromByteString(`${this.lines.join('\n')}\n`));
    this.lines = [];
  }

  /** `header` has the directives that go before all others. */
  finish(header: readonly string[]): string {
    this.flush();
    return header.map((text) => `\t${text}\n`).join('') + this.chunks.join('');
  }

  /** A name that is no symbol's, such as a section's. */
  spelt(name: string): string {
    if (canSpell(name)) return spell(name);
    throw this.source.error(NO_POSITION, `the name ${quoted(name)} cannot be written in assembly`, [
      'an object file can hold any name',
    ]);
  }
}
