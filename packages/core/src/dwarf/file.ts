// What the parts of the DWARF writer share for one output file, with the two sections that hold lists.
import { Expr, type McSymbol, type Section } from '../contracts/mc-symbols.js';
import type { Module } from '../ir/module.js';
import type { FileOutput, Output } from '../mc/object-format.js';
import { Contents } from './contents.js';
import { Form } from './names.js';
import type { DieValue, FixedValue } from './tree.js';

export interface CodeRange {
  readonly begin: McSymbol;
  end: McSymbol;
}

export interface LocationRange extends CodeRange {
  readonly expression: Contents;
}

export class DwarfSection {
  readonly start: McSymbol;

  constructor(
    private readonly out: Output,
    private readonly section: Section,
    name: string,
  ) {
    this.start = out.symbols.label(`${out.symbols.prefix}debug_${name}0`);
  }

  /** Refers to a place in it from another section. */
  at(offset: number): FixedValue {
    const { symbol, modifier, base } = this.out.format.sectionOffset(this.start);
    return { kind: 'fixed', form: Form.sectionOffset, size: 4, value: new Expr(symbol, offset, modifier, base) };
  }

  write(contents?: Contents): void {
    if (contents?.bytes.length === 0) return;
    this.out.switchTo(this.section);
    this.out.label(this.start);
    contents?.writeTo(this.out);
  }
}

interface List {
  readonly section: DwarfSection;
  readonly contents: Contents;
}

export class DwarfFile {
  readonly out: Output;
  readonly wordSize: number;
  private readonly ranges: List;
  private readonly locations: List;

  constructor(
    readonly module: Module,
    readonly output: FileOutput,
  ) {
    const out = (this.out = output.out);
    const { debugRanges, debugLoc } = out.format.sections;
    this.wordSize = module.machine.dataLayout.pointerType().bytes;
    this.ranges = { section: new DwarfSection(out, debugRanges, 'ranges'), contents: this.createContents() };
    this.locations = { section: new DwarfSection(out, debugLoc, 'loc'), contents: this.createContents() };
  }

  createContents(): Contents {
    return new Contents(!this.module.machine.dataLayout.isBigEndian);
  }

  /** A new label at this place in the code. */
  here(): McSymbol {
    const label = this.out.symbols.label();
    this.out.label(label);
    return label;
  }

  /** The attributes that say where the code of a scope is. */
  describeCode(ranges: readonly CodeRange[]): Record<string, DieValue> {
    if (ranges.length > 1) return { ranges: this.rangeList(ranges) };
    const [{ begin, end }] = ranges;
    return {
      low_pc: { kind: 'fixed', form: Form.address, size: this.wordSize, value: new Expr(begin) },
      high_pc: { kind: 'fixed', form: Form.data4, size: 4, value: new Expr(end, 0, undefined, begin) },
    };
  }

  rangeList(ranges: readonly CodeRange[]): FixedValue {
    return this.addList(this.ranges, ranges);
  }

  locationList(ranges: readonly LocationRange[]): FixedValue {
    return this.addList(this.locations, ranges);
  }

  writeLists(): void {
    for (const { section, contents } of [this.ranges, this.locations]) section.write(contents);
  }

  /** Each has whole addresses, so a linker may move or drop any function. */
  private addList({ section, contents }: List, ranges: readonly (CodeRange | LocationRange)[]): FixedValue {
    const { wordSize } = this;
    const start = section.at(contents.bytes.length);
    for (const range of ranges) {
      contents.address(wordSize, new Expr(range.begin)).address(wordSize, new Expr(range.end));
      if (!('expression' in range)) continue;
      contents.bytes.integer(2, range.expression.bytes.length);
      contents.append(range.expression);
    }
    contents.bytes.skip(2 * wordSize);
    return start;
  }
}
