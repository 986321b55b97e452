// The least DWARF that leads a reader from an address to the line table: one unit of version 4, with no children, that
// lists the range of each function.
import type { DebugInfo } from '../../ir/debug-info.js';

export type DebugSection = 'abbrev' | 'info' | 'ranges' | 'line' | 'frame';

export const DWARF_VERSION = 4;

/** What the two emitters do each in their own way. */
export interface UnitOutput {
  enter(section: DebugSection): void;
  integer(size: number, value: number): void;
  /** With a zero after it. */
  string(text: string): void;
  /** In four bytes, where the linker puts this file's part of a section. */
  offsetOf(section: DebugSection): void;
  /** The addresses at which each function starts and ends. */
  ranges(): void;
}

const COMPILE_UNIT = 0x11;
const Attribute = {
  name: 0x03,
  lines: 0x10,
  base: 0x11,
  language: 0x13,
  directory: 0x1b,
  producer: 0x25,
  ranges: 0x55,
};
const Form = { address: 0x01, twoBytes: 0x05, string: 0x08, offset: 0x17 };
const ONLY_ABBREVIATION = 1;

interface Field {
  readonly attribute: number;
  readonly form: number;
  readonly size: number;
  readonly write: () => void;
}

export function writeCompileUnit(out: UnitOutput, info: DebugInfo, wordSize: number): void {
  const field = (attribute: number, form: number, size: number, write: () => void): Field => ({
    attribute,
    form,
    size,
    write,
  });
  const string = (attribute: number, text: string): Field =>
    field(attribute, Form.string, text.length + 1, () => out.string(text));
  const fields = [
    string(Attribute.producer, info.producer),
    string(Attribute.name, info.file),
    ...(info.directory === '' ? [] : [string(Attribute.directory, info.directory)]),
    ...(info.language === 0 ? [] : [field(Attribute.language, Form.twoBytes, 2, () => out.integer(2, info.language))]),
    field(Attribute.lines, Form.offset, 4, () => out.offsetOf('line')),
    field(Attribute.base, Form.address, wordSize, () => out.integer(wordSize, 0)),
    field(Attribute.ranges, Form.offset, 4, () => out.offsetOf('ranges')),
  ];

  out.enter('abbrev');
  const forms = fields.flatMap(({ attribute, form }) => [attribute, form]);
  // No children; then a pair of zeros ends the fields, and one more the table.
  for (const byte of [ONLY_ABBREVIATION, COMPILE_UNIT, 0, ...forms, 0, 0, 0]) out.integer(1, byte);

  out.enter('ranges');
  out.ranges();
  out.integer(wordSize, 0);
  out.integer(wordSize, 0);

  out.enter('info');
  const BEFORE_FIELDS = 8;
  const length = fields.reduce((sum, { size }) => sum + size, BEFORE_FIELDS);
  out.integer(4, length);
  out.integer(2, DWARF_VERSION);
  out.offsetOf('abbrev');
  out.integer(1, wordSize);
  out.integer(1, ONLY_ABBREVIATION);
  for (const { write } of fields) write();
}
