// A target's instruction table. One row feeds the builder, verifier, selector, printer and encoder.
import { sharedOpcodes } from '../ir/generic-opcodes.js';
import { Opcode, type OpcodeOf, type OpcodeRow } from '../ir/opcode.js';
import type { Subtarget } from './machine.js';

export interface InstructionRow extends OpcodeRow {
  /** Which processors have it. By default, all. */
  readonly requires?: (subtarget: Subtarget) => boolean;
}

/** The opcodes of one target. `Row` adds the columns that only the target reads. */
export class InstructionSet<Row extends InstructionRow = InstructionRow> {
  /** At the index of their ids, after those that all targets share. */
  readonly opcodes: Opcode[] = [...sharedOpcodes];
  private readonly rows: (Row | undefined)[] = sharedOpcodes.map(() => undefined);
  private byName: Map<string, Opcode> | undefined = undefined;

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
    return (this.byName ??= new Map(this.opcodes.map((opcode) => [opcode.name, opcode]))).get(name);
  }
}
