/**
 * Knows an instruction again by its text. The spellings of the forms that have been parsed make a radix tree, whose edges
 * are runs of the input itself, and holes. Matching reads each byte once, and makes no token but for a name in a hole.
 */
import type { Position } from '@gisel/core';
import { type Form, Takes } from '../model/records.js';
import { EdgeTable } from './edge-table.js';
import type { Lexer } from './lexer.js';
import { NumberList } from './number-list.js';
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

/** The fields of a node. It stands for the run of the input from `Start` to `End`. */
enum Field {
  Start,
  End,
  /** What a hole that follows may take, and the node after that. */
  Takes,
  AfterHole,
  /** An index into `forms`. */
  Form,
  Count,
}

/** A node is the place of its fields. The root is no node's child, so it also stands for none. */
type Node = number;
const ROOT: Node = 0;

export class FormTree {
  /** Where the last match started and ended, and the number that it gave its result. */
  start: Position = 0;
  end: Position = 0;
  name: number | undefined = undefined;
  private readonly nodes = new NumberList();
  /** To the children that go on with text, by their first bytes. */
  private readonly edges = new EdgeTable();
  private readonly forms: (Form | undefined)[] = [undefined];
  private readonly words: DataView;

  constructor(private readonly lexer: Lexer) {
    this.words = new DataView(lexer.codes.buffer);
    this.createNode(0, 0);
  }

  /** Like `match`, for the next line, with the `%7 = ` that it may begin with. */
  matchLine(at: Position, fillings: Fillings): Form | undefined {
    const { codes } = this.lexer;
    for (let code; (code = codes[at]) === SPACE || code === NEWLINE || code === SEMICOLON; at++) {
      if (code === SEMICOLON) while (codes[at + 1] >= SPACE) at++;
      if (code === SEMICOLON && codes[at + 1] !== NEWLINE) return undefined;
    }
    const start = (this.start = at);
    this.name = undefined;
    if (codes[at] !== PERCENT) return this.match(at, fillings);
    let number = 0;
    for (let code; (code = codes[++at]) >= ZERO && code <= NINE && at - start <= SMALL_DIGITS;)
      number = (number * 10 + code - ZERO) | 0;
    if (at === start + 1 || codes[at] !== SPACE || codes[at + 1] !== EQUALS || codes[at + 2] !== SPACE)
      return undefined;
    this.name = number;
    return this.match(at + 3, fillings);
  }

  /** The form that is spelled from `at` to the end of a line. It may move the lexer. */
  match(at: Position, fillings: Fillings): Form | undefined {
    const { words, edges } = this;
    const { codes } = this.lexer;
    const nodes = this.nodes.items;
    fillings.count = 0;
    for (let node = ROOT; ;) {
      const end = nodes[node + Field.End];
      let i = nodes[node + Field.Start];
      if (at + end - i >= codes.length) return undefined;
      for (; i + 4 <= end; i += 4, at += 4) if (words.getInt32(at, true) !== words.getInt32(i, true)) return undefined;
      for (; i < end; i++) if (codes[at++] !== codes[i]) return undefined;
      const code = codes[at];
      let next = edges.get(node, code);
      if (next === ROOT) {
        if (code <= SPACE) return endsLine(codes, (this.end = at)) ? this.forms[nodes[node + Field.Form]] : undefined;
        next = nodes[node + Field.AfterHole];
        if (next === ROOT || (at = this.readHole(at, nodes[node + Field.Takes], fillings)) < 0) return undefined;
      }
      node = next;
    }
  }

  /** `form` was parsed from the text between `start` and `end`, with these in its holes. */
  add(form: Form, start: Position, end: Position, { starts, ends }: Fillings): void {
    const { nodes } = this;
    let node = ROOT;
    for (let i = 0; i < form.holes.length; start = ends[i++]) {
      const before = this.follow(node, start, starts[i]);
      node = nodes.items[before + Field.AfterHole] || this.createNode(0, 0);
      nodes.items[before + Field.AfterHole] = node;
      nodes.items[before + Field.Takes] |= form.holes[i].takes;
    }
    node = this.follow(node, start, end);
    nodes.items[node + Field.Form] = this.forms.push(form) - 1;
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
      number = (number * 10 + code - ZERO) | 0;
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
    const { nodes, edges } = this;
    while (start < end) {
      const first = codes[start];
      const child = edges.get(node, first);
      if (child === ROOT) return edges.set(node, first, this.createNode(start, end));
      const [from, to] = [nodes.items[child + Field.Start], nodes.items[child + Field.End]];
      let same = from;
      for (; same < to && start < end && codes[same] === codes[start]; same++) start++;
      if (same === to) node = child;
      else {
        node = edges.set(node, first, this.createNode(from, same));
        edges.set(node, codes[same], child);
        nodes.items[child + Field.Start] = same;
      }
    }
    return node;
  }

  private createNode(start: Position, end: Position): Node {
    const node = this.nodes.extend(Field.Count);
    this.nodes.items[node + Field.Start] = start;
    this.nodes.items[node + Field.End] = end;
    return node;
  }
}

function endsLine(codes: Uint8Array, at: Position): boolean {
  while (codes[at] === SPACE || codes[at] === TAB) at++;
  return codes[at] < SPACE || codes[at] === SEMICOLON;
}
