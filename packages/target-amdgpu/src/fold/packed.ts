// A packed instruction picks each of its two lanes from either half of a source. With other picks, an inline constant
// can often give the lanes that a literal would.
import type { Instr } from '@gisel/core';
import { isInlineConstant } from '../inline-constants.js';
import { formOf } from '../instructions/index.js';
import { Modifier } from '../instructions/vector-formats.js';
import { operandsOf } from '../operand-legality.js';
import type { Folder } from './folder.js';
import { type Value, modifiersOf } from './values.js';

const PICKS = Modifier.OpSel | Modifier.OpSelHigh;

const half = (word: bigint, isHigh: number): bigint => BigInt.asUintN(16, isHigh ? word >> 16n : word);

/** The words that can give these lanes, each with the picks that make it do so. */
function spellings(low: bigint, high: bigint): (readonly [word: bigint, picks: number])[] {
  const inOrder = [(high << 16n) | low, Modifier.OpSelHigh] as const;
  if (low !== high) return [inOrder, [(low << 16n) | high, Modifier.OpSel]];
  return [inOrder, [low, 0], [BigInt.asIntN(16, low), 0], [low << 16n, PICKS]];
}

export function bySelectingHalves({ gpu }: Folder, mi: Instr, i: number, value: Value): boolean {
  const type = operandsOf(mi.opcode)[i].value;
  if (typeof value !== 'bigint' || (type !== 'v2i16' && type !== 'v2f16')) return false;
  if (formOf(mi.opcode)?.encoding !== 'vop3p' || isInlineConstant(value, type, gpu)) return false;
  const modifiers = modifiersOf(mi, i);
  const candidates = spellings(half(value, modifiers & Modifier.OpSel), half(value, modifiers & Modifier.OpSelHigh));
  const found = candidates.find(([word]) => isInlineConstant(word, type, gpu));
  if (found) mi.setImm(i, found[0]).setImm(i - 1, (modifiers & ~PICKS) | found[1]);
  return found !== undefined;
}
