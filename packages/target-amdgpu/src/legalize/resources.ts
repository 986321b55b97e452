// A pointer to a buffer resource is its descriptor. Instructions take that as four words.
import { G, type Instr, LLT, type Reg, s32 } from '@gisel/core';
import type { Rewriter } from '@gisel/core/target';
import { Pointer } from '../address-spaces.js';

/** One such pointer, or a vector of them. */
export const isResource = (type: LLT): boolean => type.element === Pointer.bufferResource;

const wordsOf = (type: LLT): LLT => s32.withLanes(type.bits / 32);
const integersOf = (type: LLT): LLT => type.withElementBits(type.elementBits);

/** Any other value stays as it is. */
export function resourceToWords(b: Rewriter, value: Reg): Reg {
  const type = b.typeOf(value);
  if (!isResource(type)) return value;
  if (!type.isVector) return b.merge(wordsOf(type), b.unmerge(s32, value));
  return b.bitcast(wordsOf(type), b.cast(integersOf(type), value));
}

/** Has `mi` give its result `i` as words. */
export function resourceFromWords(b: Rewriter, mi: Instr, i: number): void {
  const type = mi.type(i);
  const result = b.detachResult(mi, i, wordsOf(type));
  const word = (n: number): Reg => b.binary(G.EXTRACT_VECTOR_ELT, s32, mi.reg(i), b.constant(s32, n));
  if (type.isVector) b.cast(result, b.bitcast(integersOf(type), mi.reg(i)));
  else b.merge(result, [0, 1, 2, 3].map(word));
}
