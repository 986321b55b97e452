import type { GiselError, Position, SourceFile } from '@gisel/core';
import { type MirFields, type MirValue, isPowerOf2 } from '@gisel/core/target';
import type { Schema } from '../schema.js';
import { type Entry, type YamlNode, isEmpty } from '../yaml/nodes.js';
import { isList } from '../yaml/write.js';
import { Scanner } from './scanner.js';

const INTEGER = /^-?\d+$|^0x[\da-f]+$/i;
const TRUTH = /^(?:(true|yes|on|y)|false|no|off|n)$/i;
const NO_ENTRIES: ReadonlyMap<string, Entry> = new Map();

/** Rewrites a string that is kept, since it may name a block or a stack object, and reading renumbers those. */
export type Renumber = (text: string, position: Position) => string;

/** A YAML mapping that is checked against a schema. It remembers which fields have been asked for. */
export class FieldRecord {
  private readonly entries: ReadonlyMap<string, Entry>;
  private readonly unread: Set<string>;
  readonly start: Position;

  /** A mapping that is left out has every default. */
  constructor(
    private readonly source: SourceFile,
    node: YamlNode,
    private readonly schema: Schema,
  ) {
    if (node.kind !== 'mapping' && !isEmpty(node)) throw source.error(node.start, "expected fields, as 'key: value'");
    this.start = node.start;
    this.entries = node.kind === 'mapping' ? node.entries : NO_ENTRIES;
    this.unread = new Set(this.entries.keys());
    for (const [key, { keyStart }] of this.entries) {
      if (Object.hasOwn(schema.defaults, key)) continue;
      const known = Object.keys(schema.defaults).join(', ');
      throw source.error(keyStart, `unknown field '${key}'`, [`the fields here are ${known}`]);
    }
  }

  has(key: string): boolean {
    return this.entries.has(key);
  }

  require(...keys: string[]): this {
    for (const key of keys) if (!this.has(key)) throw this.source.error(this.start, `the field '${key}' is missing`);
    return this;
  }

  node(key: string): YamlNode | undefined {
    this.unread.delete(key);
    return this.entries.get(key)?.value;
  }

  position(key: string): Position {
    return this.entries.get(key)?.value.start ?? this.start;
  }

  error(key: string, message: string): GiselError {
    return this.source.error(this.position(key), message);
  }

  string(key: string): string {
    const node = this.node(key);
    if (!node) return this.schema.defaults[key] as string;
    if (node.kind !== 'scalar') throw this.error(key, `'${key}' must be a string`);
    return node.text;
  }

  /** Like `string`, but the field stays among the `rest`. */
  peek(key: string): string {
    const text = this.string(key);
    if (this.has(key)) this.unread.add(key);
    return text;
  }

  integer(key: string): number {
    if (!this.has(key)) return this.schema.defaults[key] as number;
    const node = this.node(key);
    const value = node?.kind === 'scalar' && INTEGER.test(node.text) ? Number(node.text) : NaN;
    if (!Number.isSafeInteger(value)) throw this.error(key, `'${key}' must be an integer of at most 53 bits`);
    return value;
  }

  size(key: string): number {
    const value = this.integer(key);
    if (value < 0) throw this.error(key, `'${key}' cannot be negative`);
    return value;
  }

  /** 0 if it is not given. */
  alignment(key: string): number {
    const value = this.integer(key);
    if (value !== 0 && !isPowerOf2(value)) {
      throw this.error(key, `'${key}' must be a power of two`);
    }
    return value;
  }

  boolean(key: string): boolean {
    if (!this.has(key)) return this.schema.defaults[key] as boolean;
    const node = this.node(key);
    const truth = node?.kind === 'scalar' ? TRUTH.exec(node.text) : null;
    if (!truth) throw this.error(key, `'${key}' must be true or false`);
    return truth.at(1) !== undefined;
  }

  list(key: string): readonly YamlNode[] {
    const node = this.node(key);
    if (!node || isEmpty(node)) return [];
    if (node.kind !== 'sequence') throw this.error(key, `'${key}' must be a list`);
    return node.items;
  }

  record(key: string, schema: Schema): FieldRecord | undefined {
    const node = this.node(key);
    return node && new FieldRecord(this.source, node, schema);
  }

  records(key: string, schema: Schema): FieldRecord[] {
    return this.list(key).map((item) => new FieldRecord(this.source, item, schema));
  }

  /** Reads a string that holds MIR, such as a register. Undefined if it is empty. */
  parse<T>(key: string, read: (scanner: Scanner) => T): T | undefined {
    const node = this.node(key);
    return !node || this.string(key) === '' ? undefined : Scanner.readScalar(this.source, node, read);
  }

  /** The fields that nobody has asked for, as plain data. */
  rest(renumber: Renumber): MirFields {
    const fields: Record<string, MirValue> = {};
    for (const key of this.unread) {
      const fallback = this.schema.defaults[key];
      if (typeof fallback === 'boolean') fields[key] = this.boolean(key);
      else if (typeof fallback === 'number') fields[key] = this.integer(key);
      else if (typeof fallback === 'string') fields[key] = renumber(this.string(key), this.position(key));
      else if (fallback && isList(fallback))
        fields[key] = this.list(key).map((item) => toData(this.source, item, renumber));
    }
    return fields;
  }
}

export function toData(source: SourceFile, node: YamlNode, renumber: Renumber): MirValue {
  switch (node.kind) {
    case 'literal':
      throw source.error(node.start, "only a function's body and the IR module are written after '|'");
    case 'sequence':
      return node.items.map((item) => toData(source, item, renumber));
    case 'mapping':
      return Object.fromEntries([...node.entries].map(([key, { value }]) => [key, toData(source, value, renumber)]));
    case 'scalar':
      if (!node.quoted && (node.text === 'true' || node.text === 'false')) return node.text === 'true';
      if (!node.quoted && INTEGER.test(node.text) && Number.isSafeInteger(Number(node.text))) return Number(node.text);
      return renumber(node.text, node.start);
  }
}
