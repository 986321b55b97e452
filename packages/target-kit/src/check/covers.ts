// Whether one term matches all that another does. Where that cannot be told, as with code, the answer is no.
import { isDeepStrictEqual } from 'node:util';
import type { LLT } from '@gisel/core';
import { type IntSlot, type Node, type Term, isSlot, subterms, typeFits } from '@gisel/core/target';

/** Constraints that the wider term may have only if the narrower has the very same. */
const EXACT = ['oneUse', 'like', 'flags', 'test', 'memory', 'unsigned'] as const;
/** Those that change what matches in either direction. */
const SHARED = ['throughCopies', 'commutes', 'results', 'result', 'intrinsic'] as const;

function rangeCovers({ min = -Infinity, max = Infinity }: IntSlot, narrow: Term): boolean {
  if (narrow.kind === 'int-literal') return narrow.value >= min && narrow.value <= max;
  return narrow.kind === 'int' && (narrow.min ?? -Infinity) >= min && (narrow.max ?? Infinity) <= max;
}

function shapeCovers(wide: Term, narrow: Term, types: readonly LLT[]): boolean {
  switch (wide.kind) {
    case 'reg':
    case 'object':
      return true;
    case 'int':
      return rangeCovers(wide, narrow);
    case 'float':
      return narrow.kind === 'float' || narrow.kind === 'float-literal';
    case 'custom':
      return narrow.kind === 'custom' && narrow.match === wide.match;
    case 'node':
      return (
        narrow.kind === 'node' &&
        narrow.opcode === wide.opcode &&
        SHARED.every((key) => wide[key] === narrow[key]) &&
        wide.operands.every((each, i) => i < narrow.operands.length && termCovers(each, narrow.operands[i], types))
      );
    default:
      return narrow.kind === wide.kind && Object.is(narrow.value, wide.value);
  }
}

function termCovers(wide: Term, narrow: Term, types: readonly LLT[]): boolean {
  const admits = ({ type }: Term, each: LLT): boolean => !type || typeFits(type, each);
  const [wideBanks, narrowBanks] = [wide, narrow].map(({ bank }) => bank && [bank].flat());
  const named = typeof narrow.type === 'object' ? [narrow.type].flat() : types;
  const read = (term: Term, key: string): unknown => Reflect.get(term, key);
  return (
    shapeCovers(wide, narrow, types) &&
    EXACT.every((key) => read(wide, key) === undefined || isDeepStrictEqual(read(wide, key), read(narrow, key))) &&
    (!wideBanks || (narrowBanks?.every((bank) => wideBanks.includes(bank)) ?? false)) &&
    named.every((each) => admits(wide, each) || !admits(narrow, each))
  );
}

/** Tests of types are compared on `types`. */
export function covers(wide: Node, narrow: Node, types: readonly LLT[]): boolean {
  if (wide.opcode !== narrow.opcode) return false;
  const names = subterms(wide).flatMap((term) =>
    isSlot(term) ? term.name : term.kind === 'node' ? (term.as?.name ?? []) : [],
  );
  const repeatsSlot = new Set(names).size < names.length;
  return !repeatsSlot && termCovers(wide, narrow, types);
}
