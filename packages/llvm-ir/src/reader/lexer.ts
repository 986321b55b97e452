/**
 * Splits LLVM IR into tokens, one at a time and without allocating for the common ones: keywords are interned straight
 * from the text, and numbered names are converted as they are scanned. It can start again at any position.
 */
import { type GiselError, type Position, type SourceFile, fromByteString } from '@gisel/core';
import { ByteSource, WIDE_BLANK } from './input.js';
import { MAX_NESTING } from './limits.js';
import { decodeString } from './strings.js';
import { CHARS, Char, TOKENS, Token, asciiCodes } from './tokens.js';
import { WordTrie } from './word-trie.js';

const NEWLINE = 10;
const RETURN = 13;
const SPACE = 32;
const BANG = 33;
const QUOTE = 34;
const ZERO = 48;
const NINE = 57;
const COLON = 58;
const SEMICOLON = 59;
/** Digits that always make a small integer. */
const SMALL_DIGITS = 9;

/** The group is an integer. */
const NUMBER = /[-+]?\d+\.\d*(?:[eE][-+]?\d+)?|0x[KLMHR]?[\dA-Fa-f]+|([-+]?\d+)/y;
const LINE_END = /[\n\r]/g;
const BLANK = new RegExp(WIDE_BLANK, 'y');
/** A comment matters only if it holds one of the other marks. */
const BODY_MARK = /[{}"/]|;(?=[^\n\r;{}"/]*[;{}"/])/g;

export class Lexer {
  token = Token.End;
  start: Position = 0;
  /** The keyword, if the token is one; otherwise ''. */
  word = '';
  /** The name or number after a sigil or before a label's colon. An integer's value, or else its text. */
  name: string | number = '';
  /** Where the token before this one ended. */
  previousEnd: Position = 0;
  end: Position = 0;
  private depth = 0;
  private readonly text: string;
  readonly codes: Uint8Array;
  private readonly words = new WordTrie();

  constructor(readonly source: SourceFile) {
    this.text = source.text;
    this.codes = (source instanceof ByteSource && source.codes) || asciiCodes(source.text);
  }

  seek(position: Position): void {
    this.depth = 0;
    this.skipTo(position);
  }

  skipTo(position: Position): void {
    this.end = position;
    this.next();
  }

  /**
   * Scans the common tokens in place and leaves the others to `scanUncommon`. Its size is deliberate: V8 compiles it
   * once, early, where it would copy a smaller one into each of its many callers.
   */
  next(): void {
    const { codes } = this;
    let at = (this.previousEnd = this.end);
    let code = codes[at];
    for (; code === SPACE || code === NEWLINE || code === SEMICOLON; code = codes[at]) {
      if (code === SEMICOLON)
        while (at + 2 < codes.length && (code = codes[at + 1]) !== NEWLINE && code !== RETURN) at++;
      at++;
    }
    const start = (this.start = at);
    const kind = CHARS[code];
    this.word = '';
    if (kind === Char.Punctuation) {
      this.token = TOKENS[code];
      this.end = at + 1;
      return;
    }
    // There are as few names of metadata as there are keywords.
    const isMetadata = code === BANG && codes[at + 1] > NINE;
    if (kind === Char.Letter || isMetadata) {
      const { edges, spellings } = this.words;
      let node = 0;
      if (isMetadata) code = codes[++at];
      for (let child; (child = edges[(node << 7) | code]) !== 0; code = codes[++at]) node = child;
      const word = spellings[node];
      if (word !== '' && CHARS[code] < Char.Letter && code !== COLON) {
        this.token = isMetadata ? Token.Metadata : Token.Word;
        this.word = isMetadata ? '' : word;
        this.name = word;
        this.end = at;
        return;
      }
    } else if (kind === Char.Digit || kind === Char.Sigil) {
      const token = kind === Char.Digit ? Token.Integer : TOKENS[code];
      if (kind === Char.Sigil) code = codes[++at];
      const digits = at;
      let number = 0;
      for (; code >= ZERO && code <= NINE && at - digits < SMALL_DIGITS; code = codes[++at]) {
        number = number * 10 + code - ZERO;
      }
      if (at > digits && CHARS[code] < Char.Letter) {
        const isLabel = token === Token.Integer && code === COLON;
        this.token = isLabel ? Token.Label : token;
        this.name = number;
        this.end = at + (isLabel ? 1 : 0);
        return;
      }
    }
    this.token = this.scanUncommon(start);
  }

  /** The token as it is written. */
  get spelling(): string {
    return this.text.slice(this.start, this.end);
  }

  /** The text from `start` to the end of the token before this one. */
  since(start: Position): string {
    return this.text.slice(start, this.previousEnd);
  }

  is(token: Token): boolean {
    return this.token === token;
  }

  accept(token: Token): boolean {
    if (this.token !== token) return false;
    this.next();
    return true;
  }

  acceptWord(word: string): boolean {
    if (this.word !== word) return false;
    this.next();
    return true;
  }

  /** Takes a punctuation mark. */
  expect(token: Token): void {
    if (this.token !== token) throw this.expected(`'${String.fromCharCode(token)}'`);
    this.next();
  }

  expectWord(word: string): void {
    if (!this.acceptWord(word)) throw this.expected(`'${word}'`);
  }

  takeWord(): string {
    const { word } = this;
    this.next();
    return word;
  }

  takeWordFrom<Word extends string>(words: readonly Word[], what: string): Word {
    if (!words.includes(this.word as Word)) throw this.expected(`${what} (${words.join(', ')})`);
    return this.takeWord() as Word;
  }

  takeName(token: Token, what: string): string | number {
    if (this.token !== token) throw this.expected(what);
    const { name } = this;
    this.next();
    return name;
  }

  /** A small one is a number. */
  takeInteger(): number | bigint {
    if (this.token !== Token.Integer) throw this.expected('an integer');
    const { name } = this;
    this.next();
    return typeof name === 'number' ? name : BigInt(name);
  }

  takeCount(what: string, limit = Number.MAX_SAFE_INTEGER): number {
    if (this.token !== Token.Integer) throw this.expected(what);
    const value = Number(this.name);
    if (value < 0 || value > limit) throw this.error(`${what} must be between 0 and ${limit}`);
    this.next();
    return value;
  }

  /** The text between the quotes, escapes and all. */
  takeRawString(): string {
    if (this.token !== Token.String) throw this.expected('a string');
    const raw = this.text.slice(this.start + 1, this.end - 1);
    this.next();
    return raw;
  }

  takeString(): string {
    return decodeString(this.takeRawString());
  }

  /** Says whether a list that `close` ends has another item, and takes the comma or the closing mark. */
  hasItem(close: Token, first: boolean): boolean {
    if (this.accept(close)) return false;
    if (!first && !this.accept(Token.Comma)) throw this.expected(`',' or '${String.fromCharCode(close)}'`);
    return true;
  }

  /** Passes over `(...)` with all that is nested in it. */
  skipParenthesized(): void {
    const { start } = this;
    this.expect(Token.OpenParen);
    for (let depth = 1; depth > 0;) {
      if (this.token === Token.End) throw this.error("this '(' is never closed", start);
      if (this.token === Token.OpenParen) depth++;
      else if (this.token === Token.CloseParen) depth--;
      this.next();
    }
  }

  /** Passes over `{...}` without making tokens of it. */
  skipBraced(): void {
    const { text } = this;
    if (this.token !== Token.OpenBrace) throw this.expected("'{'");
    let at = this.end;
    for (let depth = 1; depth > 0;) {
      BODY_MARK.lastIndex = at;
      if (!BODY_MARK.test(text)) throw this.error("this '{' is never closed");
      at = BODY_MARK.lastIndex;
      const mark = text[at - 1];
      if (mark === ';') at = this.endOfComment(at, Char.Comment);
      else if (mark === '/') at = this.endOfComment(at - 1, Char.Slash);
      else if (mark === '"') at = this.endOfString(at - 1);
      else depth += mark === '{' ? 1 : -1;
    }
    this.seek(at);
  }

  /** Every recursive rule of the grammar is bracketed by `enter` and `leave`, so that no input overflows the stack. */
  enter(): void {
    if (++this.depth > MAX_NESTING) throw this.error(`nesting is deeper than the limit of ${MAX_NESTING} levels`);
  }

  leave(): void {
    this.depth--;
  }

  error(message: string, position: Position = this.start): GiselError {
    return this.source.error(position, message);
  }

  expected(what: string): GiselError {
    const { spelling } = this;
    const shown = spelling.length > 40 ? `${spelling.slice(0, 40)}...` : spelling;
    return this.error(`expected ${what}, found ${this.token === Token.End ? 'the end of the file' : `'${shown}'`}`);
  }

  private scanUncommon(at: Position): Token {
    for (const { text } = this; at < text.length; at++) {
      const code = this.codes[at];
      const kind = CHARS[code];
      this.start = at;
      if (kind === Char.Letter) return this.scanWord(at);
      if (kind === Char.Punctuation) return this.finish(TOKENS[code], at + 1);
      if (kind === Char.Sigil || kind === Char.Dollar) return this.scanName(TOKENS[code], at + 1);
      if (kind === Char.Digit || kind === Char.Minus || kind === Char.Plus) return this.scanNumber(at);
      if (kind === Char.Quote) return this.scanString(at);
      if (kind !== Char.Blank) at = this.endOfComment(at, kind) - 1;
    }
    this.start = at;
    return this.finish(Token.End, at);
  }

  private finish(token: Token, end: Position): Token {
    this.end = end;
    return token;
  }

  private scanWord(start: Position): Token {
    const end = this.endOfName(start);
    const word = this.text.slice(start, end);
    if (this.codes[end] === COLON) return this.finishLabel(word, end);
    if (word === '...') return this.finish(Token.Ellipsis, end);
    this.word = this.words.intern(word);
    return this.finish(Token.Word, end);
  }

  private scanName(token: Token, start: Position): Token {
    const { text } = this;
    let end = this.endOfName(start);
    if (token === Token.Comdat && this.codes[end] === COLON) return this.finishLabel(text.slice(start - 1, end), end);
    if (end > start) {
      const name = this.nameAt(start, end);
      this.name = token === Token.Metadata && typeof name === 'string' ? this.words.intern(name) : name;
    } else if (token === Token.Metadata) {
      token = Token.Bang;
    } else if (this.codes[start] === QUOTE) {
      end = this.endOfString(start);
      this.name = decodeString(text.slice(start + 1, end - 1));
      if (this.name === '' || this.name.includes('\0')) throw this.error('a name may not be empty or hold a zero byte');
    } else {
      throw this.error(`expected a name after '${text[start - 1]}'`);
    }
    return this.finish(token, end);
  }

  private nameAt(start: Position, end: Position): string | number {
    const name = this.text.slice(start, end);
    if (CHARS[this.codes[start]] !== Char.Digit || !/^\d+$/.test(name)) return name;
    if (Number(name) > 0xffffffff) throw this.error('this number is too large for a name');
    return Number(name);
  }

  private scanNumber(start: Position): Token {
    const end = this.endOfName(start);
    if (this.codes[end] === COLON) return this.finishLabel(this.nameAt(start, end), end);
    NUMBER.lastIndex = start;
    const match = NUMBER.exec(this.text);
    if (match === null) throw this.error('this is not a number');
    this.name = match[0];
    return this.finish(match.at(1) === undefined ? Token.Float : Token.Integer, NUMBER.lastIndex);
  }

  private scanString(start: Position): Token {
    const end = this.endOfString(start);
    if (this.codes[end] === COLON) return this.finishLabel(decodeString(this.text.slice(start + 1, end - 1)), end);
    return this.finish(Token.String, end);
  }

  private finishLabel(name: string | number, colon: Position): Token {
    this.name = name;
    return this.finish(Token.Label, colon + 1);
  }

  private endOfName(at: Position): Position {
    while (CHARS[this.codes[at]] >= Char.Letter) at++;
    return at;
  }

  private endOfString(quote: Position): Position {
    const close = this.text.indexOf('"', quote + 1);
    if (close < 0) throw this.error('this string is never closed', quote);
    return close + 1;
  }

  /** A wide blank is passed over as a comment is. */
  private endOfComment(at: Position, kind: Char): Position {
    const { text } = this;
    if (kind === Char.Comment) {
      LINE_END.lastIndex = at;
      return LINE_END.test(text) ? LINE_END.lastIndex : text.length;
    }
    if (!text.startsWith('/*', at)) {
      BLANK.lastIndex = at;
      if (BLANK.test(text)) return BLANK.lastIndex;
      const code = fromByteString(text.slice(at, at + 4)).codePointAt(0) ?? 0;
      const shown =
        code > SPACE && code < 127 ? `'${text[at]}'` : `U+${code.toString(16).toUpperCase().padStart(4, '0')}`;
      throw this.error(`unexpected character ${shown}`, at);
    }
    const close = text.indexOf('*/', at + 2);
    if (close < 0) throw this.error('this comment is never closed', at);
    return close + 2;
  }
}
