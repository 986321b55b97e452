// Products and quotients of fixed-point numbers. They are computed exactly, in a wider integer, and rounded down.
import type { Expansion, Rewriter } from '../../contracts/rewriter.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Opcode } from '../../ir/opcode.js';
import { IntPredicate } from '../../ir/predicate.js';
import type { Reg } from '../../ir/register.js';
import { type Family, recipes } from '../recipe.js';

const SIGNED: readonly Opcode[] = [G.SMULFIX, G.SMULFIXSAT, G.SDIVFIX, G.SDIVFIXSAT];
const PRODUCTS = [G.SMULFIX, G.SMULFIXSAT, G.UMULFIX, G.UMULFIXSAT];
const SATURATING: readonly Opcode[] = [G.SMULFIXSAT, G.UMULFIXSAT, G.SDIVFIXSAT, G.UDIVFIXSAT];

export const FIXED_POINT = [...PRODUCTS, G.SDIVFIX, G.SDIVFIXSAT, G.UDIVFIX, G.UDIVFIXSAT];

/** A division that leaves a remainder of another sign than the divisor's has rounded up. */
function divideDown(b: Rewriter, x: Reg, y: Reg): Reg {
  const type = b.typeOf(x);
  const flag = type.withElementBits(1);
  const zero = b.constant(type, 0);
  const quotient = b.binary(G.SDIV, type, x, y);
  const remainder = b.sub(type, x, b.mul(type, quotient, y));
  const isInexact = b.compare(IntPredicate.ne, flag, remainder, zero);
  const signsDiffer = b.compare(IntPredicate.slt, flag, b.xor(type, remainder, y), zero);
  return b.sub(type, quotient, b.zext(type, b.and(flag, isInexact, signsDiffer)));
}

const lowerFixedPoint: Expansion = (b, mi) => {
  const { opcode } = mi;
  const signed = SIGNED.includes(opcode);
  const bits = mi.type(0).elementBits;
  const scale = mi.imm(3);
  const wide = mi.type(0).withElementBits(2 * bits);
  const [x, y] = mi.regs(1, 3).map((reg) => b.unary(signed ? G.SEXT : G.ZEXT, wide, reg));
  let exact: Reg;
  if (PRODUCTS.some((product) => product === opcode))
    exact = b.withConstant(signed ? G.ASHR : G.LSHR, b.mul(wide, x, y), scale);
  else if (signed) exact = divideDown(b, b.withConstant(G.SHL, x, scale), y);
  else exact = b.binary(G.UDIV, wide, b.withConstant(G.SHL, x, scale), y);
  if (SATURATING.includes(opcode)) {
    const limit = 1n << BigInt(signed ? bits - 1 : bits);
    exact = b.withConstant(signed ? G.SMIN : G.UMIN, exact, limit - 1n);
    if (signed) exact = b.withConstant(G.SMAX, exact, -limit);
  }
  b.trunc(mi.reg(0), exact);
};

export const fixedPoint: Family = [recipes(FIXED_POINT, { lower: lowerFixedPoint })];
