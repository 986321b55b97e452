// Reversals of bytes and of bits.
import type { Expansion } from '../../contracts/rewriter.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Dst } from '../../ir/instr-builder.js';
import type { Reg } from '../../ir/register.js';
import { repeatedByte } from '../../support/math.js';
import { cutEvenly } from '../parts.js';
import { type Family, type Retyping, needs, recipes } from '../recipe.js';

/** The reversed value ends up at the top. */
const widen: Retyping = (b, mi, type) => {
  const added = type.elementBits - mi.type(0).elementBits;
  b.convertSource(mi, 1, type, G.ANYEXT);
  const result = b.detachResult(mi, 0, type);
  b.trunc(result, b.withConstant(G.LSHR, mi.reg(0), added));
};

const narrow: Retyping = (b, mi, part) => {
  needs(mi.type(0).bits % part.bits === 0, 'a whole number of parts');
  b.merge(
    mi.reg(0),
    cutEvenly(b, mi.reg(1), part)
      .reverse()
      .map((each) => b.unary(mi.opcode, part, each)),
  );
};

/** Exchanges bytes in pairs, from the outside in. The outermost need no mask. */
const lowerByteSwap: Expansion = (b, mi) => {
  const type = mi.type(0);
  const x = mi.reg(1);
  const pairs = type.elementBits / 16;
  const distance = (pair: number): Reg => b.constant(type, type.elementBits - 8 - 16 * pair);
  const into = (pair: number): Dst => (pair === pairs - 1 ? mi.reg(0) : type);
  const raised = b.shl(type, x, distance(0));
  let swapped = b.or(into(0), b.lshr(type, x, distance(0)), raised);
  for (let pair = 1; pair < pairs; pair++) {
    const [mask, by] = [b.constant(type, 0xffn << BigInt(8 * pair)), distance(pair)];
    swapped = b.or(type, swapped, b.shl(type, b.and(type, x, mask), by));
    swapped = b.or(into(pair), swapped, b.and(type, b.lshr(type, x, by), mask));
  }
};

/** Swaps bytes, then nibbles, pairs and bits. */
const lowerBitReverse: Expansion = (b, mi) => {
  const type = mi.type(0);
  const bits = type.elementBits;
  needs(bits === 8 || bits % 16 === 0, 'one byte or an even number of them');
  let x = bits === 8 ? mi.reg(1) : b.unary(G.BSWAP, type, mi.reg(1));
  for (const [size, upperFields] of [
    [4, 0xf0],
    [2, 0xcc],
    [1, 0xaa],
  ]) {
    const [by, mask] = [b.constant(type, size), b.constant(type, repeatedByte(upperFields, bits))];
    x = b.or(
      size === 1 ? mi.reg(0) : type,
      b.lshr(type, b.and(type, x, mask), by),
      b.and(type, b.shl(type, x, by), mask),
    );
  }
};

export const bitOrder: Family = [
  recipes([G.BSWAP], { widen, narrow, lower: lowerByteSwap }),
  recipes([G.BITREVERSE], { widen, narrow, lower: lowerBitReverse }),
];
