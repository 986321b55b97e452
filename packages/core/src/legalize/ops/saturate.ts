// Arithmetic that stops at the ends of its range.
import type { Expansion, Rewriter } from '../../contracts/rewriter.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { type LLT, s1 } from '../../ir/llt.js';
import type { Opcode } from '../../ir/opcode.js';
import { IntPredicate } from '../../ir/predicate.js';
import type { Reg } from '../../ir/register.js';
import { allOnes } from '../../support/math.js';
import { type Family, type Retyping, recipes } from '../recipe.js';
import { truncated, zeroExtended } from './uniform.js';

const greatest = (b: Rewriter, type: LLT): Reg => b.constant(type, allOnes(type.elementBits - 1));
const least = (b: Rewriter, type: LLT): Reg => b.constant(type, ~allOnes(type.elementBits - 1));

const isSigned = ({ opcode }: Instr): boolean => opcode === G.SADDSAT || opcode === G.SSUBSAT || opcode === G.SSHLSAT;
const adds = ({ opcode }: Instr): boolean => opcode === G.SADDSAT || opcode === G.UADDSAT;
const shiftBack = (mi: Instr): Opcode => (isSigned(mi) ? G.ASHR : G.LSHR);

/** Works in the top bits of the wide type, whose range then ends where the narrow one's does. */
const widenAtTop: Retyping = (b, mi, type) => {
  const shifts = mi.opcode.roles.includes('amount');
  const x = b.anyext(type, mi.reg(1));
  const y = b.resize(shifts ? G.ZEXT : G.ANYEXT, type, mi.reg(2));
  const room = b.constant(type, type.elementBits - mi.type(0).elementBits);
  const result = b.binary(mi.opcode, type, b.shl(type, x, room), shifts ? y : b.shl(type, y, room), mi.flags);
  b.trunc(mi.reg(0), b.binary(shiftBack(mi), type, result, room));
};

/** The range of y in which x + y, or x - y, does not overflow. */
function signedRange(b: Rewriter, mi: Instr): { low: Reg; high: Reg } {
  const type = mi.type(0);
  const [top, bottom] = [greatest(b, type), least(b, type)];
  const pivot = b.constant(type, adds(mi) ? 0 : -1);
  const beside = (opcode: Opcode): Reg => b.binary(opcode, type, mi.reg(1), pivot);
  if (adds(mi)) return { high: b.sub(type, top, beside(G.SMAX)), low: b.sub(type, bottom, beside(G.SMIN)) };
  return { low: b.sub(type, beside(G.SMAX), top), high: b.sub(type, beside(G.SMIN), bottom) };
}

/** Limits y first, so that the plain operation cannot overflow. */
const lowerByClamping: Expansion = (b, mi) => {
  const [result, x, y] = mi.regs(0);
  const type = mi.type(0);
  let limited: Reg;
  if (isSigned(mi)) {
    const { low, high } = signedRange(b, mi);
    limited = b.binary(G.SMIN, type, b.binary(G.SMAX, type, low, y), high);
  } else limited = b.binary(G.UMIN, type, adds(mi) ? b.not(type, x) : x, y);
  b.binary(adds(mi) ? G.ADD : G.SUB, result, x, limited);
};

function lowerAddOrSub(withOverflow: Opcode): Expansion {
  return (b, mi) => {
    const type = mi.type(0);
    if (b.supports(G.UMIN, type)) {
      lowerByClamping(b, mi);
      return;
    }
    const [wrapped, overflows] = b.pair(withOverflow, type, type.withElement(s1), mi.reg(1), mi.reg(2));
    // A signed result that has wrapped has the sign of the other end.
    const end = isSigned(mi)
      ? b.add(type, b.withConstant(G.ASHR, wrapped, type.elementBits - 1), least(b, type))
      : b.constant(type, adds(mi) ? -1 : 0);
    b.select(mi.reg(0), overflows, end, wrapped);
  };
}

/** It overflows if shifting back does not give x. */
const lowerShift: Expansion = (b, mi) => {
  const [result, x, amount] = mi.regs(0);
  const type = mi.type(0);
  const shifted = b.shl(type, x, amount);
  const restored = b.binary(shiftBack(mi), type, shifted, amount);
  let end: Reg;
  if (isSigned(mi)) {
    const [bottom, top] = [least(b, type), greatest(b, type)];
    end = b.select(type, b.test(IntPredicate.slt, x, 0n), bottom, top);
  } else end = b.constant(type, -1);
  b.select(result, b.test(IntPredicate.ne, x, restored), end, shifted);
};

const lowerTruncation: Expansion = (b, mi) => {
  const toSigned = mi.opcode === G.TRUNC_SSAT_S;
  const fromSigned = mi.opcode !== G.TRUNC_USAT_U;
  const top = allOnes(mi.type(0).elementBits - (toSigned ? 1 : 0));
  const capped = b.withConstant(fromSigned ? G.SMIN : G.UMIN, mi.reg(1), top);
  b.trunc(mi.reg(0), fromSigned ? b.withConstant(G.SMAX, capped, toSigned ? ~top : 0) : capped);
};

export const saturation: Family = [
  recipes([G.UADDSAT], { widen: widenAtTop, lower: lowerAddOrSub(G.UADDO) }),
  recipes([G.SADDSAT], { widen: widenAtTop, lower: lowerAddOrSub(G.SADDO) }),
  recipes([G.USUBSAT], { widen: widenAtTop, lower: lowerAddOrSub(G.USUBO) }),
  recipes([G.SSUBSAT], { widen: widenAtTop, lower: lowerAddOrSub(G.SSUBO) }),
  recipes([G.USHLSAT, G.SSHLSAT], {
    widen: { value: widenAtTop, amount: zeroExtended },
    narrow: { amount: truncated },
    lower: lowerShift,
  }),
  recipes([G.TRUNC_SSAT_S, G.TRUNC_SSAT_U, G.TRUNC_USAT_U], { lower: lowerTruncation }),
];
