// Constant folding of what selection leaves behind, chiefly the halves of 64-bit operations.
import type { Instr, Opcode } from '@gisel/core';
import { lazy } from '@gisel/core/target';
import { Op, opcodeNamed } from '../instructions/index.js';
import type { Folder } from './folder.js';
import { type Value, implicitResultsAreDead, modifiersOf, sourceIndex, valueAt } from './values.js';

interface Operation {
  readonly evaluate: (a: number, b: number) => number;
  /** As either source: the constant that leaves the other as it is, and the one that decides the result alone. */
  readonly neutral?: number;
  readonly absorbing?: number;
}

/** By the rows that compute them. Like the hardware, JavaScript shifts by the low five bits of the amount. */
const OPERATIONS: Readonly<Record<string, Operation>> = {
  'S_NOT_B32 V_NOT_B32': { evaluate: (a) => ~a },
  'S_AND_B32 V_AND_B32': { evaluate: (a, b) => a & b, neutral: -1, absorbing: 0 },
  'S_OR_B32 V_OR_B32': { evaluate: (a, b) => a | b, neutral: 0, absorbing: -1 },
  'S_XOR_B32 V_XOR_B32': { evaluate: (a, b) => a ^ b, neutral: 0 },
  S_NAND_B32: { evaluate: (a, b) => ~(a & b) },
  S_NOR_B32: { evaluate: (a, b) => ~(a | b) },
  S_XNOR_B32: { evaluate: (a, b) => ~(a ^ b) },
  S_ANDN2_B32: { evaluate: (a, b) => a & ~b },
  S_ORN2_B32: { evaluate: (a, b) => a | ~b },
  'S_LSHL_B32 V_LSHL_B32': { evaluate: (a, b) => a << b },
  'S_LSHR_B32 V_LSHR_B32': { evaluate: (a, b) => a >>> b },
  'S_ASHR_I32 V_ASHR_I32': { evaluate: (a, b) => a >> b },
  V_LSHLREV_B32: { evaluate: (a, b) => b << a },
  V_LSHRREV_B32: { evaluate: (a, b) => b >>> a },
  V_ASHRREV_I32: { evaluate: (a, b) => b >> a },
};

const operations = lazy(() => {
  const byOpcode = new Map<Opcode, Operation>();
  for (const [rows, operation] of Object.entries(OPERATIONS)) {
    for (const row of rows.split(' ')) {
      for (const form of row.startsWith('V_') ? ['_e32', '_e64'] : [''])
        byOpcode.set(opcodeNamed(row + form), operation);
    }
  }
  return byOpcode;
});

function wordAt(f: Folder, mi: Instr, i: number): number | undefined {
  const value = f.numberAt(mi, i);
  return value === undefined ? undefined : Number(BigInt.asIntN(32, value));
}

function resultOf(f: Folder, mi: Instr, { evaluate, neutral, absorbing }: Operation): Value | undefined {
  const a = wordAt(f, mi, 1);
  const b = mi.numExplicit > 2 ? wordAt(f, mi, 2) : 0;
  if (a !== undefined && b !== undefined) return BigInt(evaluate(a, b) | 0);
  const known = a ?? b;
  if (known === undefined) return undefined;
  if (known === absorbing) return BigInt(known);
  return known === neutral ? valueAt(mi, a === undefined ? 1 : 2) : undefined;
}

export function foldBitwise(f: Folder, mi: Instr): void {
  const operation = operations().get(mi.opcode);
  const result = operation && implicitResultsAreDead(mi) ? resultOf(f, mi, operation) : undefined;
  if (result !== undefined) f.rewriteAsMove(mi, result);
}

/** A choice between equals is a move. */
export function foldChoice(f: Folder, mi: Instr): void {
  if (mi.opcode !== Op.V_CNDMASK_B32_e32 && mi.opcode !== Op.V_CNDMASK_B32_e64) return;
  const [a, b] = [sourceIndex(mi, 0), sourceIndex(mi, 1)];
  if (modifiersOf(mi, a) !== 0 || modifiersOf(mi, b) !== 0) return;
  const word = wordAt(f, mi, a);
  const value =
    mi.sameOperand(a, mi, b) || (word !== undefined && word === wordAt(f, mi, b)) ? valueAt(mi, a) : undefined;
  if (value !== undefined) f.rewriteAsMove(mi, value);
}
