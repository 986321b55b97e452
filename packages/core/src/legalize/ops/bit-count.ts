// Counts of leading zeros, trailing zeros and ones.
import type { Expansion, Rewriter } from '../../contracts/rewriter.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { LLT } from '../../ir/llt.js';
import type { Opcode } from '../../ir/opcode.js';
import { IntPredicate } from '../../ir/predicate.js';
import type { Reg } from '../../ir/register.js';
import { repeatedByte } from '../../support/math.js';
import { type Family, type Retyping, needs, recipes } from '../recipe.js';
import { anyExtended, becoming, truncated } from './uniform.js';

/** `count` gets the source as `extension` widens it, and how many bits that added. */
function widening(
  extension: Opcode,
  count: (b: Rewriter, x: Reg, type: LLT, added: number) => Reg,
): Record<string, Retyping> {
  const source: Retyping = (b, mi, type) => {
    const wide = count(b, b.unary(extension, type, mi.reg(1)), type, type.elementBits - mi.type(1).elementBits);
    b.resize(G.ZEXT, mi.reg(0), wide);
  };
  return { result: anyExtended, source };
}

function halvesOf(b: Rewriter, mi: Instr): Reg[] {
  needs(mi.type(1).isScalar && mi.type(1).bits % 2 === 0, 'a scalar of even size');
  return b.unmerge(LLT.scalar(mi.type(1).bits / 2), mi.reg(1));
}

/** The count goes on into the far half only if the near one is all zeros. */
function narrowZeros(ofNonZero: Opcode): Retyping {
  return (b, mi) => {
    const [low, high] = halvesOf(b, mi);
    const [near, far] = ofNonZero === G.CTLZ_ZERO_UNDEF ? [high, low] : [low, high];
    const goesOn = b.test(IntPredicate.eq, near, 0n);
    const longer = b.withConstant(G.ADD, b.unary(mi.opcode, mi.type(0), far), b.typeOf(near).bits);
    b.select(mi.reg(0), goesOn, longer, b.unary(ofNonZero, mi.type(0), near));
  };
}

const narrowOnes: Retyping = (b, mi) => {
  const [low, high] = halvesOf(b, mi).map((half) => b.unary(G.CTPOP, mi.type(0), half));
  b.add(mi.reg(0), high, low);
};

/** Uses `ofNonZero` if the target has it, with a select for zero. */
function lowerZeros(ofNonZero: Opcode, otherwise: Expansion): Expansion {
  return (b, mi) => {
    if (!b.supports(ofNonZero, mi.type(0), mi.type(1))) {
      otherwise(b, mi);
      return;
    }
    const count = b.unary(ofNonZero, mi.type(0), mi.reg(1));
    const isZero = b.test(IntPredicate.eq, mi.reg(1), 0n);
    b.select(mi.reg(0), isZero, b.constant(mi.type(0), mi.type(1).elementBits), count);
  };
}

/** Smears the highest one downwards: what is left are the leading zeros. */
const leadingByOnes: Expansion = (b, mi) => {
  const type = mi.type(1);
  let x = mi.reg(1);
  for (let by = 1; by < type.elementBits; by *= 2) x = b.or(type, x, b.withConstant(G.LSHR, x, by));
  const ones = b.unary(G.CTPOP, mi.type(0), x);
  b.sub(mi.reg(0), b.constant(mi.type(0), type.elementBits), ones);
};

/** ~x & (x - 1) has ones just where x has trailing zeros. */
const trailingByMask: Expansion = (b, mi) => {
  const type = mi.type(1);
  const ones = b.constant(type, -1);
  const mask = b.and(type, b.xor(type, mi.reg(1), ones), b.add(type, mi.reg(1), ones));
  if (b.supports(G.CTPOP, type, type) || !b.supports(G.CTLZ, type, type)) mi.setOpcode(G.CTPOP).setReg(1, mask);
  else b.sub(mi.reg(0), b.constant(mi.type(0), type.elementBits), b.unary(G.CTLZ, mi.type(0), mask));
};

/** Sums neighbouring fields up to bytes, and gathers those in the top byte with a multiplication. */
const lowerOnes: Expansion = (b, mi) => {
  const type = mi.type(1);
  needs(type.elementBits % 8 === 0 && type.elementBits < 256, 'fewer than 32 whole bytes');
  const every = (byte: number): Reg => b.constant(type, repeatedByte(byte, type.elementBits));
  const down = (x: Reg, by: number): Reg => b.withConstant(G.LSHR, x, by);
  const pairs = b.sub(type, mi.reg(1), b.and(type, down(mi.reg(1), 1), every(0x55)));
  const nibbles = b.add(type, b.and(type, down(pairs, 2), every(0x33)), b.and(type, pairs, every(0x33)));
  const bytes = b.and(type, b.add(type, down(nibbles, 4), nibbles), every(0x0f));
  const [spread, top] = [every(0x01), b.constant(type, type.elementBits - 8)];
  const count = b.lshr(type === mi.type(0) ? mi.reg(0) : type, b.mul(type, bytes, spread), top);
  if (count !== mi.reg(0)) b.resize(G.ZEXT, mi.reg(0), count);
};

const narrowLeading = { result: truncated, source: narrowZeros(G.CTLZ_ZERO_UNDEF) };
const narrowTrailing = { result: truncated, source: narrowZeros(G.CTTZ_ZERO_UNDEF) };

export const bitCounts: Family = [
  recipes([G.CTLZ], {
    widen: widening(G.ZEXT, (b, x, type, added) => b.withConstant(G.SUB, b.unary(G.CTLZ, type, x), added)),
    narrow: narrowLeading,
    lower: lowerZeros(G.CTLZ_ZERO_UNDEF, leadingByOnes),
  }),
  recipes([G.CTLZ_ZERO_UNDEF], {
    widen: widening(G.ZEXT, (b, x, type, added) => b.unary(G.CTLZ_ZERO_UNDEF, type, b.withConstant(G.SHL, x, added))),
    narrow: narrowLeading,
    lower: becoming(G.CTLZ),
  }),
  recipes([G.CTTZ], {
    widen: widening(G.ANYEXT, (b, x, type, added) =>
      b.unary(G.CTTZ_ZERO_UNDEF, type, b.withConstant(G.OR, x, 1n << BigInt(type.elementBits - added))),
    ),
    narrow: narrowTrailing,
    lower: lowerZeros(G.CTTZ_ZERO_UNDEF, trailingByMask),
  }),
  recipes([G.CTTZ_ZERO_UNDEF], {
    widen: widening(G.ANYEXT, (b, x, type) => b.unary(G.CTTZ_ZERO_UNDEF, type, x)),
    narrow: narrowTrailing,
    lower: becoming(G.CTTZ),
  }),
  recipes([G.CTPOP], {
    widen: widening(G.ZEXT, (b, x, type) => b.unary(G.CTPOP, type, x)),
    narrow: { result: truncated, source: narrowOnes },
    lower: lowerOnes,
  }),
];
