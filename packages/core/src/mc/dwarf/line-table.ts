// DWARF's line table. Each function is a sequence of its own, so a linker may move or drop any of them.
import { Expr, type McSymbol } from '../../contracts/mc-symbols.js';
import type { LineRow } from '../../contracts/streamer.js';
import { NO_POSITION } from '../../diagnostics.js';
import type { Bytes } from '../bytes.js';
import { DATA_FIXUPS } from '../fixups.js';
import type { SectionContents } from '../section-contents.js';

export const DWARF_VERSION = 4;

/** A row, which holds from its label on. */
interface LineStep {
  readonly label: McSymbol;
  readonly row: LineRow;
}

interface Sequence {
  readonly steps: readonly LineStep[];
  readonly end: McSymbol;
}

const Op = { extended: 0, advanceAddress: 2, advanceLine: 3, setFile: 4, setColumn: 5, endPrologue: 10 };
const ExtendedOp = { endSequence: 1, setAddress: 2 };
/** Of the standard opcodes, from 1. Each byte above those adds a row, after a small step in both address and line. */
const OPERAND_COUNTS = [0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1];
const FIRST_SPECIAL = OPERAND_COUNTS.length + 1;
const LEAST_LINE_STEP = -2;
const LINE_STEPS = 7;

export class LineTable {
  private readonly sequences: Sequence[] = [];
  private readonly files = new Map<string, number>();
  private steps: LineStep[] = [];

  get isEmpty(): boolean {
    return this.files.size === 0;
  }

  add(label: McSymbol, row: LineRow): void {
    this.steps.push({ label, row });
    this.fileNumber(row.file);
  }

  fileNumber(file: string): number {
    return this.files.get(file) ?? this.files.set(file, this.files.size + 1).size;
  }

  endSequence(end: McSymbol): void {
    this.sequences.push({ steps: this.steps, end });
    this.steps = [];
  }

  /** Requires that its labels be settled. */
  write(section: SectionContents, wordSize: number): void {
    const out = section.bytes;
    const length = out.skip(4);
    const headerLength = out.integer(2, DWARF_VERSION).skip(4);
    // Addresses count in bytes, an instruction is one operation, and every row is a statement.
    out.append([1, 1, 1, LEAST_LINE_STEP, LINE_STEPS, FIRST_SPECIAL, ...OPERAND_COUNTS]);
    // There is no list of directories, and a file has no directory, time or size.
    out.skip(1);
    for (const name of this.files.keys()) out.string(`${name}\0\0\0`);
    out.skip(1);
    out.set(headerLength, 4, out.length - headerLength - 4);
    for (const sequence of this.sequences) {
      out.append([Op.extended, 1 + wordSize, ExtendedOp.setAddress]);
      section.addFixup(DATA_FIXUPS[wordSize], new Expr(sequence.steps[0].label), NO_POSITION);
      out.skip(wordSize);
      this.writeRows(out, sequence);
    }
    out.set(length, 4, out.length - length - 4);
  }

  private writeRows(out: Bytes, { steps, end }: Sequence): void {
    let [reached, file, line, column] = [steps[0].label.offset, 1, 1, 0];
    for (const { label, row } of steps) {
      const number = this.files.get(row.file) ?? file;
      if (number !== file) out.integer(1, Op.setFile).variable((file = number), false);
      if (row.column !== column) out.integer(1, Op.setColumn).variable((column = row.column), false);
      if (row.endsPrologue) out.integer(1, Op.endPrologue);
      addRow(out, label.offset - reached, row.line - line);
      reached = label.offset;
      line = row.line;
    }
    out.integer(1, Op.advanceAddress).variable(end.offset - reached, false);
    out.append([Op.extended, 1, ExtendedOp.endSequence]);
  }
}

function addRow(out: Bytes, bytes: number, lines: number): void {
  const isNear = lines >= LEAST_LINE_STEP && lines < LEAST_LINE_STEP + LINE_STEPS;
  if (!isNear) out.integer(1, Op.advanceLine).variable(lines, true);
  const inPlace = FIRST_SPECIAL + (isNear ? lines : 0) - LEAST_LINE_STEP;
  const special = inPlace + bytes * LINE_STEPS;
  if (special <= 0xff) out.integer(1, special);
  else out.integer(1, Op.advanceAddress).variable(bytes, false).integer(1, inPlace);
}
