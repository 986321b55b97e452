// The machine opcodes. A compile meets few of them, so each is made from its line when it is first named.
import type { Opcode } from '@gisel/core';
import { InstructionSet, lazy, log2 } from '@gisel/core/target';
import { controlTable } from './control.js';
import { describe, formsOf, kindOf, letterOf, withWideResult } from './describe.js';
import { floatTable } from './float.js';
import { integerTable } from './integer.js';
import type { Line, Table, X86Row } from './row.js';
import { systemTable } from './system.js';
import { vectorTable } from './vector.js';
import { x87Table } from './x87.js';

export const instructions = new InstructionSet<X86Row>();

export const integerLines = lazy(integerTable);

/** A name is looked for in each in turn, so a table is made only if those before it lack something. */
const TABLES: readonly (() => Table)[] = [
  integerLines,
  ...[controlTable, floatTable, systemTable, x87Table, vectorTable].map(lazy),
];

export const hasMnemonic = (stem: string): boolean => TABLES.some((table) => Object.hasOwn(table(), stem));

export const nameOf = (stem: string, words: readonly string[]): string =>
  `${stem.toUpperCase()}_${words.map((word) => letterOf(kindOf(word))).join('')}`.replace(/_$/, '');

/** Names a 32-bit instruction as one that defines the whole register, whose top it clears: `MOVL_rm_64`. */
export const WIDE = '_64';

instructions.supply(rowNamed, () => opcodesWhere(() => true));

function rowNamed(fullName: string): X86Row | undefined {
  const isWide = fullName.endsWith(WIDE);
  const name = isWide ? fullName.slice(0, -WIDE.length) : fullName;
  const stem = name.replace(/_[a-z]+$/, '').toLowerCase();
  for (const table of TABLES) {
    for (const line of Object.hasOwn(table(), stem) ? table()[stem] : []) {
      const words = formsOf(line).find((form) => nameOf(stem, form) === name);
      if (words && !isWide) return describe(stem, words, line);
      if (words && /^[=+]r32$/.test(words[0])) return withWideResult(describe(stem, words, line));
    }
  }
  return undefined;
}

/** The opcode with this name in MIR. */
export function op(name: string): Opcode {
  const opcode = instructions.named(name);
  if (!opcode) throw new Error(`x86 has no opcode ${name}`);
  return opcode;
}

/** `bySize('ADD_rr')(32)` is `ADDL_rr`. */
export function bySize(name: string): (bits: number) => Opcode {
  const known: (Opcode | undefined)[] = [undefined, undefined, undefined, undefined];
  return (bits) => {
    const n = log2(bits) - 3;
    return (known[n] ??= op(name.replace(/(?=_[a-z]+$)|$/, 'BWLQ'[n])));
  };
}

/** The opcodes of every line that passes the test, in the order of the tables. */
export function opcodesWhere(test: (line: Line) => boolean): Opcode[] {
  return TABLES.flatMap((table) =>
    Object.entries(table()).flatMap(([stem, lines]) =>
      lines.filter(test).flatMap((line) => formsOf(line).map((words) => op(nameOf(stem, words)))),
    ),
  );
}
