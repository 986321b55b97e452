// Rows are made when they are first named, and a table is read only if the ones before it lack the name.
import type { Opcode } from '@gisel/core';
import { InstructionSet, lazy } from '@gisel/core/target';
import { atomicTable } from './atomic.js';
import { controlTable } from './control.js';
import { floatTable } from './float.js';
import { integerTable } from './integer.js';
import { memoryTable } from './memory.js';
import { type Access, type AccessForm, type Line, type Row, definingWhole, rowOf } from './row.js';
import { systemTable } from './system.js';
import { vectorArithmeticTable } from './vector-arithmetic.js';
import { vectorMoveTable } from './vector-moves.js';
import { vectorTable } from './vector.js';

export const instructions = new InstructionSet<Row>();

const TABLES = [
  integerTable,
  controlTable,
  memoryTable,
  floatTable,
  systemTable,
  vectorTable,
  atomicTable,
  vectorArithmeticTable,
  vectorMoveTable,
].map((table) =>
  lazy(() => {
    const lines = new Map<string, Line>();
    table((name, ...line) => lines.set(name, line));
    return lines;
  }),
);

/** After the name of an instruction on W registers: the one whose result is all of the X register. */
export const WHOLE = '_64';

function find(name: string): Row | undefined {
  if (name.endsWith(WHOLE)) {
    const narrow = instructions.named(name.slice(0, -WHOLE.length));
    return narrow?.operands[0].regClass?.bits === 32 ? definingWhole(instructions.row(narrow) as Row) : undefined;
  }
  const line = TABLES.find((table) => table().has(name))?.().get(name);
  return line && rowOf(line);
}

instructions.supply(find, () => Array.from(new Set(TABLES.flatMap((table) => [...table().keys()])), op));

export function op(name: string): Opcode {
  const opcode = instructions.named(name);
  if (!opcode) throw new Error(`there is no instruction ${name}`);
  return opcode;
}

/** The same load or store, with another form of address. */
export function inForm(opcode: Opcode, form: AccessForm): Opcode {
  const { stem } = instructions.row(opcode)?.access as Access;
  return op(stem + form + (opcode.name.endsWith(WHOLE) ? WHOLE : ''));
}

export type Sized = (bits: number) => Opcode;

/** By the size of the operation, the instruction whose name has one of two letters in place of `?`. */
export function sized(name: string, letters = 'WX'): Sized {
  const known: (Opcode | undefined)[] = [undefined, undefined];
  return (bits) => (known[bits >> 6] ??= op(name.replace('?', letters[bits >> 6])));
}
