export type Severity = 'error' | 'warning';

/** A message about the input. Lines and columns count from 1. */
export interface Diagnostic {
  readonly severity: Severity;
  readonly message: string;
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
  /** The text of that line. */
  readonly excerpt?: string;
  /** Further lines: what was tried, and what would help. */
  readonly notes?: readonly string[];
}

/** The one error that bad input throws. */
export class GiselError extends Error {
  override readonly name = 'GiselError';
  readonly diagnostics: readonly Diagnostic[];

  constructor(problem: string | readonly Diagnostic[]) {
    const diagnostics = typeof problem === 'string' ? [{ severity: 'error', message: problem } as const] : problem;
    super(diagnostics.map(formatDiagnostic).join('\n'));
    this.diagnostics = diagnostics;
  }
}

const LONGEST_EXCERPT = 240;

/** `file:line:column: error: message`, then the source line with a caret, then the notes. */
export function formatDiagnostic({ severity, message, file, line, column, excerpt, notes = [] }: Diagnostic): string {
  const place = [file, line, column].filter((part) => part !== undefined).join(':');
  const lines = [`${place && `${place}: `}${severity}: ${message}`];
  if (excerpt !== undefined && column !== undefined) {
    const start = excerpt.length > LONGEST_EXCERPT ? Math.max(0, column - LONGEST_EXCERPT / 2) : 0;
    const indent = excerpt.slice(start, column - 1).replace(/[^\t]/g, ' ');
    lines.push(excerpt.slice(start, start + LONGEST_EXCERPT), `${indent}^`);
  }
  return [...lines, ...notes.map((note) => `note: ${note}`)].join('\n');
}

/** An offset into a `SourceFile`. Lines and columns are worked out only when something goes wrong. */
export type Position = number;
export const NO_POSITION: Position = -1;

export class SourceFile {
  private lineStarts: number[] | undefined;

  constructor(
    readonly name: string,
    readonly text: string,
  ) {}

  diagnostic(position: Position, message: string, notes?: readonly string[], severity: Severity = 'error'): Diagnostic {
    if (position === NO_POSITION) return { severity, message, file: this.name, notes };
    const { line, column } = this.locate(position);
    const start = position - column + 1;
    const excerpt = this.text.slice(start, this.lineStarts?.at(line)).replace(/\r?\n$/, '');
    return { severity, message, file: this.name, line, column, excerpt, notes };
  }

  /** Both count from 1. */
  locate(position: Position): { line: number; column: number } {
    const starts = (this.lineStarts ??= [0, ...Array.from(this.text.matchAll(/\n/g), (match) => match.index + 1)]);
    let low = 0;
    for (let high = starts.length - 1; low < high;) {
      const middle = (low + high + 1) >> 1;
      if (starts[middle] <= position) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: position - starts[low] + 1 };
  }

  error(position: Position, message: string, notes?: readonly string[]): GiselError {
    return new GiselError([this.diagnostic(position, message, notes)]);
  }
}

/** Receives what does not stop the compilation: warnings, and the errors of functions that are skipped. */
export interface DiagnosticSink {
  report(diagnostic: Diagnostic): void;
}
