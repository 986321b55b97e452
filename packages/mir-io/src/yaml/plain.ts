// A quick path for the YAML that people and llc write in .mir files: block and flow collections, one-line scalars and
// literal blocks. It declines all else, errors too, and leaves that to the library. It exists because the library takes
// about 7 ms for each document as llc prints it, which is more than compiling the function does.
import { type Entry, MAX_DEPTH, type YamlNode, emptyScalar } from './nodes.js';

const BLANK_LINES = /[\t-\r ]*/y;
const LINE_END = /[ \t\r]*(?:(?<=\s)#[^\n]*)?(?=\n|$)/y;
const KEY = /([A-Za-z_][-\w]*)[ \t]*:(?!\S)[ \t]*/y;
const ITEM = /-[ \t]+/y;
const LITERAL_HEADER = /\|[-+]?/y;
const LITERAL_END = /\n[^\s]|$/g;
const QUOTED = /'((?:[^'\n]|'')*)'|"([^"\\\n]*)"/y;
const BLOCK_SCALAR = /(?:[\w$.<(]|-(?=\d))[^\s:#]*(?:[ \t]+[^\s:#]+)*/y;
const FLOW_SCALAR = /(?:[\w$.<(]|-(?=\d))[^\s:#,[\]{}]*/y;

/** Undefined if the text between `start` and `end` is not plain. */
export function readPlainDocument(text: string, start: number, end: number): YamlNode | undefined {
  const reader = new PlainReader(text, start, end);
  const node = reader.block(-1, 0);
  return reader.at >= end ? node : undefined;
}

/** Each method starts at a token, ends at the next one, and returns undefined to decline. */
class PlainReader {
  constructor(
    private readonly text: string,
    public at: number,
    private readonly end: number,
  ) {
    this.skipToToken();
  }

  /** A node that starts a line or follows a dash, within a collection whose column is `outer`. */
  block(outer: number, depth: number): YamlNode | undefined {
    if (this.at >= this.end) return emptyScalar(this.at);
    if (depth > MAX_DEPTH) return undefined;
    if (this.sees(ITEM)) return this.blockSequence(depth);
    return this.sees(KEY) ? this.blockMapping(depth) : this.inline(outer, depth);
  }

  private blockMapping(depth: number): YamlNode | undefined {
    const start = this.at;
    const column = this.column();
    const entries = new Map<string, Entry>();
    do {
      const keyStart = this.at;
      const key = this.match(KEY)?.[1];
      if (key === undefined || entries.has(key)) return undefined;
      const value = this.valueOfKey(column, depth + 1);
      if (!value) return undefined;
      entries.set(key, { keyStart, value });
    } while (this.column() === column);
    return this.column() < column ? { kind: 'mapping', start, entries } : undefined;
  }

  private valueOfKey(column: number, depth: number): YamlNode | undefined {
    const start = this.at;
    if (!this.endLine()) return this.inline(column, depth);
    const nested = this.column() > column || (this.column() === column && this.sees(ITEM));
    return nested ? this.block(column, depth) : emptyScalar(start);
  }

  private blockSequence(depth: number): YamlNode | undefined {
    const start = this.at;
    const column = this.column();
    const items: YamlNode[] = [];
    while (this.column() === column && this.match(ITEM)) {
      const item = this.block(column, depth + 1);
      if (!item) return undefined;
      items.push(item);
    }
    return { kind: 'sequence', start, items };
  }

  /** A value that takes the rest of its line. */
  private inline(outer: number, depth: number): YamlNode | undefined {
    if (outer <= 0 && this.match(LITERAL_HEADER)) return this.literal();
    const node = this.flow(BLOCK_SCALAR, depth);
    return this.endLine() ? node : undefined;
  }

  private literal(): YamlNode | undefined {
    if (!this.match(LINE_END)) return undefined;
    const start = Math.min(this.at + 1, this.end);
    LITERAL_END.lastIndex = this.at;
    const found = LITERAL_END.exec(this.text)?.index ?? this.end;
    const end = (this.at = Math.min(found + 1, this.end));
    this.skipToToken();
    return { kind: 'literal', start, end };
  }

  private flow(plainScalar: RegExp, depth: number): YamlNode | undefined {
    const start = this.at;
    if (depth > MAX_DEPTH) return undefined;
    if (this.text[start] === '[') {
      const items: YamlNode[] = [];
      const complete = this.flowItems(']', () => {
        const item = this.flow(FLOW_SCALAR, depth + 1);
        return item !== undefined && items.push(item) > 0;
      });
      return complete ? { kind: 'sequence', start, items } : undefined;
    }
    if (this.text[start] === '{') {
      const entries = new Map<string, Entry>();
      const complete = this.flowItems('}', () => {
        const keyStart = this.at;
        const key = this.match(KEY)?.[1];
        if (key === undefined || entries.has(key)) return false;
        const value = this.flow(FLOW_SCALAR, depth + 1);
        if (value) entries.set(key, { keyStart, value });
        return value !== undefined;
      });
      return complete ? { kind: 'mapping', start, entries } : undefined;
    }
    const quoted = this.match(QUOTED);
    const text = quoted ? (quoted.at(1)?.replaceAll("''", "'") ?? quoted[2]) : this.match(plainScalar)?.[0];
    return text === undefined ? undefined : { kind: 'scalar', start, text, quoted: quoted !== null };
  }

  private flowItems(closer: string, readItem: () => boolean): boolean {
    do {
      this.at++;
      this.skipToToken();
      if (this.text[this.at] === closer) break;
      if (this.at >= this.end || !readItem()) return false;
      this.skipToToken();
    } while (this.text[this.at] === ',');
    return this.text[this.at++] === closer;
  }

  /** -1 at the end of the document. */
  private column(): number {
    if (this.at >= this.end) return -1;
    return this.at === 0 ? 0 : this.at - this.text.lastIndexOf('\n', this.at - 1) - 1;
  }

  private endLine(): boolean {
    if (!this.sees(LINE_END)) return false;
    this.skipToToken();
    return true;
  }

  private skipToToken(): void {
    while (this.sees(BLANK_LINES)) {
      this.at = BLANK_LINES.lastIndex;
      if (this.text[this.at] !== '#') return;
      this.at = this.text.indexOf('\n', this.at) + 1 || this.text.length;
    }
  }

  private sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.text);
  }

  private match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text);
    if (found) this.at = pattern.lastIndex;
    return found;
  }
}
