// The machine opcodes. A compile meets few of them, so each is made from its line when it is first named.
import type { Opcode } from '@gisel/core';
import { InstructionSet, lazy } from '@gisel/core/target';
import { controlTable } from './control.js';
import { describe, formsOf, kindOf, letterOf } from './describe.js';
import { integerTable } from './integer.js';
import type { Line, Table, X86Row } from './row.js';
import { systemTable } from './system.js';

export const instructions = new InstructionSet<X86Row>();

/** A name is looked for in each in turn, so a table is made only if those before it lack something. */
const TABLES: readonly (() => Table)[] = [integerTable, controlTable, systemTable].map(lazy);

const nameOf = (stem: string, words: readonly string[]): string =>
  `${stem.toUpperCase()}_${words.map((word) => letterOf(kindOf(word))).join('')}`.replace(/_$/, '');

instructions.supply((name) => {
  const stem = name.replace(/_[a-z]+$/, '').toLowerCase();
  for (const table of TABLES) {
    for (const line of Object.hasOwn(table(), stem) ? table()[stem] : []) {
      const words = formsOf(line).find((form) => nameOf(stem, form) === name);
      if (words) return describe(stem, words, line);
    }
  }
  return undefined;
});

/** The opcode with this name in MIR. */
export function op(name: string): Opcode {
  const opcode = instructions.named(name);
  if (!opcode) throw new Error(`x86 has no opcode ${name}`);
  return opcode;
}

/** The opcodes of every line that passes the test, in the order of the tables. */
export function opcodesWhere(test: (line: Line) => boolean, tables: readonly (() => Table)[] = TABLES): Opcode[] {
  return tables.flatMap((table) =>
    Object.entries(table()).flatMap(([stem, lines]) =>
      lines.filter(test).flatMap((line) => formsOf(line).map((words) => op(nameOf(stem, words)))),
    ),
  );
}
