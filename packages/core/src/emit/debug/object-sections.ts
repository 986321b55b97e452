// Debug information in an object file. Each function is a sequence of its own in the line table, and a range of its
// own in the unit, so a linker may move or drop any of them.
import type { DebugInfo } from '../../ir/debug-info.js';
import type { Bytes } from '../elf/bytes.js';
import type { ElfFile, ElfSection } from '../elf/file.js';
import { SectionType } from '../sections.js';
import { DWARF_VERSION, type DebugSection, type UnitOutput, writeCompileUnit } from './compile-unit.js';
import type { LineRow } from './lines.js';

/** A row, and the offset in its function from which it holds. */
export interface LineStep {
  readonly offset: number;
  readonly row: LineRow;
}

/** Makes the `size` bytes at offset `at` of `from` hold the address of `offset` in `to`. */
export type Refer = (from: ElfSection, at: number, size: number, to: ElfSection, offset: number) => void;

interface Sequence {
  readonly code: ElfSection;
  readonly start: number;
  readonly size: number;
  readonly steps: readonly LineStep[];
}

const Op = { extended: 0, advanceAddress: 2, advanceLine: 3, setFile: 4, setColumn: 5, endPrologue: 10 };
const ExtendedOp = { endSequence: 1, setAddress: 2 };
/** Of the standard opcodes, from 1. Each byte above those adds a row, after a small step in both address and line. */
const OPERAND_COUNTS = [0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1];
const FIRST_SPECIAL = OPERAND_COUNTS.length + 1;
const LEAST_LINE_STEP = -2;
const LINE_STEPS = 7;

export class DebugSections implements UnitOutput {
  private readonly sections = new Map<DebugSection, ElfSection>();
  private readonly sequences: Sequence[] = [];
  private readonly files = new Map<string, number>();
  private current: DebugSection = 'line';

  constructor(
    readonly info: DebugInfo,
    private readonly file: ElfFile,
    private readonly wordSize: number,
    private readonly refer: Refer,
    private readonly type: number = SectionType.Bits,
  ) {}

  section(name: DebugSection): ElfSection {
    const section = this.sections.get(name) ?? this.file.section({ name: `.debug_${name}`, type: this.type, flags: 0 });
    this.sections.set(name, section);
    return section;
  }

  addFunction(code: ElfSection, start: number, size: number, steps: readonly LineStep[]): void {
    this.sequences.push({ code, start, size, steps });
    for (const { row } of steps) if (!this.files.has(row.file)) this.files.set(row.file, this.files.size + 1);
  }

  finish(): void {
    if (this.sequences.length === 0) return;
    this.writeLineTable();
    writeCompileUnit(this, this.info, this.wordSize);
  }

  enter(section: DebugSection): void {
    this.current = section;
  }

  integer(size: number, value: number): void {
    this.out.integer(size, value);
  }

  string(text: string): void {
    this.out.string(text);
  }

  offsetOf(section: DebugSection): void {
    this.address(4, this.section(section), 0);
  }

  ranges(): void {
    for (const { code, start, size } of this.sequences) {
      this.address(this.wordSize, code, start);
      this.address(this.wordSize, code, start + size);
    }
  }

  private get out(): Bytes {
    return this.section(this.current).bytes;
  }

  private address(size: number, to: ElfSection, offset: number): void {
    this.refer(this.section(this.current), this.out.skip(size), size, to, offset);
  }

  private writeLineTable(): void {
    this.enter('line');
    const { out } = this;
    const length = out.skip(4);
    const headerLength = out.integer(2, DWARF_VERSION).skip(4);
    // Addresses count in bytes, an instruction is one operation, and every row is a statement.
    out.append([1, 1, 1, LEAST_LINE_STEP, LINE_STEPS, FIRST_SPECIAL, ...OPERAND_COUNTS]);
    // There is no list of directories, and a file has no directory, time or size.
    out.skip(1);
    for (const name of this.files.keys()) out.string(`${name}\0\0\0`);
    out.skip(1);
    out.set(headerLength, 4, out.length - headerLength - 4);
    for (const sequence of this.sequences) this.writeSequence(sequence);
    out.set(length, 4, out.length - length - 4);
  }

  private writeSequence({ code, start, size, steps }: Sequence): void {
    const { out, wordSize } = this;
    out.append([Op.extended, 1 + wordSize, ExtendedOp.setAddress]);
    this.address(wordSize, code, start);
    let [reached, file, line, column] = [0, 1, 1, 0];
    for (const { offset, row } of steps) {
      const number = this.files.get(row.file) ?? file;
      if (number !== file) out.integer(1, Op.setFile).variable((file = number), false);
      if (row.column !== column) out.integer(1, Op.setColumn).variable((column = row.column), false);
      if (row.endsPrologue) out.integer(1, Op.endPrologue);
      this.addRow(offset - reached, row.line - line);
      reached = offset;
      line = row.line;
    }
    out.integer(1, Op.advanceAddress).variable(size - reached, false);
    out.append([Op.extended, 1, ExtendedOp.endSequence]);
  }

  private addRow(bytes: number, lines: number): void {
    const { out } = this;
    const isNear = lines >= LEAST_LINE_STEP && lines < LEAST_LINE_STEP + LINE_STEPS;
    if (!isNear) out.integer(1, Op.advanceLine).variable(lines, true);
    const inPlace = FIRST_SPECIAL + (isNear ? lines : 0) - LEAST_LINE_STEP;
    const special = inPlace + bytes * LINE_STEPS;
    if (special <= 0xff) out.integer(1, special);
    else out.integer(1, Op.advanceAddress).variable(bytes, false).integer(1, inPlace);
  }
}
