// Additions and subtractions that report a carry or an overflow, and the chains of them that wide ones become.
import type { Expansion } from '../../contracts/rewriter.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { s1 } from '../../ir/llt.js';
import type { Opcode } from '../../ir/opcode.js';
import { IntPredicate } from '../../ir/predicate.js';
import type { Reg } from '../../ir/register.js';
import { cut, join } from '../parts.js';
import { type Family, type Retyping, recipes } from '../recipe.js';
import { zeroExtended } from './uniform.js';

const { eq, ne, sgt, slt, ugt, ult } = IntPredicate;

/** The forms of one operation: without a carry, giving one, and also taking one. */
const ADDING = { plain: G.ADD, first: G.UADDO, chained: G.UADDE, signedChained: G.SADDE };
const SUBTRACTING = { plain: G.SUB, first: G.USUBO, chained: G.USUBE, signedChained: G.SSUBE };

const ADDITIONS: readonly Opcode[] = [G.ADD, G.UADDO, G.SADDO, G.UADDE, G.SADDE];
const SIGNED: readonly Opcode[] = [G.SADDO, G.SSUBO, G.SADDE, G.SSUBE];

const formsOf = (mi: Instr): typeof ADDING => (ADDITIONS.includes(mi.opcode) ? ADDING : SUBTRACTING);
const carryInOf = (mi: Instr): Reg | undefined => (mi.numOperands === 5 ? mi.reg(4) : undefined);

export const narrowWithCarries: Retyping = (b, mi, part) => {
  const forms = formsOf(mi);
  const { numDefs } = mi;
  const left = cut(b, mi.reg(numDefs), part);
  const right = cut(b, mi.reg(numDefs + 1), part);
  let carry = carryInOf(mi);
  const sums = left.map((x, i) => {
    const isTop = i === left.length - 1;
    const carryOut = isTop && numDefs === 2 ? mi.reg(1) : s1;
    const chained = isTop && SIGNED.includes(mi.opcode) ? forms.signedChained : forms.chained;
    const sources = carry === undefined ? [x, right[i]] : [x, right[i], carry];
    const results = b.pair(carry === undefined ? forms.first : chained, b.typeOf(x), carryOut, ...sources);
    carry = results[1];
    return results[0];
  });
  join(b, mi.reg(0), sums);
};

/** It overflows if the exact result does not survive truncation. */
const widenValue: Retyping = (b, mi, type) => {
  const extension = SIGNED.includes(mi.opcode) ? G.SEXT : G.ZEXT;
  const { plain, chained } = formsOf(mi);
  const [x, y] = mi.regs(2, 4).map((reg) => b.unary(extension, type, reg));
  const carry = carryInOf(mi);
  const exact = carry === undefined ? b.binary(plain, type, x, y) : b.pair(chained, type, mi.type(1), x, y, carry)[0];
  b.compare(ne, mi.reg(1), exact, b.unary(extension, type, b.trunc(mi.type(0), exact)));
  b.trunc(mi.reg(0), exact);
};

const lowerUnsignedAdd: Expansion = (b, mi) => {
  const sum = b.add(b.regOf(mi.type(0)), mi.reg(2), mi.reg(3));
  b.compare(ult, mi.reg(1), sum, mi.reg(3));
  b.copy(mi.reg(0), sum);
};

const lowerUnsignedSub: Expansion = (b, mi) => {
  b.sub(mi.reg(0), mi.reg(2), mi.reg(3));
  b.compare(ult, mi.reg(1), mi.reg(2), mi.reg(3));
};

/** Either x + y carries, or the carry in takes it round to zero. */
const lowerAddWithCarry: Expansion = (b, mi) => {
  const [result, carryOut, x, y, carryIn] = mi.regs(0);
  const [type, flag] = [mi.type(0), mi.type(1)];
  const partial = b.add(type, x, y);
  const carries = b.compare(ult, flag, partial, x);
  const sum = b.add(b.regOf(type), partial, b.resize(G.ZEXT, type, carryIn));
  b.or(carryOut, carries, b.and(flag, b.compare(eq, flag, sum, b.constant(type, 0)), carryIn));
  b.copy(result, sum);
};

/** Either x - y borrows, or it is zero and the borrow in takes it below. */
const lowerSubWithBorrow: Expansion = (b, mi) => {
  const [result, borrowOut, x, y, borrowIn] = mi.regs(0);
  const [type, flag] = [mi.type(0), mi.type(1)];
  const partial = b.sub(type, x, y);
  const borrows = b.compare(ugt, flag, partial, x);
  b.sub(result, partial, b.resize(G.ZEXT, type, borrowIn));
  b.or(borrowOut, borrows, b.and(flag, b.compare(eq, flag, partial, b.constant(type, 0)), borrowIn));
};

/** It overflows if the result lies on the wrong side of x. */
const lowerSigned: Expansion = (b, mi) => {
  const [result, overflows, x, y] = mi.regs(0);
  const [type, flag] = [mi.type(0), mi.type(1)];
  const { plain } = formsOf(mi);
  const value = b.binary(plain, b.regOf(type), x, y);
  const zero = b.constant(type, 0);
  const fell = b.compare(slt, flag, value, x);
  b.xor(overflows, b.compare(plain === G.ADD ? slt : sgt, flag, y, zero), fell);
  b.copy(result, value);
};

/** It overflows if the result's sign differs from both of those that were added. */
const lowerSignedWithCarry: Expansion = (b, mi) => {
  const [result, overflows, x, y, carryIn] = mi.regs(0);
  const type = mi.type(0);
  const { plain } = formsOf(mi);
  b.binary(plain, result, b.binary(plain, type, x, y), b.resize(G.ZEXT, type, carryIn));
  const signs = b.and(type, b.xor(type, result, x), b.xor(type, plain === G.ADD ? result : x, y));
  b.compare(slt, overflows, signs, b.constant(type, 0));
};

export const overflow: Family = [
  recipes([G.UADDO, G.USUBO, G.SADDO, G.SSUBO, G.UADDE, G.USUBE, G.SADDE, G.SSUBE], {
    widen: { value: widenValue, carry: zeroExtended },
    narrow: { value: narrowWithCarries },
  }),
  recipes([G.UADDO], { lower: lowerUnsignedAdd }),
  recipes([G.USUBO], { lower: lowerUnsignedSub }),
  recipes([G.UADDE], { lower: lowerAddWithCarry }),
  recipes([G.USUBE], { lower: lowerSubWithBorrow }),
  recipes([G.SADDO, G.SSUBO], { lower: lowerSigned }),
  recipes([G.SADDE, G.SSUBE], { lower: lowerSignedWithCarry }),
];
