// Quotients and remainders.
import type { Expansion } from '../../contracts/rewriter.js';
import { G } from '../../ir/generic-opcodes.js';
import { s32 } from '../../ir/llt.js';
import type { Opcode } from '../../ir/opcode.js';
import { IntPredicate } from '../../ir/predicate.js';
import { type Family, recipes } from '../recipe.js';
import { withSign } from './arithmetic.js';
import { runtimeCall } from './runtime-names.js';
import { signExtended, zeroExtended } from './uniform.js';

/** x - x / y * y */
function lowerRemainder(quotient: Opcode): Expansion {
  return (b, mi) => {
    const [result, x, y] = mi.regs(0);
    b.sub(result, x, b.mul(mi.type(0), b.binary(quotient, mi.type(0), x, y), y));
  };
}

function lowerBoth(quotient: Opcode, remainder: Opcode): Expansion {
  return (b, mi) => {
    b.binary(quotient, mi.reg(0), mi.reg(2), mi.reg(3));
    b.binary(remainder, mi.reg(1), mi.reg(2), mi.reg(3));
  };
}

/**
 * Long division of any width, a bit at a time. The dividend is shifted into the remainder, and the quotient takes its
 * place from below. Signed division works on magnitudes.
 */
export const divideInLoop: Expansion = (b, mi) => {
  const type = mi.type(0);
  const { opcode } = mi;
  const signs =
    opcode === G.SDIV || opcode === G.SREM
      ? mi.regs(1).map((x) => b.withConstant(G.ASHR, x, type.bits - 1))
      : undefined;
  const [dividend, divisor] = mi.regs(1).map((x, i) => (signs ? withSign(b, x, signs[i]) : x));
  const initial = [dividend, b.constant(type, 0), b.constant(s32, type.bits)];
  const [quotient, remainder] = b.loop(mi, initial, ([digits, rest, left]) => {
    const brought = b.or(type, b.withConstant(G.SHL, rest, 1), b.withConstant(G.LSHR, digits, type.bits - 1));
    const fits = b.test(IntPredicate.uge, brought, divisor);
    const next = [
      b.or(type, b.withConstant(G.SHL, digits, 1), b.zext(type, fits)),
      b.select(type, fits, b.sub(type, brought, divisor), brought),
      b.withConstant(G.ADD, left, -1),
    ];
    return { next, again: b.test(IntPredicate.ne, next[2], 0n) };
  });
  if (!signs) b.copy(mi.reg(0), opcode === G.UDIV ? quotient : remainder);
  else if (opcode === G.SREM) b.copy(mi.reg(0), withSign(b, remainder, signs[0]));
  else b.copy(mi.reg(0), withSign(b, quotient, b.xor(type, signs[0], signs[1])));
};

export const division: Family = [
  recipes([G.SDIV], { widen: signExtended, libcall: runtimeCall('div') }),
  recipes([G.UDIV], { widen: zeroExtended, libcall: runtimeCall('udiv') }),
  recipes([G.SREM], { widen: signExtended, libcall: runtimeCall('mod'), lower: lowerRemainder(G.SDIV) }),
  recipes([G.UREM], { widen: zeroExtended, libcall: runtimeCall('umod'), lower: lowerRemainder(G.UDIV) }),
  recipes([G.SDIVREM], { widen: signExtended, lower: lowerBoth(G.SDIV, G.SREM) }),
  recipes([G.UDIVREM], { widen: zeroExtended, lower: lowerBoth(G.UDIV, G.UREM) }),
];
