// Writes YAML in llc's layout, to the column, since tests match on it. No library lays it out this way.
import type { MirFields, MirValue } from '@gisel/core/target';

/** By the length of a key: the spaces that align its value. */
const PADDING: readonly (string | undefined)[] = Array.from({ length: 16 }, (_, length) => ' '.repeat(16 - length));
const WRAP_COLUMN = 70;
/** Mappings deeper than this, and the items of most lists, are written on one line. */
const DEEPEST_BLOCK = 2;
const LISTS_OF_BLOCKS = new Set(['constants', 'entries', 'savePoint', 'restorePoint']);

const PLAIN = /^[\w^.](?:[-\w^., ]*[-\w^.,])?$/;
const NOT_A_STRING = /^(?:true|false|null|0x[\da-f]+|0o[0-7]+|(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?|\.inf|\.nan)$/i;

export const isList = (value: MirValue): value is readonly MirValue[] => Array.isArray(value);

export const formatKey = (key: string): string => `${key}:${PADDING[key.length] ?? ' '}`;

/** One line or more for each field that has a value. */
export function formatFields(fields: MirFields, indent = '', depth = 0): string {
  let text = '';
  for (const key in fields) {
    const value = fields[key];
    if (value === undefined) continue;
    if (typeof value !== 'object') {
      text += `${indent}${formatKey(key)}${formatScalar(value)}\n`;
      continue;
    }
    const nested = formatNested(key, value, `${indent}  `, depth + 1);
    if (nested !== '') text += `${indent}${key}:\n${nested}`;
    else {
      const start = indent + formatKey(key);
      const isEmptyList = isList(value) && value.length === 0 && key !== 'calleeSavedRegisters';
      text += `${isEmptyList ? `${start}[]` : appendFlow(start, value)}\n`;
    }
  }
  return text;
}

/** '' for a value that belongs on the line of its key. */
function formatNested(key: string, value: MirFields | readonly MirValue[], indent: string, depth: number): string {
  if (!isList(value)) return depth > DEEPEST_BLOCK ? '' : formatFields(value, indent, depth);
  let text = '';
  for (const item of value) {
    if (typeof item !== 'object' || isList(item)) return '';
    const block = LISTS_OF_BLOCKS.has(key) ? formatFields(item, `${indent}  `, depth).trimStart() : '';
    text += block === '' ? `${appendFlow(`${indent}- `, item)}\n` : `${indent}- ${block}`;
  }
  return text;
}

/** Writes collections on one line, as far as they fit. */
class FlowWriter {
  private column: number;

  constructor(public text: string) {
    this.column = text.length;
  }

  write(value: MirValue): this {
    if (typeof value !== 'object') return this.append(formatScalar(value));
    const margin = this.column + 2;
    let count = 0;
    if (isList(value)) {
      this.append('[ ');
      for (const item of value) this.separate(count++, margin).write(item);
      return this.append(' ]');
    }
    for (const key in value) {
      const item = value[key];
      if (item === undefined) continue;
      if (count === 0) this.append('{ ');
      this.separate(count++, margin).append(`${key}: `).write(item);
    }
    return this.append(count === 0 ? '{}' : ' }');
  }

  private separate(index: number, margin: number): this {
    if (index > 0) this.append(', ');
    if (this.column <= WRAP_COLUMN) return this;
    this.text += `\n${' '.repeat(margin)}`;
    this.column = margin;
    return this;
  }

  private append(text: string): this {
    this.text += text;
    this.column += text.length;
    return this;
  }
}

const appendFlow = (line: string, value: MirValue): string => new FlowWriter(line).write(value).text;

function formatScalar(value: string | number | boolean): string {
  return typeof value === 'string' ? formatString(value) : String(value);
}

function formatString(text: string): string {
  if (text === '') return "''";
  if (PLAIN.test(text) && !NOT_A_STRING.test(text)) return text;
  if (/^[ -~]*$/.test(text)) return `'${text.replaceAll("'", "''")}'`;
  const escape = (character: string): string => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`;
  return `"${text.replace(/["\\]|[^ -~\u00a1-\uffff]/g, escape)}"`;
}
