// Cuts assembly text into statements, each of which remembers where it came from.
import type { AssemblyDialect } from '../../contracts/assembly.js';
import type { AssemblyText } from '../../contracts/streamer.js';
import type { GiselError, SourceFile } from '../../diagnostics.js';
import { fromByteString } from '../../support/byte-string.js';
import { LONGEST_LINE } from './limits.js';

export class Statement {
  constructor(
    /** Without comments. */
    readonly text: string,
    private readonly source: SourceFile,
    private readonly whole: AssemblyText,
    private readonly start: number,
  ) {}

  /** What a macro or a repetition makes of it. */
  withText(text: string): Statement {
    return text === this.text ? this : new Statement(text, this.source, this.whole, this.start);
  }

  /** At the line of the input that holds the assembly, with notes that show the place in it. */
  error(message: string, at = this.text.search(/\S|$/)): GiselError {
    const { text, position } = this.whole;
    const lineStart = text.slice(0, this.start).lastIndexOf('\n') + 1;
    const before = fromByteString(text.slice(lineStart, this.start) + this.text.slice(0, at));
    const line = text.slice(0, this.start).split('\n').length;
    return this.source.error(position, message, [
      `at line ${line}, column ${before.length + 1} of this assembly:`,
      before + fromByteString(this.text.slice(at)).trimEnd(),
      `${before.replace(/[^\t]/g, ' ')}^`,
    ]);
  }
}

export const TOO_LONG = `a line of assembly is longer than the limit of ${LONGEST_LINE / 2 ** 20} MiB`;

const escaped = (text: string): string => text.replace(/[^\w]/g, '\\$&');

/** Lines and separators end statements. A line that starts with `#` is a comment in every dialect. */
export function statementSplitter(
  { comment, separator = ';' }: AssemblyDialect,
  source: SourceFile,
): (lines: readonly AssemblyText[]) => Statement[] {
  // A string that is left open ends with its line, or each later quote would be tried as far.
  const literal = String.raw`"(?:[^"\\\n]|\\.)*"?|'\\?[^\n]'?`;
  const lineComment = String.raw`(?:${escaped(comment)}|//|^[ \t]*#)[^\n]*`;
  const pattern = new RegExp(String.raw`${literal}|(/\*[^]*?(?:\*/|$(?![^]))|${lineComment})`, 'gm');
  const statement = new RegExp(
    String.raw`(?:${literal}| +|(?!${escaped(separator)})[^\n])+|${escaped(separator)}`,
    'g',
  );
  return (lines) =>
    lines.flatMap((whole) => {
      if (whole.text.length > LONGEST_LINE && whole.text.split('\n').some(({ length }) => length > LONGEST_LINE))
        throw source.error(whole.position, TOO_LONG);
      // Comments become spaces, so that places stay as they were.
      const plain = whole.text.replace(pattern, (text, dropped?: string) => (dropped ? ' '.repeat(text.length) : text));
      const statements = Array.from(
        plain.matchAll(statement),
        (match) => new Statement(match[0], source, whole, match.index),
      );
      return statements.filter(({ text }) => text !== separator && /\S/.test(text));
    });
}
