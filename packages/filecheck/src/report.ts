// Turns findings into diagnostics, and a listing of the input with each finding marked on it.
import type { Finding } from './checker.js';
import { nearestMiss } from './nearest-miss.js';
import type { FileCheckOptions } from './options.js';
import type { Span } from './pattern.js';
import type { Source } from './source.js';

/** Lines and columns count from 1. */
export interface Diagnostic {
  readonly severity: 'error' | 'remark' | 'note';
  readonly message: string;
  readonly file: string;
  readonly line?: number;
  readonly column?: number;
  /** The text of that line. */
  readonly excerpt?: string;
}

/** A place in the input, with what to say about it. */
interface Mark {
  readonly span: Span;
  readonly label: string;
  readonly isMatch: boolean;
  readonly isError: boolean;
}

const LONGEST_EXCERPT = 400;
const COLORS = { error: 31, remark: 32, note: 36 };

const paint = (text: string, severity: Diagnostic['severity'], { color }: FileCheckOptions): string =>
  color ? `\x1b[1;${COLORS[severity]}m${text}\x1b[0m` : text;

/** Blanks as wide as the text before `column`. */
const indentTo = (excerpt: string, column: number): string => excerpt.slice(0, column - 1).replace(/[^\t]/g, ' ');

export class Report {
  readonly diagnostics: Diagnostic[] = [];
  private readonly marks: Mark[] = [];

  constructor(
    private readonly input: Source,
    private readonly options: FileCheckOptions,
  ) {}

  add(severity: Diagnostic['severity'], message: string, source: Source, offset?: number): void {
    if (offset === undefined) return void this.diagnostics.push({ severity, message, file: source.name });
    const [line, column] = [source.lineAt(offset), source.columnAt(offset)];
    this.diagnostics.push({ severity, message, file: source.name, line, column, excerpt: source.excerpt(line) });
  }

  addFinding({ directive, level, message, span, isMatch, outline, offset, values }: Finding): void {
    const { input } = this;
    const { name, source } = directive;
    const isError = level === 0;
    const who = `${name} (line ${source.lineAt(directive.offset)})`;
    this.marks.push({ span, isMatch, isError, label: `${who} ${message}${isMatch ? '' : ', searching from here'}` });
    // A listing shows the remarks better.
    if (!isError && this.options.dumpInput !== 'never') return;

    this.add(isError ? 'error' : 'remark', `${name} ${message}`, source, offset ?? directive.offset);
    for (const value of values) this.add('note', value, source);
    this.add('note', isMatch ? 'the match is here' : 'the search starts here', input, span.start);
    const miss = outline === undefined ? undefined : nearestMiss(outline, input.text, span);
    if (!miss) return;
    this.add('note', 'this is the nearest miss', input, miss.start);
    this.marks.push({ span: miss, isMatch: true, isError, label: `the nearest miss of ${who}` });
  }

  format(): string {
    const { dumpInput = 'fail' } = this.options;
    const lines = this.diagnostics.flatMap((diagnostic) => this.formatDiagnostic(diagnostic));
    const isListed = dumpInput === 'always' || (dumpInput === 'fail' && this.marks.some((mark) => mark.isError));
    return [...lines, ...(isListed ? this.listInput() : [])].map((line) => `${line}\n`).join('');
  }

  private formatDiagnostic({ severity, message, file, line, column, excerpt }: Diagnostic): string[] {
    const place = [file, line, column].filter((part) => part !== undefined).join(':');
    const heading = `${place}: ${paint(`${severity}:`, severity, this.options)} ${message}`;
    if (excerpt === undefined || column === undefined) return [heading];
    const skipped = excerpt.length > LONGEST_EXCERPT ? Math.max(0, column - LONGEST_EXCERPT / 2) : 0;
    const shown = excerpt.slice(skipped, skipped + LONGEST_EXCERPT);
    return [heading, shown, indentTo(shown, column - skipped) + paint('^', severity, this.options)];
  }

  /** For each line, whether the listing shows it. */
  private chooseLines(): Uint8Array {
    const { input, options } = this;
    const { dumpInputContext: context = 5, dumpInputFilter = options.dumpInput === 'always' ? 'all' : 'error' } =
      options;
    const shown = new Uint8Array(input.lineCount + 1).fill(dumpInputFilter === 'all' ? 1 : 0);
    for (const { span, isError } of this.marks) {
      if (dumpInputFilter === 'error' && !isError) continue;
      const first = input.lineAt(span.start);
      const last = dumpInputFilter === 'annotation-full' ? input.lineAt(span.end) : first;
      shown.fill(1, Math.max(0, first - context), last + context + 1);
    }
    return shown;
  }

  private listInput(): string[] {
    const { input } = this;
    const marksByLine: (Mark[] | undefined)[] = [];
    for (const mark of this.marks) (marksByLine[input.lineAt(mark.span.start)] ??= []).push(mark);
    const shown = this.chooseLines();
    const gutter = (label: string): string => `${label.padStart(Math.max(3, String(input.lineCount).length))} | `;
    const listing = ['', `${input.name}:`];
    for (let line = 1; line <= input.lineCount; line++) {
      if (!shown[line]) {
        if (line === 1 || shown[line - 1]) listing.push(gutter('...').trimEnd());
        continue;
      }
      const excerpt = input.excerpt(line);
      if (line === input.lineCount && excerpt === '' && !marksByLine[line]) break;
      listing.push(gutter(String(line)) + excerpt);
      for (const { span, label, isMatch, isError } of marksByLine[line] ?? []) {
        const column = input.columnAt(span.start);
        const end = input.lineAt(span.end) === line ? input.columnAt(span.end) : excerpt.length + 1;
        const underline = '^'.padEnd(isMatch ? end - column : 1, '~');
        const text = paint(`${underline} ${label}`, isError ? 'error' : 'remark', this.options);
        listing.push(gutter('') + indentTo(excerpt, column) + text);
      }
    }
    return listing;
  }
}
