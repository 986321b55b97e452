// Turns a tree into the contents of .debug_info and .debug_abbrev. Each value's type decides its form.
import { NO_POSITION } from '../diagnostics.js';
import type { DebugOperation } from '../ir/debug-info.js';
import { DWARF_VERSION } from '../mc/dwarf/line-table.js';
import type { Contents } from './contents.js';
import type { DwarfFile } from './file.js';
import { addOperations } from './locations.js';
import { ATTRIBUTES, ENCODINGS, Form, TAGS } from './names.js';
import type { Die, DieValue, FixedValue } from './tree.js';

const WIDE_CONSTANT = 16;

const isExpression = (value: DieValue): value is readonly DebugOperation[] => Array.isArray(value);

/** Parameters come first, and in order. */
const rank = ({ entry }: Die): number => entry?.argument ?? Number.MAX_SAFE_INTEGER;

export class UnitEncoder {
  readonly info: Contents;
  readonly abbreviations: Contents;
  private readonly codes = new Map<string, number>();
  private readonly references: (readonly [at: number, target: Die])[] = [];

  constructor(private readonly file: DwarfFile) {
    this.info = file.createContents();
    this.abbreviations = file.createContents();
  }

  encode(unit: Die, abbreviations: FixedValue): void {
    const { bytes } = this.info;
    const length = bytes.skip(4);
    bytes.integer(2, DWARF_VERSION);
    this.info.address(abbreviations.size, abbreviations.value);
    bytes.integer(1, this.file.wordSize);
    // Null ends a list of children.
    const work: (Die | null)[] = [unit];
    for (let die = work.pop(); die !== undefined; die = work.pop()) {
      if (die === null) bytes.skip(1);
      else {
        this.write(die);
        if (die.children.length > 0) work.push(null);
        for (const child of die.children.sort((a, b) => rank(a) - rank(b)).toReversed()) work.push(child);
      }
    }
    for (const [at, { offset }] of this.references) bytes.set(at, 4, offset);
    bytes.set(length, 4, bytes.length - 4);
    this.abbreviations.bytes.skip(1);
  }

  private write(die: Die): void {
    const shape = [this.numberIn(TAGS, die.tag, die), Number(die.children.length > 0)];
    const values: NonNullable<DieValue>[] = [];
    for (const [name, given] of Object.entries(die.attributes)) {
      if (given === undefined) continue;
      const value = this.lower(die, name, given);
      shape.push(this.numberIn(ATTRIBUTES, name, die), formOf(value));
      values.push(value);
    }
    die.offset = this.info.bytes.length;
    this.info.bytes.variable(this.codeOf(shape), false);
    for (const value of values) this.writeValue(value);
  }

  private lower(die: Die, name: string, value: NonNullable<DieValue>): NonNullable<DieValue> {
    if (typeof value === 'string' && name.endsWith('_file')) return this.file.out.fileNumber(value);
    if (typeof value === 'string' && name === 'encoding') return this.numberIn(ENCODINGS, value, die);
    if (typeof value === 'bigint' && (value >= 2n ** 64n || value < -(2n ** 63n)))
      return { kind: 'constant', bits: BigInt.asUintN(8 * WIDE_CONSTANT, value), size: WIDE_CONSTANT };
    if (!isExpression(value)) return value;
    const expression = this.file.createContents();
    if (addOperations(expression, value)) return expression;
    throw this.error(die, `this has an expression that is not supported for DW_AT_${name}`);
  }

  private writeValue(value: NonNullable<DieValue>): void {
    const { info } = this;
    const { bytes } = info;
    if (typeof value === 'boolean' || isExpression(value)) return;
    if (typeof value === 'string') bytes.string(value);
    else if (typeof value !== 'object') bytes.variable(value, value < 0);
    else if (value.kind === 'die') this.references.push([bytes.skip(4), value]);
    else if (value.kind === 'fixed') info.address(value.size, value.value);
    else if (value.kind === 'constant') bytes.variable(value.size, false).integer(value.size, value.bits);
    else {
      bytes.variable(value.bytes.length, false);
      info.append(value);
    }
  }

  private codeOf(shape: readonly number[]): number {
    const key = shape.join();
    let code = this.codes.get(key);
    if (code !== undefined) return code;
    this.codes.set(key, (code = this.codes.size + 1));
    for (const number of [code, ...shape, 0, 0]) this.abbreviations.bytes.variable(number, false);
    return code;
  }

  private numberIn(table: ReadonlyMap<string, number>, name: string, die: Die): number {
    const number = table.get(name);
    if (number === undefined) throw this.error(die, `'${name}' is not supported in debug information`);
    return number;
  }

  private error({ entry }: Die, message: string): Error {
    return this.file.module.source.error(entry?.position ?? NO_POSITION, message);
  }
}

function formOf(value: NonNullable<DieValue>): number {
  if (typeof value === 'string') return Form.string;
  if (typeof value === 'boolean') return Form.present;
  if (typeof value !== 'object') return value < 0 ? Form.signed : Form.unsigned;
  if (isExpression(value) || value.kind === 'contents') return Form.expression;
  return value.kind === 'fixed' ? value.form : value.kind === 'die' ? Form.reference : Form.block;
}
