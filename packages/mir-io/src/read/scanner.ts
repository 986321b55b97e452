// The tokens of a function's body. Every method starts at a token and leaves the scanner at the next one of the line.
import type { GiselError, Position, SourceFile } from '@gisel/core';
import type { YamlNode } from '../yaml/nodes.js';

const TAB = 9;
const NEWLINE = 10;
const RETURN = 13;
const SPACE = 32;
const SLASH = 47;
const SEMICOLON = 59;

/** Letters, digits, `_`, `-` and `$`. */
function isNameCode(code: number): boolean {
  const lower = code | 32;
  return (lower >= 97 && lower <= 122) || (code >= 48 && code <= 57) || code === 95 || code === 45 || code === 36;
}

const isDigitCode = (code: number): boolean => code >= 48 && code <= 57;

const INTEGER = /-?\d+(?![\w.])|0x[\da-f]+/iy;
const STRING = /"([^"\n]*)"/y;
const BLANK_LINES = /\s*/y;
const NEXT_TOKEN = /[-\w.$%@&!]+|[\x80-\xff]+|\S/y;

export class Scanner {
  /** The text of the last comment between `/*` and its end. */
  comment = '';

  /** `shift` leads from an index of `text` to its position in the file. */
  constructor(
    readonly source: SourceFile,
    private readonly text: string,
    private at: number,
    private readonly end: number,
    private readonly shift = 0,
  ) {}

  /** Reads the whole of a YAML string with `read`. */
  static readScalar<T>(source: SourceFile, node: YamlNode, read: (scanner: Scanner) => T): T {
    if (node.kind !== 'scalar') throw source.error(node.start, 'expected a string');
    const scanner = new Scanner(source, node.text, 0, node.text.length, node.start + (node.quoted ? 1 : 0));
    scanner.advance(0);
    const value = read(scanner);
    if (!scanner.atLineEnd) throw scanner.expected('the end of the string');
    return value;
  }

  get position(): Position {
    return this.at + this.shift;
  }

  /** The next character, or '' at the end. */
  get next(): string {
    return this.text.charAt(this.at);
  }

  get atLineEnd(): boolean {
    return this.at >= this.end || this.text.charCodeAt(this.at) === NEWLINE;
  }

  get atDigit(): boolean {
    return isDigitCode(this.text.charCodeAt(this.at));
  }

  /** Moves to the first token of the next line that has one. Returns false at the end. */
  nextLine(): boolean {
    while (this.at < this.end) {
      BLANK_LINES.lastIndex = this.at;
      BLANK_LINES.test(this.text);
      this.at = BLANK_LINES.lastIndex;
      if (this.next === '#') this.skipRestOfLine();
      else this.advance(0);
      if (!this.atLineEnd) return true;
    }
    return false;
  }

  sees(token: string): boolean {
    return this.text.startsWith(token, this.at);
  }

  accept(token: string): boolean {
    if (!this.text.startsWith(token, this.at)) return false;
    this.advance(token.length);
    return true;
  }

  /** Takes the start of a token, such as a sigil, and so skips no blanks. */
  acceptPrefix(prefix: string): boolean {
    if (!this.text.startsWith(prefix, this.at)) return false;
    this.at += prefix.length;
    return true;
  }

  expect(token: string): void {
    if (!this.accept(token)) throw this.expected(`'${token}'`);
  }

  /** The keyword or opcode that comes next, or ''. */
  peekWord(): string {
    return this.text.slice(this.at, this.endOfName(true));
  }

  acceptWord(word: string): boolean {
    return this.sees(word) && this.endOfName(true) === this.at + word.length && this.accept(word);
  }

  word(what: string): string {
    return this.take(this.endOfName(true), what);
  }

  /** A name without dots, as a dot starts a sub-register. */
  registerName(): string {
    return this.take(this.endOfName(false), 'the name of a register');
  }

  /** A bare or quoted name, as bytes. */
  name(): string {
    return this.next === '"' ? this.string() : this.word('a name');
  }

  /** As bytes. */
  string(): string {
    const raw = this.match(STRING, 'a string in double quotes')[1];
    const unescape = (_: string, code: string): string =>
      code === '\\' ? code : String.fromCharCode(parseInt(code, 16));
    return raw.replace(/\\(\\|[\da-f]{2})/gi, unescape);
  }

  /** Digits alone. */
  unsigned(what: string): number {
    let value = 0;
    let at = this.at;
    for (; isDigitCode(this.text.charCodeAt(at)); at++) value = value * 10 + this.text.charCodeAt(at) - 48;
    if (at === this.at) throw this.expected(what);
    if (!Number.isSafeInteger(value)) throw this.error('this number is too large');
    this.advance(at - this.at);
    return value;
  }

  /** Decimal with an optional sign, or hexadecimal. */
  integer(): bigint {
    return BigInt(this.match(INTEGER, 'an integer')[0]);
  }

  /** `+ 4`, `- 4` or nothing. */
  offset(): number {
    if (this.accept('+')) return this.unsigned('an offset');
    return this.accept('-') ? 0 - this.unsigned('an offset') : 0;
  }

  /** `pattern` must be sticky. */
  match(pattern: RegExp, what: string): RegExpExecArray {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text);
    if (!found) throw this.expected(what);
    this.advance(found[0].length);
    return found;
  }

  /** The text from an opening bracket to the one that closes it, both included. */
  bracketed(): string {
    const start = this.at;
    let depth = 0;
    do {
      if (this.atLineEnd) throw this.error('this bracket is never closed', start + this.shift);
      if (this.next === '"') this.string();
      else {
        if ('({'.includes(this.next)) depth++;
        if (')}'.includes(this.next)) depth--;
        this.at++;
      }
    } while (depth > 0);
    const text = this.text.slice(start, this.at);
    this.advance(0);
    return text;
  }

  /** Items with commas between them, up to and including a closing parenthesis. */
  listUntilClose<T>(readItem: () => T): T[] {
    const items: T[] = [];
    while (this.next !== ')') {
      items.push(readItem());
      if (!this.accept(',')) break;
    }
    this.expect(')');
    return items;
  }

  error(message: string, position: Position = this.position, notes?: readonly string[]): GiselError {
    return this.source.error(position, message, notes);
  }

  expected(what: string): GiselError {
    NEXT_TOKEN.lastIndex = this.at;
    const token = this.atLineEnd ? undefined : NEXT_TOKEN.exec(this.text)?.[0];
    return this.error(
      `expected ${what}, but ${token === undefined ? 'the line ends' : `found '${token.slice(0, 40)}'`}`,
    );
  }

  private take(end: number, what: string): string {
    if (end === this.at) throw this.expected(what);
    const token = this.text.slice(this.at, end);
    this.advance(token.length);
    return token;
  }

  private endOfName(withDots: boolean): number {
    let at = this.at;
    for (let code; isNameCode((code = this.text.charCodeAt(at))) || (withDots && code === 46);) at++;
    return at;
  }

  private advance(length: number): void {
    const { text } = this;
    for (this.at += length; ; this.at++) {
      const code = text.charCodeAt(this.at);
      if (code === SPACE || code === TAB || code === RETURN) continue;
      if (code === SEMICOLON) this.skipRestOfLine();
      if (code !== SLASH || text[this.at + 1] !== '*') return;
      const close = text.indexOf('*/', this.at + 2);
      if (close < 0 || close >= this.end) throw this.error('this comment is never closed');
      this.comment = text.slice(this.at + 2, close).trim();
      this.at = close + 1;
    }
  }

  private skipRestOfLine(): void {
    const end = this.text.indexOf('\n', this.at);
    this.at = end < 0 ? this.text.length : end;
  }
}
