// Checks and input are matched as bytes, as FileCheck matches them, and shown as UTF-8.
// A `Source` holds the text in its normal form, and maps a place in it back to what the user wrote.

/** A string with one character per byte. */
export type ByteString = string;

const NON_ASCII = /[\u0080-\uffff]/;
const BYTE_ORDER_MARK = '\xef\xbb\xbf';
/** Blanks other than one plain space. A no-break space, as pasted from a web page, is a blank too. */
const ODD_BLANKS = /(?:[ \t]|\xc2\xa0){2,}|\t|\xc2\xa0/g;

function toByteString(data: string | Uint8Array): ByteString {
  const bytes = typeof data === 'string' ? new TextEncoder().encode(data) : data;
  // On the web, "latin1" is Windows-1252, which gives some bytes a character of another code.
  return new TextDecoder('latin1')
    .decode(bytes)
    .replace(/[\u0100-\uffff]/g, (_, at: number) => String.fromCharCode(bytes[at]));
}

function toDisplayString(bytes: ByteString): string {
  return NON_ASCII.test(bytes) ? new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))) : bytes;
}

/** The cause and the cure, for text that has a zero beside each of its first characters. */
export const encodingFault = (text: string): string | undefined =>
  /^(?:\xff\xfe|\xfe\xff|[^\0]{0,3}\0[^\0]\0[^\0]\0)/.test(text)
    ? 'this file is in UTF-16; save it as UTF-8'
    : undefined;

export const quote = (bytes: ByteString): string => JSON.stringify(toDisplayString(bytes));

export const foldCase = (bytes: ByteString): ByteString => bytes.replace(/[A-Z]+/g, (word) => word.toLowerCase());

export class Source {
  /** Line ends are `\n`, and each run of blanks is one space unless blanks are kept. */
  readonly text: ByteString;
  private readonly written: ByteString;
  private lineStarts: number[] | undefined;
  private writtenLines: ByteString[] | undefined;

  constructor(
    readonly name: string,
    data: string | Uint8Array,
    private readonly keepsBlanks: boolean,
  ) {
    const bytes = toByteString(data);
    this.written = bytes.slice(bytes.startsWith(BYTE_ORDER_MARK) ? 3 : 0).replaceAll('\r\n', '\n');
    this.text = keepsBlanks ? this.written : this.written.replace(ODD_BLANKS, ' ');
  }

  private get starts(): number[] {
    return (this.lineStarts ??= [0, ...Array.from(this.text.matchAll(/\n/g), (match) => match.index + 1)]);
  }

  get lineCount(): number {
    return this.starts.length;
  }

  /** Lines count from 1. */
  lineAt(offset: number): number {
    const { starts } = this;
    let low = 0;
    for (let high = starts.length - 1; low < high;) {
      const middle = (low + high + 1) >> 1;
      if (starts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return low + 1;
  }

  /** The column, from 1, of `offset` in `excerpt(lineAt(offset))`. */
  columnAt(offset: number): number {
    const line = this.lineAt(offset);
    const written = this.writtenLine(line);
    let index = offset - this.starts[line - 1];
    for (const blanks of this.keepsBlanks ? [] : written.matchAll(ODD_BLANKS)) {
      if (blanks.index >= index) break;
      index += blanks[0].length - 1;
    }
    return toDisplayString(written.slice(0, index)).length + 1;
  }

  excerpt(line: number): string {
    return toDisplayString(this.writtenLine(line));
  }

  private writtenLine(line: number): ByteString {
    return (this.writtenLines ??= this.written.split('\n'))[line - 1];
  }
}

/** A fault in the checks, at an offset in the text being read. */
export class CheckError extends Error {
  constructor(
    message: string,
    readonly offset?: number,
  ) {
    super(message);
  }
}

/** Reads `text` from `position` up to `end`. */
export class Cursor {
  constructor(
    readonly text: ByteString,
    public position: number,
    readonly end: number,
  ) {}

  get atEnd(): boolean {
    return this.position >= this.end;
  }

  get rest(): ByteString {
    return this.text.slice(this.position, this.end);
  }

  sees(word: string): boolean {
    return this.position + word.length <= this.end && this.text.startsWith(word, this.position);
  }

  eat(word: string): boolean {
    const found = this.sees(word);
    if (found) this.position += word.length;
    return found;
  }

  /** Consumes a match of `token`, which must begin with `^`. */
  take(token: RegExp): RegExpExecArray | null {
    const match = token.exec(this.rest);
    if (match) this.position += match[0].length;
    return match;
  }

  /** Consumes `length` characters, and gives a cursor over them alone. */
  split(length: number): Cursor {
    return new Cursor(this.text, this.position, (this.position += length));
  }

  skipBlanks(): this {
    while (this.sees(' ') || this.sees('\t')) this.position++;
    return this;
  }

  error(message: string, offset = this.position): CheckError {
    return new CheckError(message, offset);
  }
}
