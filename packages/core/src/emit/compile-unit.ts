// The least DWARF that leads a reader from an address to the line table: one unit of version 4, with no children, that
// lists the range of each function.
import { Expr, type McSymbol } from '../contracts/mc-symbols.js';
import type { DebugInfo } from '../ir/debug-info.js';
import { DWARF_VERSION } from '../mc/dwarf/line-table.js';
import type { Output } from './output.js';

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
const BEFORE_FIELDS = 8;

type Field = readonly [attribute: number, form: number, size: number, value: string | number | Expr];

const string = (attribute: number, text: string): Field => [attribute, Form.string, text.length + 1, text];

/** `bounds` has the labels at which each function starts and ends. The line table goes last, at the label left for it. */
export function writeCompileUnit(out: Output, info: DebugInfo, bounds: readonly McSymbol[], wordSize: number): void {
  const { format } = out;
  const { sections } = format;
  const [abbreviations, ranges, lines] = ['abbrev', 'ranges', 'line'].map((name) =>
    out.symbols.label(`${out.symbols.prefix}debug_${name}0`),
  );
  const fields: Field[] = [string(Attribute.producer, info.producer), string(Attribute.name, info.file)];
  if (info.directory !== '') fields.push(string(Attribute.directory, info.directory));
  if (info.language !== 0) fields.push([Attribute.language, Form.twoBytes, 2, info.language]);
  fields.push(
    [Attribute.lines, Form.offset, 4, format.sectionOffset(lines)],
    [Attribute.base, Form.address, wordSize, 0],
    [Attribute.ranges, Form.offset, 4, format.sectionOffset(ranges)],
  );

  out.switchTo(sections.debugAbbrev);
  out.label(abbreviations);
  const forms = fields.flatMap(([attribute, form]) => [attribute, form]);
  // No children; then a pair of zeros ends the fields, and one more the table.
  out.bytes(Uint8Array.of(ONLY_ABBREVIATION, COMPILE_UNIT, 0, ...forms, 0, 0, 0));

  out.switchTo(sections.debugRanges);
  out.label(ranges);
  for (const label of bounds) out.value(wordSize, new Expr(label));
  out.fill(2, wordSize, 0);

  out.switchTo(sections.debugInfo);
  out.value(
    4,
    fields.reduce((sum, [, , size]) => sum + size, BEFORE_FIELDS),
  );
  out.value(2, DWARF_VERSION);
  out.value(4, format.sectionOffset(abbreviations));
  out.bytes(Uint8Array.of(wordSize, ONLY_ABBREVIATION));
  for (const [, , size, value] of fields) {
    if (typeof value === 'string') out.bytes(Uint8Array.from(`${value}\0`, (char) => char.charCodeAt(0)));
    else out.value(size, value);
  }

  out.switchTo(sections.debugLine);
  out.label(lines);
}
