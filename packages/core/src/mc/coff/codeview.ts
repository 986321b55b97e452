// Source lines in CodeView, which Microsoft's debuggers read. `.debug$S` is a series of subsections: for each function
// its symbol and its lines, and then the table of files that those refer to. Types and variables are not described.
import { Expr, type McSymbol, type Section } from '../../contracts/mc-symbols.js';
import type { LineRow } from '../../contracts/streamer.js';
import type { DebugInfo } from '../../ir/debug-info.js';
import type { GlobalFunction } from '../../ir/symbols.js';
import { bytesOf } from '../../support/byte-string.js';
import type { FileOutput, LineWriter, Output } from '../object-format.js';
import { Modifier } from './description.js';
import { CODEVIEW } from './sections.js';

const SIGNATURE = 4;
const Subsection = { symbols: 0xf1, lines: 0xf2, strings: 0xf3, files: 0xf4 };
const Kind = { end: 0x0006, localProcedure: 0x110f, globalProcedure: 0x1110, compiler: 0x113c };
const [DWARF_CPLUSPLUS, X64] = [4, 0xd0];
const HAS_COLUMNS = 1;
const IS_STATEMENT = 2 ** 31;
const LAST_LINE = 2 ** 24 - 1;
const LAST_COLUMN = 2 ** 16 - 1;
/** The length of a record has 16 bits. */
const LONGEST_NAME = 0xf000;
/** Without a checksum. */
const FILE_ENTRY_SIZE = 8;

/** Rows that follow each other in one file, each with the label from which it holds. */
interface Run {
  readonly file: string;
  readonly rows: (readonly [McSymbol, LineRow])[];
}

export class CodeViewLines implements LineWriter {
  private readonly out: Output;
  /** By path: the offset of its entry. */
  private readonly files = new Map<string, number>();
  /** The groups of the sections that have been entered. */
  private readonly begun = new Set<string | undefined>();
  private runs: Run[] = [];

  /** `beside` gives the section for a table about some code, which a linker must drop with that code. */
  constructor(
    private readonly output: FileOutput,
    private readonly info: DebugInfo,
    private readonly beside: (table: Section, code: Section) => Section,
  ) {
    this.out = output.out;
  }

  locate(row: LineRow): void {
    const { out, runs } = this;
    // CodeView cannot say that code comes from no line.
    if (row.line === 0 || row.line > LAST_LINE) return;
    const label = out.symbols.label();
    out.label(label);
    if (runs.at(-1)?.file !== row.file) runs.push({ file: row.file, rows: [] });
    runs[runs.length - 1].rows.push([label, row]);
  }

  endFunction(global: GlobalFunction, begin: McSymbol, end: McSymbol): void {
    const { out, runs } = this;
    const code = this.output.sectionOf(global);
    const size = new Expr(end, 0, undefined, begin);
    // Tools know a function by its symbol, but a weak one may come to mean another definition.
    const symbol = this.output.symbolOf(global);
    const start = symbol.binding === 'weak' ? begin : symbol;
    this.runs = [];
    this.enter(this.beside(CODEVIEW, code));
    this.subsection(Subsection.symbols, () => {
      this.record(global.hasLocalLinkage ? Kind.localProcedure : Kind.globalProcedure, () => {
        // The linker fills in the links to other records. No type is given, and no part is marked as the body.
        out.fill(3, 4, 0);
        out.value(4, size);
        out.fill(3, 4, 0);
        this.address(start);
        out.value(1, 0);
        this.string(global.name.slice(0, LONGEST_NAME));
      });
      this.record(Kind.end, () => undefined);
    });
    this.subsection(Subsection.lines, () => {
      this.address(start);
      out.value(2, HAS_COLUMNS);
      out.value(4, size);
      for (const run of runs) this.block(run, begin);
    });
    out.switchTo(code);
  }

  finish(): void {
    const { out, files, info } = this;
    if (files.size === 0) return;
    this.enter(CODEVIEW);
    this.subsection(Subsection.symbols, () =>
      this.record(Kind.compiler, () => {
        out.value(4, Number(info.language === DWARF_CPLUSPLUS));
        out.value(2, X64);
        // The versions of the front end and of the back end.
        out.fill(8, 2, 0);
        this.string(info.producer.slice(0, LONGEST_NAME));
      }),
    );
    this.subsection(Subsection.files, () => {
      let offset = 1;
      for (const path of files.keys()) {
        out.value(FILE_ENTRY_SIZE, offset);
        offset += path.length + 1;
      }
    });
    this.subsection(Subsection.strings, () => ['', ...files.keys()].forEach((path) => this.string(path)));
  }

  private block({ file, rows }: Run, begin: McSymbol): void {
    const { out, files } = this;
    const { directory } = this.info;
    const path =
      directory === '' || /^([A-Za-z]:)?[/\\]/.test(file)
        ? file
        : directory + (directory.includes('\\') ? '\\' : '/') + file;
    if (!files.has(path)) files.set(path, FILE_ENTRY_SIZE * files.size);
    for (const word of [files.get(path) as number, rows.length, 12 * (1 + rows.length)]) out.value(4, word);
    for (const [label, { line }] of rows) {
      out.value(4, new Expr(label, 0, undefined, begin));
      out.value(4, line + IS_STATEMENT);
    }
    for (const [, { column }] of rows) out.value(4, column > LAST_COLUMN ? 0 : column);
  }

  /** Each section starts with the signature. */
  private enter(section: Section): void {
    const { out } = this;
    out.switchTo(section);
    if (this.begun.has(section.group)) return;
    this.begun.add(section.group);
    out.align(4);
    out.value(4, SIGNATURE);
  }

  private subsection(kind: number, write: () => void): void {
    this.out.value(4, kind);
    this.withLength(4, write);
    this.out.align(4);
  }

  private record(kind: number, write: () => void): void {
    this.withLength(2, () => {
      this.out.value(2, kind);
      write();
      this.out.align(4);
    });
  }

  private withLength(size: number, write: () => void): void {
    const { out } = this;
    const [start, end] = [out.symbols.label(), out.symbols.label()];
    out.value(size, new Expr(end, 0, undefined, start));
    out.label(start);
    write();
    out.label(end);
  }

  private address(label: McSymbol): void {
    this.out.value(4, new Expr(label, 0, Modifier.fromSection));
    this.out.value(2, new Expr(label, 0, Modifier.sectionNumber));
  }

  private string(text: string): void {
    this.out.bytes(bytesOf(`${text}\0`));
  }
}
