/**
 * Knows an instruction again by its text. The spellings of the forms that have been parsed make a radix tree, whose edges
 * are runs of the input itself, and holes. Matching reads each byte once, and makes no token but for a name in a hole.
 */
import type { Position } from '@gisel/core';
import { type Form, Takes } from '../model/records.js';
import type { Lexer } from './lexer.js';
import { CHARS, Char, Token } from './tokens.js';

const TAB = 9;
const NEWLINE = 10;
const SPACE = 32;
const BANG = 33;
const PERCENT = 37;
const MINUS = 45;
const ZERO = 48;
const NINE = 57;
const SEMICOLON = 59;
const EQUALS = 61;
const AT = 64;
const SMALL_DIGITS = 9;

/** What an instruction has in its holes, in the order of the text. */
export class Fillings {
  count = 0;
  readonly tokens: Token[] = [];
  /** A name or a number, as the lexer gives it. */
  readonly names: (string | number)[] = [];
  readonly starts: Position[] = [];
  readonly ends: Position[] = [];

  add(token: Token, name: string | number, start: Position, end: Position): void {
    const i = this.count++;
    this.tokens[i] = token;
    this.names[i] = name;
    this.starts[i] = start;
    this.ends[i] = end;
  }
}

class Node {
  /** Those that go on with text. No two start with the same byte. */
  firstChild: Node | undefined = undefined;
  sibling: Node | undefined = undefined;
  afterHole: Node | undefined = undefined;
  takes = 0;
  form: Form | undefined = undefined;

  /** The run of the input that it stands for, and the first byte of that. */
  constructor(
    readonly start: Position,
    public end: Position,
    readonly first: number,
  ) {}
}

export class FormTree {
  /** Where the last match started and ended, and the number that it gave its result. */
  start: Position = 0;
  end: Position = 0;
  name: number | undefined = undefined;
  private readonly root = new Node(0, 0, 0);
  private readonly words: DataView;

  constructor(private readonly lexer: Lexer) {
    this.words = new DataView(lexer.codes.buffer);
  }

  /** Like `match`, for the next line, with the `%7 = ` that it may begin with. */
  matchLine(at: Position, fillings: Fillings): Form | undefined {
    const { codes } = this.lexer;
    while (codes[at] === SPACE || codes[at] === NEWLINE) at++;
    const start = (this.start = at);
    this.name = undefined;
    if (codes[at] !== PERCENT) return this.match(at, fillings);
    let number = 0;
    for (let code; (code = codes[++at]) >= ZERO && code <= NINE && at - start <= SMALL_DIGITS; ) number = number * 10 + code - ZERO;
    if (at === start + 1 || codes[at] !== SPACE || codes[at + 1] !== EQUALS || codes[at + 2] !== SPACE) return undefined;
    this.name = number;
    return this.match(at + 3, fillings);
  }

  /** The form that is spelled from `at` to the end of a line. It may move the lexer. */
  match(at: Position, fillings: Fillings): Form | undefined {
    const { words } = this;
    const { codes } = this.lexer;
    fillings.count = 0;
    for (let node = this.root; ; ) {
      const { end } = node;
      let i = node.start;
      if (at + end - i >= codes.length) return undefined;
      for (; i + 4 <= end; i += 4, at += 4) if (words.getInt32(at, true) !== words.getInt32(i, true)) return undefined;
      for (; i < end; i++) if (codes[at++] !== codes[i]) return undefined;
      const code = codes[at];
      let next = node.firstChild;
      while (next !== undefined && next.first !== code) next = next.sibling;
      if (next === undefined) {
        if (code <= SPACE) return endsLine(codes, (this.end = at)) ? node.form : undefined;
        next = node.afterHole;
        if (next === undefined || (at = this.readHole(at, node.takes, fillings)) < 0) return undefined;
      }
      node = next;
    }
  }

  /** `form` was parsed from the text between `start` and `end`, with these in its holes. */
  add(form: Form, start: Position, end: Position, { starts, ends }: Fillings): void {
    let node = this.root;
    for (let i = 0; i < form.holes.length; start = ends[i++]) {
      node = this.follow(node, start, starts[i]);
      node.takes |= form.holes[i].takes;
      node = node.afterHole ??= new Node(0, 0, 0);
    }
    this.follow(node, start, end).form = form;
  }

  /** Returns where it ends, or -1 if the hole cannot take what is there. */
  private readHole(start: Position, takes: number, fillings: Fillings): Position {
    const { lexer } = this;
    const { codes } = lexer;
    const first = codes[start];
    const isDigit = first >= ZERO && first <= NINE;
    let token = Token.Integer;
    if (first === PERCENT && takes & (Takes.Local | Takes.Label)) token = Token.Local;
    else if (first === BANG && takes & Takes.Node) token = Token.Metadata;
    else if (first === AT && takes & Takes.Global) token = Token.Global;
    else if (!(takes & Takes.Integer && (isDigit || first === MINUS))) return -1;

    const digits = isDigit ? start : start + 1;
    let at = digits;
    let number = 0;
    for (let code; (code = codes[at]) >= ZERO && code <= NINE && at - digits < SMALL_DIGITS; at++)
      number = number * 10 + code - ZERO;
    if (at > digits && CHARS[codes[at]] < Char.Letter) {
      fillings.add(token, first === MINUS ? 0 - number : number, start, at);
      return at;
    }
    lexer.skipTo(start);
    if (lexer.token !== token || token === Token.Metadata) return -1;
    fillings.add(token, lexer.name, start, lexer.end);
    return lexer.end;
  }

  /** The node that a run of the input leads to from `node`, which is made if there is none. */
  private follow(node: Node, start: Position, end: Position): Node {
    const { codes } = this.lexer;
    while (start < end) {
      let next = node.firstChild;
      while (next !== undefined && next.first !== codes[start]) next = next.sibling;
      if (next === undefined) {
        next = new Node(start, end, codes[start]);
        next.sibling = node.firstChild;
        return (node.firstChild = next);
      }
      let same = next.start;
      for (; same < next.end && start < end && codes[same] === codes[start]; same++) start++;
      if (same < next.end) split(next, same, codes[same]);
      node = next;
    }
    return node;
  }
}

function endsLine(codes: Uint8Array, at: Position): boolean {
  while (codes[at] === SPACE || codes[at] === TAB) at++;
  return codes[at] < SPACE || codes[at] === SEMICOLON;
}

function split(node: Node, at: Position, first: number): void {
  const rest = new Node(at, node.end, first);
  rest.firstChild = node.firstChild;
  rest.afterHole = node.afterHole;
  rest.takes = node.takes;
  rest.form = node.form;
  node.end = at;
  node.firstChild = rest;
  node.afterHole = node.form = undefined;
  node.takes = 0;
}
