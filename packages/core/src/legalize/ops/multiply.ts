// Products: their low halves, their high halves, and whether they overflow.
import type { Expansion, Rewriter } from '../../contracts/rewriter.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { type LLT, s1 } from '../../ir/llt.js';
import { IntPredicate } from '../../ir/predicate.js';
import type { Reg } from '../../ir/register.js';
import { cutEvenly } from '../parts.js';
import { type Family, type Retyping, needs, recipes } from '../recipe.js';
import { checkQuadraticWidth } from './quadratic.js';
import { runtimeCall } from './runtime-names.js';
import { anyExtended, zeroExtended } from './uniform.js';

/** Long multiplication: the lowest `count` digits of the product. */
function multiplyDigits(b: Rewriter, x: readonly Reg[], y: readonly Reg[], count: number): Reg[] {
  const digit = b.typeOf(x[0]);
  const products = (opcode: typeof G.MUL, column: number): Reg[] =>
    y.flatMap((each, i) => (i <= column && column - i < x.length ? b.binary(opcode, digit, x[column - i], each) : []));
  const digits = products(G.MUL, 0);
  let carries: Reg[] = [];
  for (let column = 1; column < count; column++) {
    const terms = [...products(G.MUL, column), ...products(G.UMULH, column - 1), ...carries];
    carries = [];
    digits[column] = terms.reduce((sum, term) => {
      if (column === count - 1) return b.add(digit, sum, term);
      const [next, carried] = b.pair(G.UADDO, digit, s1, sum, term);
      const carry = b.zext(digit, carried);
      carries[0] = carries.length === 0 ? carry : b.add(digit, carries[0], carry);
      return next;
    });
  }
  return digits;
}

const narrowProduct: Retyping = (b, mi, digit) => {
  needs(mi.type(0).isScalar && mi.type(0).bits % digit.bits === 0, 'a scalar that is a whole number of parts');
  checkQuadraticWidth(mi, 'a product');
  const x = cutEvenly(b, mi.reg(1), digit);
  const y = cutEvenly(b, mi.reg(2), digit);
  b.merge(mi.reg(0), multiplyDigits(b, x, y, mi.opcode === G.MUL ? x.length : 2 * x.length).slice(-x.length));
};

const isSigned = ({ opcode }: Instr): boolean => opcode === G.SMULH || opcode === G.SMULO;

function extendedSources(b: Rewriter, mi: Instr, type: LLT): Reg[] {
  return mi.regs(mi.numDefs).map((reg) => b.unary(isSigned(mi) ? G.SEXT : G.ZEXT, type, reg));
}

const lowerHighHalf: Expansion = (b, mi) => {
  const { elementBits } = mi.type(0);
  const wide = mi.type(0).withElementBits(2 * elementBits);
  const [x, y] = extendedSources(b, mi, wide);
  b.trunc(mi.reg(0), b.withConstant(isSigned(mi) ? G.ASHR : G.LSHR, b.mul(wide, x, y), elementBits));
};

/** It overflows unless the high half only extends the low one. */
const lowerWithOverflow: Expansion = (b, mi) => {
  const [result, overflows, x, y] = mi.regs(0);
  const type = mi.type(0);
  const signed = isSigned(mi);
  mi.setOpcode(G.MUL).removeOperand(1);
  const high = b.binary(signed ? G.SMULH : G.UMULH, type, x, y);
  const zero = b.constant(type, 0);
  b.after(mi);
  b.compare(IntPredicate.ne, overflows, high, signed ? b.withConstant(G.ASHR, result, type.elementBits - 1) : zero);
};

const widenWithOverflow: Retyping = (b, mi, type) => {
  const bits = mi.type(0).elementBits;
  const flag = mi.type(1);
  const [x, y] = extendedSources(b, mi, type);
  const wide = type.elementBits < 2 * bits ? b.pair(mi.opcode, type, flag, x, y) : undefined;
  const product = wide ? wide[0] : b.mul(type, x, y);
  b.trunc(mi.reg(0), product);
  const kept = isSigned(mi) ? b.sextInReg(type, product, bits) : b.zextInReg(type, product, bits);
  const lost = b.compare(IntPredicate.ne, wide ? flag : mi.reg(1), product, kept);
  if (wide) b.or(mi.reg(1), wide[1], lost);
};

export const multiplication: Family = [
  recipes([G.MUL], { widen: anyExtended, narrow: narrowProduct, libcall: runtimeCall('mul') }),
  recipes([G.UMULH], { narrow: narrowProduct }),
  recipes([G.UMULH, G.SMULH], { lower: lowerHighHalf }),
  recipes([G.UMULO, G.SMULO], { widen: { value: widenWithOverflow, carry: zeroExtended }, lower: lowerWithOverflow }),
];
