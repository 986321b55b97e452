// Writes YAML in llc's layout, to the column, since tests match on it. No library lays it out this way.
import type { MirFields, MirValue } from '@gisel/core/target';

const VALUE_COLUMN = 16;
const WRAP_COLUMN = 70;
/** Mappings deeper than this, and the items of most lists, are written on one line. */
const DEEPEST_BLOCK = 2;
const LISTS_OF_BLOCKS = new Set(['constants', 'entries', 'savePoint', 'restorePoint']);

const PLAIN = /^[\w^.](?:[-\w^., ]*[-\w^.,])?$/;
const NOT_A_STRING = /^(?:true|false|null|0x[\da-f]+|0o[0-7]+|(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?|\.inf|\.nan)$/i;

export const isList = (value: MirValue): value is readonly MirValue[] => Array.isArray(value);

export const formatKey = (key: string): string => `${`${key}:`.padEnd(VALUE_COLUMN)} `;

/** One line or more for each field that has a value. */
export function formatFields(fields: MirFields, indent = '', depth = 0): string {
  let text = '';
  for (const key in fields) {
    const value = fields[key];
    if (value === undefined) continue;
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
function formatNested(key: string, value: MirValue, indent: string, depth: number): string {
  if (typeof value !== 'object') return '';
  if (!isList(value)) return depth > DEEPEST_BLOCK ? '' : formatFields(value, indent, depth);
  let text = '';
  for (const item of value) {
    if (typeof item !== 'object' || isList(item)) return '';
    const block = LISTS_OF_BLOCKS.has(key) ? formatFields(item, `${indent}  `, depth).trimStart() : '';
    text += block === '' ? `${appendFlow(`${indent}- `, item)}\n` : `${indent}- ${block}`;
  }
  return text;
}

function appendFlow(text: string, value: MirValue): string {
  if (typeof value !== 'object') return text + (typeof value === 'string' ? formatScalar(value) : String(value));
  const column = (): number => text.length - text.lastIndexOf('\n') - 1;
  const margin = column() + 2;
  let count = 0;
  const append = (prefix: string, item: MirValue | undefined): void => {
    if (item === undefined) return;
    if (count++ > 0) text += ', ';
    if (text.length > WRAP_COLUMN && column() > WRAP_COLUMN) text += `\n${' '.repeat(margin)}`;
    text = appendFlow(text + prefix, item);
  };
  if (isList(value)) {
    // Only the last line is worked on, so that a long list takes linear time.
    let done = '';
    text += '[ ';
    for (const item of value) {
      append('', item);
      const lineStart = text.lastIndexOf('\n') + 1;
      done += text.slice(0, lineStart);
      text = text.slice(lineStart);
    }
    return `${done}${text} ]`;
  }
  text += '{ ';
  for (const key in value) append(`${key}: `, value[key]);
  return count === 0 ? `${text.slice(0, -1)}}` : `${text} }`;
}

function formatScalar(text: string): string {
  if (PLAIN.test(text) && !NOT_A_STRING.test(text)) return text;
  if (/^[ -~]*$/.test(text)) return `'${text.replaceAll("'", "''")}'`;
  const escape = (character: string): string => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`;
  return `"${text.replace(/["\\]|[^ -~\u00a1-\uffff]/g, escape)}"`;
}
