// What a directive looks for: plain text, `{{regular expressions}}`, and `[[blocks]]` that define or use variables.
import { anyNumberIn, readNumber, formatNumber, UNSIGNED } from './number-format.js';
import { parseNumericBlock } from './numeric.js';
import { search } from './regex/search.js';
import { parseRegex, type Piece } from './regex/syntax.js';
import { CheckError, Cursor, foldCase, quote, type ByteString } from './source.js';
import { readName, undefinedVariable, type NumericVariable, type Variables } from './variables.js';

/** From `start` up to, but not including, `end`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A block whose text is known just before matching. It fills the piece at `index`. */
interface Substitution {
  readonly index: number;
  readonly spelling: ByteString;
  /** What `value` gave at the last match. */
  latest: ByteString;
  /** Throws a `CheckError` if there is no value. */
  value(): ByteString;
}

/** The span is one of pieces. */
interface Definition extends Span {
  readonly variable: string | NumericVariable;
}

/** What the patterns of one run share. */
export class PatternContext {
  private readonly regexes = new Map<ByteString, readonly Piece[]>();

  constructor(
    readonly variables: Variables,
    readonly ignoreCase: boolean,
  ) {}

  /** Generated checks use the same few expressions thousands of times. */
  regex(cursor: Cursor): readonly Piece[] {
    const source = cursor.rest;
    let pieces = this.regexes.get(source);
    if (!pieces) this.regexes.set(source, (pieces = parseRegex(cursor, this.ignoreCase)));
    return pieces;
  }

  text(text: ByteString): Piece {
    return { kind: 'text', text: this.ignoreCase ? foldCase(text) : text };
  }
}

/** The length of a block's contents, given the text after its `[[`. Brackets within it must pair up. */
function blockLength(cursor: Cursor): number {
  const { text, position: start, end } = cursor;
  for (let i = start, depth = 0; i < end; i++) {
    if (text[i] === '\\') i++;
    else if (text[i] === '[') depth++;
    else if (text[i] === ']' && depth-- === 0) {
      if (i + 1 < end && text[i + 1] === ']') return i - start;
      throw new StrayBracketError("this ']' closes no '['; write \\] to match one", i);
    }
  }
  throw cursor.error("this '[[' has no ']]'; write {{\\[\\[}} to match two brackets", start - 2);
}

/** The one fault in the checks for which FileCheck's exit status is 1. */
export class StrayBracketError extends CheckError {}

export class Pattern {
  private readonly pieces: Piece[] = [];
  private readonly substitutions: Substitution[] = [];
  private readonly definitions: Definition[] = [];

  /** `line` is the value of `@LINE`. */
  constructor(
    private readonly context: PatternContext,
    private readonly line: number | undefined,
  ) {}

  get dependsOnVariables(): boolean {
    return this.substitutions.length > 0 || this.definitions.some(({ variable }) => typeof variable === 'string');
  }

  addText(text: ByteString): void {
    this.pieces.push(this.context.text(text));
  }

  addRegex(source: Cursor | string): void {
    const cursor = typeof source === 'string' ? new Cursor(source, 0, source.length) : source;
    for (const piece of this.context.regex(cursor)) this.pieces.push(piece);
  }

  /** Adds all that is left of `cursor`, in the syntax of a directive. */
  parse(cursor: Cursor): void {
    while (!cursor.atEnd) {
      const plainLength = cursor.rest.search(/\{\{|\[\[(?!\[)|$/);
      if (plainLength > 0) this.addText(cursor.split(plainLength).rest);
      if (cursor.eat('{{')) {
        const length = cursor.rest.indexOf('}}');
        if (length < 0) throw cursor.error("this '{{' has no '}}'", cursor.position - 2);
        this.addRegex(cursor.split(length));
      } else if (cursor.eat('[[')) {
        this.addBlock(cursor.split(blockLength(cursor)));
      }
      cursor.position += 2;
    }
  }

  private addBlock(block: Cursor): void {
    const relativeLine = /^@LINE(?:([+-])(-?\d+))?$/.exec(block.rest);
    if (relativeLine) this.addLineBlock(block, BigInt(relativeLine.at(2) ?? 0) * (relativeLine[1] === '-' ? -1n : 1n));
    else if (block.eat('#')) this.addNumericBlock(block);
    else this.addStringBlock(block);
  }

  private addLineBlock({ rest: spelling, position: offset }: Cursor, distance: bigint): void {
    this.addSubstitution(spelling, () => {
      if (this.line === undefined) throw undefinedVariable('@LINE', offset);
      return formatNumber(BigInt(this.line) + distance, UNSIGNED, offset);
    });
  }

  private addStringBlock(block: Cursor): void {
    const { variables } = this.context;
    const offset = block.position;
    const name = readName(block);
    if (block.eat(':')) {
      variables.declareString(name, offset);
      const start = this.pieces.length;
      if (block.atEnd) this.addText('');
      else this.addRegex(block);
      this.definitions.push({ variable: name, start, end: this.pieces.length });
      return;
    }
    if (name.startsWith('@')) throw block.error('expected @LINE, @LINE+N, @LINE-N or, for more, [[#...]]', offset);
    if (!block.atEnd) throw block.error("expected ':' or ']]' after the variable's name");

    const onThisLine = this.definitions.findLast(({ variable }) => variable === name);
    const index = this.pieces.length;
    if (onThisLine) {
      this.pieces.push({ kind: 'back-reference', from: index - onThisLine.start, to: index - onThisLine.end });
      return;
    }
    this.addSubstitution(name, () => {
      const value = variables.strings.get(name);
      if (value === undefined) throw undefinedVariable(name, offset);
      return value;
    });
  }

  private addNumericBlock(block: Cursor): void {
    const { position: offset, rest: spelling } = block;
    const { format, expression, defines } = parseNumericBlock(block, this.context.variables, this.line);
    const start = this.pieces.length;
    if (expression) this.addSubstitution(spelling.trim(), () => formatNumber(expression.evaluate(), format, offset));
    else this.addRegex(anyNumberIn(format));
    if (defines) this.definitions.push({ variable: defines, start, end: this.pieces.length });
  }

  private addSubstitution(spelling: ByteString, value: () => ByteString): void {
    this.substitutions.push({ index: this.pieces.length, spelling, latest: '', value });
    this.addText('');
  }

  /**
   * The first match between `start` and `end`, which then defines its variables. The ends of that range count as
   * the ends of lines. `haystack` is `input`, in lower case if case is ignored.
   */
  match(input: ByteString, haystack: ByteString, start: number, end: number): Span | undefined {
    const { pieces, context } = this;
    for (const each of this.substitutions) pieces[each.index] = context.text((each.latest = each.value()));
    // As in FileCheck, variables that are all empty find nothing, so that `CHECK-NOT: [[X]]` can be turned off.
    if (pieces.length === this.substitutions.length && this.outline === '') return undefined;
    const bounds = search(pieces, haystack.slice(start, end));
    if (!bounds) return undefined;
    for (const { variable, start: first, end: last } of this.definitions) {
      const text = input.slice(start + bounds[first], start + bounds[last]);
      if (typeof variable === 'string') context.variables.strings.set(variable, text);
      else variable.value = readNumber(text, variable.format);
    }
    return { start: start + bounds[0], end: start + bounds[pieces.length] };
  }

  /** The values that the last match was given, in words. */
  describeValues(): string[] {
    return [...new Set(this.substitutions.map(({ spelling, latest }) => `${spelling} is ${quote(latest)}`))];
  }

  /** The plain text of the pattern, with the values that its variables had at the last match. */
  get outline(): ByteString {
    return this.pieces.map((piece) => (piece.kind === 'text' ? piece.text : '')).join('');
  }
}
