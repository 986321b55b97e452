// Metadata is a tree that goes into assembly as YAML, and into an object file as a MessagePack note. Both are written
// here: the compiler is synchronous, so a library could not be loaded on demand, and PAL needs maps with integer keys.
import type { DataItem } from '@gisel/core';
import { type Section, SectionFlag, alignUp } from '@gisel/core/target';

/** Numbers are whole and not negative. In a string, one character is one byte of UTF-8. */
export type Tree = number | boolean | string | readonly Tree[] | Mapping | ReadonlyMap<number, number>;

/** An entry that is undefined is left out. */
export interface Mapping {
  readonly [key: string]: Tree | undefined;
}

type Entry = readonly [key: string | number, value: Tree];

const isList = (tree: Tree): tree is readonly Tree[] => Array.isArray(tree);

/** In the order of their keys, as an assembler would put them. */
function entriesOf(tree: Mapping | ReadonlyMap<number, number>): Entry[] {
  const entries = (tree instanceof Map ? [...tree] : Object.entries(tree)) as [string | number, Tree | undefined][];
  return entries
    .filter((entry): entry is [string, Tree] => entry[1] !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

const bytesOf = (text: string): number[] => Array.from(text, (char) => char.charCodeAt(0));

const PLAIN = /^\.?[A-Za-z_][\w.-]*$/;
const KEYWORD = /^\.?(y|n|yes|no|on|off|true|false|null|nan|inf|infinity)$/i;

/** The assembler guesses the type of any scalar that has no tag, even a quoted one. */
function yamlScalar(value: string | number | boolean): string {
  if (typeof value !== 'string' || (PLAIN.test(value) && !KEYWORD.test(value))) return String(value);
  const text = new TextDecoder('utf-8', { ignoreBOM: true }).decode(Uint8Array.from(bytesOf(value)));
  const escape = (char: string): string => `\\U${(char.codePointAt(0) ?? 0).toString(16).padStart(8, '0')}`;
  return `!str "${text.replace(/[^\w .:+$-]/gu, escape)}"`;
}

export function toYaml(tree: Tree): string[] {
  if (typeof tree !== 'object') return [yamlScalar(tree)];
  if (isList(tree)) {
    return tree.length === 0
      ? ['[]']
      : tree.flatMap((item) => toYaml(item).map((line, i) => (i === 0 ? '- ' : '  ') + line));
  }
  const entries = entriesOf(tree);
  if (entries.length === 0) return ['{}'];
  return entries.flatMap(([key, value]) => {
    const name = typeof key === 'number' ? `0x${key.toString(16)}` : yamlScalar(key);
    const lines = toYaml(value);
    return typeof value === 'object' ? [`${name}:`, ...lines.map((line) => `  ${line}`)] : `${name}: ${lines[0]}`;
  });
}

/** A number or a length in the shortest form that holds it. The short form has it in its tag, up to `shortLimit`. */
function packCount(out: number[], count: number, shortTag: number, shortLimit: number, tags: readonly number[]): void {
  if (count < shortLimit) {
    out.push(shortTag | count);
    return;
  }
  const form = count < 0x100 && tags[0] ? 0 : count < 0x10000 ? 1 : 2;
  out.push(tags[form]);
  for (let i = (1 << form) - 1; i >= 0; i--) out.push((count >>> (8 * i)) & 0xff);
}

function pack(out: number[], tree: Tree): void {
  if (typeof tree === 'boolean') out.push(tree ? 0xc3 : 0xc2);
  else if (typeof tree === 'number') packCount(out, tree, 0, 128, [0xcc, 0xcd, 0xce]);
  else if (typeof tree === 'string') {
    packCount(out, tree.length, 0xa0, 32, [0xd9, 0xda, 0xdb]);
    for (const byte of bytesOf(tree)) out.push(byte);
  } else if (isList(tree)) {
    packCount(out, tree.length, 0x90, 16, [0, 0xdc, 0xdd]);
    for (const item of tree) pack(out, item);
  } else {
    const entries = entriesOf(tree);
    packCount(out, entries.length, 0x80, 16, [0, 0xde, 0xdf]);
    for (const entry of entries) for (const item of entry) pack(out, item);
  }
}

export function littleEndian(words: readonly number[]): DataItem {
  const bytes = Uint8Array.from({ length: 4 * words.length }, (_, i) => words[i >> 2] >>> (8 * (i & 3)));
  return { kind: 'bytes', bytes };
}

export const noteSection = (isLoaded: boolean): Section => ({
  name: '.note',
  type: 'note',
  flags: isLoaded ? SectionFlag.Alloc : 0,
});

const OWNER = 'AMDGPU\0';
const METADATA_NOTE = 32;

export function metadataNote(tree: Tree): DataItem[] {
  const packed: number[] = [];
  pack(packed, tree);
  const padded = (bytes: readonly number[]): DataItem[] => [
    { kind: 'bytes', bytes: Uint8Array.from(bytes) },
    { kind: 'zeros', size: alignUp(bytes.length, 4) - bytes.length },
  ];
  return [littleEndian([OWNER.length, packed.length, METADATA_NOTE]), ...padded(bytesOf(OWNER)), ...padded(packed)];
}
