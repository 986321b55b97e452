// Constants, undefined values, phis and selects: what gives or passes on a value without computing.
import type { Expansion, Rewriter } from '../../contracts/rewriter.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { LLT } from '../../ir/llt.js';
import type { Reg } from '../../ir/register.js';
import { times } from '../../support/lists.js';
import { cut, cutLanes, join, partTypes } from '../parts.js';
import { type Family, type Retyping, recipes } from '../recipe.js';
import { anyExtended, narrowBitwise, padResult, padSource, reinterpreted, toCopy, zeroExtended } from './uniform.js';

/** Booleans and bit fields read best unsigned, and all else signed. */
const widenConstant: Retyping = (b, mi, type) => {
  const { bits } = mi.type(0);
  if (bits % 8 !== 0) mi.setImm(1, BigInt.asUintN(bits, mi.bigImm(1)));
  b.convertResult(mi, 0, type, G.TRUNC);
};

const narrowConstant: Retyping = (b, mi, part) => {
  const value = mi.bigImm(1);
  join(
    b,
    mi.reg(0),
    partTypes(mi.type(0), part).map((type, i) => b.constant(type, value >> BigInt(i * part.bits))),
  );
};

const lowerPointerConstant: Expansion = (b, mi) =>
  b.cast(mi.reg(0), b.constant(LLT.scalar(mi.type(0).bits), mi.bigImm(1)));

const lowerFloatConstant: Expansion = (b, mi) => b.constant(mi.reg(0), mi.object(1, 'float').bits);

const widenFloatConstant: Retyping = (b, mi, type) => {
  const bits = BigInt.asIntN(mi.type(0).bits, mi.object(1, 'float').bits);
  b.convertResult(b.insert(G.CONSTANT, [mi.reg(0), bits]), 0, type, G.TRUNC);
};

const narrowUndefined: Retyping = (b, mi, part) => {
  const type = mi.type(0);
  if (type.bits % part.bits !== 0) b.anyext(mi.reg(0), b.undef(type.withElement(part)));
  else
    b.merge(
      mi.reg(0),
      times(type.bits / part.bits, () => b.undef(part)),
    );
};

/** Calls `visit` for each value that comes into `phi`, with `b` at the end of the block that it comes from. */
function eachIncoming<T>(b: Rewriter, phi: Instr, visit: (operand: number) => T): T[] {
  return times(phi.numOperands >> 1, (n) => {
    const from = phi.object(2 * n + 2, 'block');
    b.at(from, from.firstTerminator);
    return visit(2 * n + 1);
  });
}

const widenPhi: Retyping = (b, mi, type) => {
  eachIncoming(b, mi, (i) => b.convertSource(mi, i, type, G.ANYEXT));
  b.convertResult(mi, 0, type, G.TRUNC);
};

const padPhi: Retyping = (b, mi, { lanes }) => {
  eachIncoming(b, mi, (i) => padSource(b, mi, i, lanes));
  padResult(b, mi, 0, lanes);
};

function phiOfParts(cutInto: (b: Rewriter, value: Reg, part: LLT) => Reg[]): Retyping {
  return (b, mi, part) => {
    const incoming = eachIncoming(b, mi, (i) => cutInto(b, mi.reg(i), part));
    b.before(mi);
    const phis = partTypes(mi.type(0), part).map((type, n) =>
      b.insert(G.PHI, [type, ...incoming.flatMap((parts, k) => [parts[n], mi.object(2 * k + 2, 'block')])]).reg(0),
    );
    join(b.after(mi), mi.reg(0), phis);
  };
}

/** (a & mask) | (b & ~mask), where the mask is the condition in every bit. */
const lowerSelect: Expansion = (b, mi) => {
  const type = mi.type(0);
  const integer = type.withElementBits(type.elementBits);
  const [ifTrue, ifFalse] = mi.regs(2).map((reg) => (type === integer ? reg : b.cast(integer, reg)));
  const condition = mi.type(1);
  const everyBit = condition.elementBits === 1 ? mi.reg(1) : b.sextInReg(condition, mi.reg(1), 1);
  let mask = b.resize(G.SEXT, condition.withElement(integer.element), everyBit);
  if (condition.lanes < type.lanes) mask = b.splat(integer, mask);
  const inverse = b.not(integer, mask);
  const result = b.or(
    type === integer ? mi.reg(0) : integer,
    b.and(integer, ifTrue, mask),
    b.and(integer, ifFalse, inverse),
  );
  if (type !== integer) b.cast(mi.reg(0), result);
};

export const values: Family = [
  recipes([G.CONSTANT], { widen: widenConstant, narrow: narrowConstant, lower: lowerPointerConstant }),
  recipes([G.FCONSTANT], { widen: widenFloatConstant, lower: lowerFloatConstant }),
  recipes([G.IMPLICIT_DEF], { widen: anyExtended, narrow: narrowUndefined }),
  recipes([G.FREEZE, G.CONSTANT_FOLD_BARRIER], { widen: anyExtended, narrow: narrowBitwise, lower: toCopy }),
  recipes([G.ARITH_FENCE], { widen: anyExtended, narrow: narrowBitwise }),
  recipes([G.PHI], {
    widen: widenPhi,
    narrow: phiOfParts(cut),
    split: phiOfParts((b, value, part) => cutLanes(b, value, part.lanes)),
    pad: padPhi,
  }),
  recipes([G.SELECT], {
    widen: { value: anyExtended, condition: zeroExtended },
    narrow: { value: narrowBitwise },
    bitcast: { value: reinterpreted },
    lower: lowerSelect,
  }),
  recipes([G.BRCOND], { widen: zeroExtended }),
];
