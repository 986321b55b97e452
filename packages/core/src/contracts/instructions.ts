// A target's instruction table. One row feeds the builder, verifier, selector, printer, assembler and encoder.
import { sharedOpcodes } from '../ir/generic-opcodes.js';
import { Opcode, type OpcodeOf, type OpcodeRow, type OperandSpec } from '../ir/opcode.js';
import type { Node, Slot } from '../pattern/term.js';
import type { Subtarget } from '../ir/machine.js';
import type { OperandSyntax } from './assembly.js';
import type { Encoding, FixupSpec, ShortForm } from './encoding.js';

/** How an operand is written in assembly and in machine code. */
export interface MachineOperandSpec extends OperandSpec {
  /** For an immediate that is written as a word, or as part of the mnemonic: the words for each number from 0. */
  readonly keywords?: readonly (string | readonly string[] | undefined)[];
  /** For any other operand that is not just a register, a number or an address. */
  readonly syntax?: OperandSyntax;
  /** The immediates that fit. */
  readonly range?: { readonly min: number; readonly max: number; readonly step?: number };
  /** A negative immediate may also be written as the unsigned number with the same bits. */
  readonly wraps?: boolean;
  /** How its fields hold an address. */
  readonly fixup?: FixupSpec;
}

/**
 * What an instruction computes, as a term over its sources by name: `(o) => P.add(o.rs, o.rt)`. Their classes and ranges
 * say which banks, sizes and constants match.
 */
export type RowPattern = (sources: Readonly<Record<string, Slot>>) => Node | readonly Node[];

export interface InstructionRow extends OpcodeRow {
  readonly operands: readonly MachineOperandSpec[];
  /** With operands by name, as in `add {rd}, {rs}, {rt}`. A row without it must be expanded before emission. */
  readonly syntax?: string;
  /** Other spellings, each for when the named operands are these registers or immediates. The first that fits wins. */
  readonly aliases?: readonly { readonly when: Readonly<Record<string, number>>; readonly syntax: string }[];
  /** By default, a `syntax` of several lines is assembled as it stands. */
  readonly encoding?: Encoding;
  /** The first that applies takes the place of `encoding`. With an address, it must reach that too. */
  readonly shortForms?: readonly ShortForm[];
  /** Takes the place of `encoding` where that does not reach its address. It may define no label. */
  readonly longForm?: Encoding;
  readonly pattern?: RowPattern;
  /** How many instructions could be issued before one may read its result. By default 1. */
  readonly latency?: (subtarget: Subtarget) => number;

  /** Which processors have it. By default, all. */
  readonly requires?: (subtarget: Subtarget) => boolean;
}

/** The opcodes of one target. `Row` adds the columns that only the target reads. */
export class InstructionSet<Row extends InstructionRow = InstructionRow> {
  /** At the index of their ids, after those that all targets share. It grows as rows on demand are named. */
  readonly opcodes: Opcode[] = [...sharedOpcodes];
  private readonly rows: (Row | undefined)[] = sharedOpcodes.map(() => undefined);
  private byName: Map<string, Opcode> | undefined = undefined;
  private onDemand: ((name: string) => Row | undefined) | undefined = undefined;
  private listOnDemand: (() => readonly Opcode[]) | undefined = undefined;
  private readonly supplied = new Set<Opcode>();

  /**
   * For a target with thousands of rows: `find` is asked for each when it is first named. `list` names those that the
   * assembler reads, in the order in which it tries them.
   */
  supply(find: (name: string) => Row | undefined, list?: () => readonly Opcode[]): void {
    this.onDemand = find;
    this.listOnDemand = list;
  }

  /** Unlike `opcodes`, it does not depend on which rows have been named so far. */
  listed(): Opcode[] {
    return [...this.opcodes.filter((opcode) => !this.supplied.has(opcode)), ...(this.listOnDemand?.() ?? [])];
  }

  /** Adds rows under their names in MIR, and returns their opcodes under the same names. */
  add<Rows extends Record<string, Row>>(rows: Rows): { readonly [Name in keyof Rows]: OpcodeOf<Rows[Name]> } {
    const entries = Object.entries(rows).map(([name, row]) => [name, this.addRow(name, row)]);
    return Object.fromEntries(entries) as { [Name in keyof Rows]: OpcodeOf<Rows[Name]> };
  }

  addRow(name: string, row: Row): Opcode {
    const opcode = new Opcode(this.opcodes.length, name, row);
    this.opcodes.push(opcode);
    this.rows.push(row);
    this.byName?.set(name, opcode);
    return opcode;
  }

  /** None for an opcode that all targets share. */
  row(opcode: Opcode): Row | undefined {
    return this.rows[opcode.id];
  }

  named(name: string): Opcode | undefined {
    const known = (this.byName ??= new Map(this.opcodes.map((opcode) => [opcode.name, opcode]))).get(name);
    const row = known ? undefined : this.onDemand?.(name);
    if (!row) return known;
    const opcode = this.addRow(name, row);
    this.supplied.add(opcode);
    return opcode;
  }
}
