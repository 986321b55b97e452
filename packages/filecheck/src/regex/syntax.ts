// Reads a POSIX extended regular expression into a flat list of pieces, which match one after another.
// `.` and a negated bracket never match a newline; `^` and `$` match at each line.
import { foldCase, type ByteString, type Cursor } from '../source.js';

/** For each byte, 1 if it is a member. */
export type ByteSet = Uint8Array;
export type Anchor = 'line-start' | 'line-end' | 'word-start' | 'word-end';

export type Term =
  | { readonly kind: 'text'; readonly text: ByteString }
  | { readonly kind: 'run'; readonly set: ByteSet; readonly min: number; readonly max: number }
  | { readonly kind: 'anchor'; readonly anchor: Anchor }
  | { readonly kind: 'choice'; readonly branches: readonly (readonly Term[])[] }
  | { readonly kind: 'repeat'; readonly body: readonly Term[]; readonly min: number; readonly max: number };

/** The text that earlier pieces matched: from `from` pieces back, up to `to` pieces back. */
export interface BackReference {
  readonly kind: 'back-reference';
  readonly from: number;
  readonly to: number;
}

export type Piece = Term | BackReference;

const MOST_REPEATS = 255;
const DEEPEST_NESTING = 200;
const MOST_STATES = 100_000;
const NEWLINE = 10;

const CLASSES = new Map([
  ['alnum', /[0-9A-Za-z]/],
  ['alpha', /[A-Za-z]/],
  ['blank', /[ \t]/],
  ['cntrl', /[^ -~\x80-\xff]/],
  ['digit', /[0-9]/],
  ['graph', /[!-~]/],
  ['lower', /[a-z]/],
  ['print', /[ -~]/],
  ['punct', /[!-/:-@[-`{-~]/],
  ['space', /[ \t-\r]/],
  ['upper', /[A-Z]/],
  ['xdigit', /[0-9A-Fa-f]/],
]);

const ANCHORS: readonly (readonly [string, Anchor])[] = [
  ['^', 'line-start'],
  ['$', 'line-end'],
  ['[[:<:]]', 'word-start'],
  ['[[:>:]]', 'word-end'],
];

const REPETITION = /^(?:[*+?]|\{\d)/;

function setOf(characters: string): ByteSet {
  const set = new Uint8Array(256);
  for (const character of characters) set[character.charCodeAt(0)] = 1;
  return set;
}

function complement(set: ByteSet): ByteSet {
  const others = set.map((member) => member ^ 1);
  others[NEWLINE] = 0;
  return others;
}

/** About how many states the automaton of `pieces` has, with counted repeats written out. */
function countStates(pieces: readonly Piece[]): number {
  let count = 1;
  for (const piece of pieces) {
    const copies = 'min' in piece ? (piece.max === Infinity ? piece.min + 1 : piece.max) : 1;
    if (piece.kind === 'choice') count += piece.branches.reduce((sum, branch) => sum + countStates(branch), 0);
    else if (piece.kind === 'repeat') count += copies * countStates(piece.body);
    else count += piece.kind === 'text' ? piece.text.length : copies;
  }
  return count;
}

class RegexParser {
  /** Where each group lies among the pieces, unless it is within a choice or a repeat. */
  private readonly groups: ({ readonly start: number; readonly end: number } | undefined)[] = [];
  private readonly pieces: Piece[] = [];

  constructor(
    private readonly cursor: Cursor,
    private readonly ignoreCase: boolean,
  ) {}

  parse(): Piece[] {
    const { cursor } = this;
    const start = cursor.position;
    this.choice(0);
    if (!cursor.atEnd) throw cursor.error("this ')' closes nothing; write \\) to match one");
    if (countStates(this.pieces) > MOST_STATES) throw cursor.error('this expression repeats too much', start);
    return this.pieces;
  }

  private choice(depth: number): void {
    if (depth > DEEPEST_NESTING) throw this.cursor.error(`groups nest more than ${DEEPEST_NESTING} deep`);
    const [firstPiece, firstGroup] = [this.pieces.length, this.groups.length];
    this.branch(depth);
    if (!this.cursor.sees('|')) return;
    const branches = [this.detach(firstPiece, firstGroup)];
    while (this.cursor.eat('|')) {
      this.branch(depth);
      branches.push(this.detach(firstPiece, firstGroup));
    }
    this.pieces.push({ kind: 'choice', branches });
  }

  private branch(depth: number): void {
    const { cursor } = this;
    const isOver = (): boolean => cursor.atEnd || cursor.sees('|') || cursor.sees(')');
    if (isOver()) throw cursor.error('expected something to match here');
    while (!isOver()) {
      const [firstPiece, firstGroup] = [this.pieces.length, this.groups.length];
      const isLineStart = cursor.sees('^');
      this.atom(depth);
      if (isLineStart || !REPETITION.test(cursor.rest)) continue;
      const [min, max] = this.repetition();
      const body = this.detach(firstPiece, firstGroup);
      const only = body.length === 1 ? body[0] : undefined;
      const isOneByte = only?.kind === 'run' && only.min === 1 && only.max === 1;
      const set = isOneByte ? only.set : only?.kind === 'text' && only.text.length === 1 && setOf(only.text);
      this.pieces.push(set ? { kind: 'run', set, min, max } : { kind: 'repeat', body, min, max });
    }
  }

  /** Takes the latest pieces out of the list, to become part of one term. */
  private detach(firstPiece: number, firstGroup: number): Term[] {
    this.groups.fill(undefined, firstGroup);
    return this.pieces.splice(firstPiece).map((piece) => {
      if (piece.kind !== 'back-reference') return piece;
      throw this.cursor.error('a back-reference cannot be repeated, or be one side of a |');
    });
  }

  private atom(depth: number): void {
    const { cursor, pieces } = this;
    const start = cursor.position;
    const anchor = ANCHORS.find(([spelling]) => cursor.eat(spelling));
    if (anchor) pieces.push({ kind: 'anchor', anchor: anchor[1] });
    else if (REPETITION.test(cursor.rest)) throw cursor.error('there is nothing here to repeat');
    else if (cursor.eat('.')) pieces.push({ kind: 'run', set: complement(setOf('')), min: 1, max: 1 });
    else if (cursor.eat('[')) pieces.push({ kind: 'run', set: this.bracket(), min: 1, max: 1 });
    else if (cursor.eat('(')) {
      const [number, first] = [this.groups.push(undefined) - 1, pieces.length];
      if (cursor.sees(')')) pieces.push({ kind: 'text', text: '' });
      else this.choice(depth + 1);
      if (!cursor.eat(')')) throw cursor.error("this '(' is not closed; write \\( to match one", start);
      this.groups[number] = { start: first, end: pieces.length };
    } else if (cursor.take(/^\\[1-9]/)) {
      const group = this.groups[Number(cursor.text[start + 1]) - 1];
      if (!group) throw cursor.error('a back-reference needs an earlier group that matches exactly once', start);
      pieces.push({ kind: 'back-reference', from: pieces.length - group.start, to: pieces.length - group.end });
    } else {
      if (cursor.eat('\\') && cursor.atEnd) throw cursor.error('a regular expression cannot end in a backslash', start);
      const text = cursor.text[cursor.position++];
      pieces.push({ kind: 'text', text: this.ignoreCase ? foldCase(text) : text });
    }
  }

  private repetition(): [min: number, max: number] {
    const { cursor } = this;
    const start = cursor.position;
    if (cursor.eat('*')) return [0, Infinity];
    if (cursor.eat('+')) return [1, Infinity];
    if (cursor.eat('?')) return [0, 1];
    const counts = cursor.take(/^\{(\d+)(,?)(\d*)\}/);
    if (!counts) throw cursor.error('expected {N}, {N,} or {N,M}; just before }}, put it in parentheses');
    const min = Number(counts[1]);
    const max = counts[3] ? Number(counts[3]) : min;
    if (min > max || max > MOST_REPEATS) throw cursor.error(`counts must rise, up to ${MOST_REPEATS} at most`, start);
    return [min, counts[2] && !counts[3] ? Infinity : max];
  }

  private bracket(): ByteSet {
    const { cursor } = this;
    const start = cursor.position - 1;
    const isNegated = cursor.eat('^');
    const set = setOf(cursor.take(/^[\]-]/)?.[0] ?? '');
    while (!cursor.atEnd && !cursor.sees(']') && !cursor.sees('-]')) this.bracketItem(set);
    if (cursor.eat('-')) set['-'.charCodeAt(0)] = 1;
    if (!cursor.eat(']')) throw cursor.error("this '[' is not closed; write \\[ to match one", start);
    // The input is folded to lower case.
    if (this.ignoreCase) for (let upper = 65; upper <= 90; upper++) set[upper + 32] |= set[upper];
    return isNegated ? complement(set) : set;
  }

  private bracketItem(set: ByteSet): void {
    const { cursor } = this;
    const start = cursor.position;
    if (cursor.sees('-')) throw cursor.error("a plain '-' goes first or last in brackets");
    if (cursor.sees('[:')) {
      const members = CLASSES.get(cursor.take(/^\[:(\w*):\]/)?.[1] ?? '');
      if (!members) throw cursor.error(`expected one of [:${[...CLASSES.keys()].join(':] [:')}:]`, start);
      for (let byte = 0; byte < 128; byte++) if (members.test(String.fromCharCode(byte))) set[byte] = 1;
      return;
    }
    const low = this.bracketByte();
    const high = !cursor.sees('-]') && cursor.eat('-') && !cursor.atEnd ? this.bracketByte() : low;
    if (low > high) throw cursor.error('this range runs backwards', start);
    set.fill(1, low, high + 1);
  }

  private bracketByte(): number {
    const { cursor } = this;
    if (!cursor.sees('[.') && !cursor.sees('[=')) return cursor.text.charCodeAt(cursor.position++);
    const element = cursor.take(/^\[([.=])(.)\1\]/s);
    if (!element) throw cursor.error('expected one character between [. and .], or [= and =]');
    return element[2].charCodeAt(0);
  }
}

/** Reads all that is left of `cursor`. With `ignoreCase`, the pieces expect input in lower case. */
export function parseRegex(cursor: Cursor, ignoreCase: boolean): Piece[] {
  return new RegexParser(cursor, ignoreCase).parse();
}
