// Addition, logic, minimum and maximum, absolute values, and arithmetic on pointers.
import type { Expansion, Rewriter } from '../../contracts/rewriter.js';
import { G } from '../../ir/generic-opcodes.js';
import { IntPredicate, type Predicate } from '../../ir/predicate.js';
import type { Reg } from '../../ir/register.js';
import { type Family, recipes } from '../recipe.js';
import { narrowWithCarries } from './overflow.js';
import { anyExtended, narrowBitwise, reinterpreted, signExtended, truncated, zeroExtended } from './uniform.js';

/** `x`, negated where `sign` is all ones. */
export const withSign = (b: Rewriter, x: Reg, sign: Reg): Reg => b.sub(b.typeOf(x), b.xor(b.typeOf(x), x, sign), sign);

function choosing(predicate: Predicate): { lower: Expansion; narrow: Expansion } {
  const lower: Expansion = (b, mi) =>
    b.select(mi.reg(0), b.test(predicate, mi.reg(1), mi.reg(2)), mi.reg(1), mi.reg(2));
  return { lower, narrow: lower };
}

/** (x + sign) ^ sign, where sign is 0 or -1. */
const lowerAbs: Expansion = (b, mi) => {
  const type = mi.type(0);
  const sign = b.withConstant(G.ASHR, mi.reg(1), type.elementBits - 1);
  b.xor(mi.reg(0), b.add(type, mi.reg(1), sign), sign);
};

function lowerDistance(greater: Predicate): Expansion {
  return (b, mi) => {
    const [result, x, y] = mi.regs(0);
    const [forwards, backwards] = [b.sub(mi.type(0), x, y), b.sub(mi.type(0), y, x)];
    b.select(result, b.test(greater, x, y), forwards, backwards);
  };
}

const lowerPointerMask: Expansion = (b, mi) => {
  const integer = mi.type(0).withElementBits(mi.type(0).elementBits);
  b.cast(mi.reg(0), b.and(integer, b.cast(integer, mi.reg(1)), b.resize(G.ZEXT, integer, mi.reg(2))));
};

export const arithmetic: Family = [
  recipes([G.ADD, G.SUB], { widen: anyExtended, narrow: narrowWithCarries }),
  recipes([G.AND, G.OR, G.XOR], { widen: anyExtended, narrow: narrowBitwise, bitcast: reinterpreted }),
  recipes([G.SMIN], { widen: signExtended, ...choosing(IntPredicate.slt) }),
  recipes([G.SMAX], { widen: signExtended, ...choosing(IntPredicate.sgt) }),
  recipes([G.UMIN], { widen: zeroExtended, ...choosing(IntPredicate.ult) }),
  recipes([G.UMAX], { widen: zeroExtended, ...choosing(IntPredicate.ugt) }),
  recipes([G.ABS], { widen: signExtended, lower: lowerAbs }),
  recipes([G.ABDS], { widen: signExtended, lower: lowerDistance(IntPredicate.sgt) }),
  recipes([G.ABDU], { widen: zeroExtended, lower: lowerDistance(IntPredicate.ugt) }),
  recipes([G.PTR_ADD], { widen: { offset: signExtended }, narrow: { offset: truncated } }),
  recipes([G.PTRMASK], { widen: { mask: zeroExtended }, narrow: { mask: truncated }, lower: lowerPointerMask }),
];
