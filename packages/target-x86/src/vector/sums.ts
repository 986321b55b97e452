// Of a vector that only goes into a sum of all its lanes, it does not matter which lane holds what. So `pmaddwd` and
// `psadbw`, which add neighbouring lanes, can compute it.
import { G, type Instr, type Reg } from '@gisel/core';
import { partCount, times } from '@gisel/core/target';
import { narrowed } from './conversions.js';
import { shuffle } from './lanes.js';
import type { Packed } from './resize.js';
import { REGISTER_BITS } from './sse.js';
import type { Vectors } from './values.js';

/** A longer chain of additions is not followed. */
const MOST_SUMS = 64;

function isOnlySummed(mi: Instr): boolean {
  const { regs } = mi.fn;
  const sums = new Set([mi.reg(0)]);
  for (const sum of sums) {
    if (sums.size + regs.useCount(sum) > MOST_SUMS) return false;
    for (const user of regs.users(sum)) {
      if (user.opcode === G.ADD || user.opcode === G.PHI) sums.add(user.reg(0));
      else if (user.opcode !== G.VECREDUCE_ADD) return false;
    }
  }
  return true;
}

/** `stem` on the vectors of `bits` that `terms` are extensions of, as the result of `mi`. */
function partialSums(
  v: Vectors,
  mi: Instr,
  terms: readonly Reg[],
  stem: string,
  bits: number,
  isSigned: boolean,
): Packed | undefined {
  const { lanes, elementBits } = mi.type(0);
  if (elementBits !== 32 || lanes % 4 !== 0 || !isOnlySummed(mi)) return undefined;
  const [x, y] = terms.map((term) => narrowed(v, term, bits, isSigned));
  if (!x || !y) return undefined;
  const count = REGISTER_BITS / bits;
  const padded = ({ parts }: Packed, i: number): Reg =>
    shuffle(
      v,
      bits,
      times(count, (index) => (i * count + index < lanes ? { part: parts[i], index } : 0n)),
    );
  // One zero makes a product zero.
  const second = (i: number): Reg => (stem === 'PMADDWD' ? y.parts[i] : padded(y, i));
  return {
    bits: 32,
    parts: times(partCount(lanes, 32), (i) => (i < x.parts.length ? v.op(stem, padded(x, i), second(i)) : v.zero())),
  };
}

export const dotProduct = (v: Vectors, product: Instr): Packed | undefined =>
  partialSums(v, product, product.regs(1), 'PMADDWD', 16, true);

export function sumOfAbsoluteDifferences(v: Vectors, absolute: Instr): Packed | undefined {
  const difference = v.defOf(absolute.reg(1));
  return difference?.opcode === G.SUB ? partialSums(v, absolute, difference.regs(1), 'PSADBW', 8, false) : undefined;
}
