// Funnel shifts and rotates. Their amounts count modulo the width, also where that is no power of two.
import type { Expansion, Rewriter } from '../../contracts/rewriter.js';
import { G } from '../../ir/generic-opcodes.js';
import { type Instr, InstrFlag } from '../../ir/instr.js';
import type { Opcode } from '../../ir/opcode.js';
import type { Reg } from '../../ir/register.js';
import { isPowerOf2 } from '../../support/math.js';
import { type Family, type Retyping, needs, recipes } from '../recipe.js';
import { truncated, zeroExtended } from './uniform.js';

const goesLeft = ({ opcode }: Instr): boolean => opcode === G.FSHL || opcode === G.ROTL;
const widthOf = (mi: Instr): number => mi.type(0).elementBits;
const negated = (b: Rewriter, x: Reg): Reg => b.sub(b.typeOf(x), b.constant(b.typeOf(x), 0), x);

/** Whether the amount is a constant that moves something, in every lane. */
function surelyMoves(b: Rewriter, mi: Instr): boolean {
  const { regs } = b.fn;
  const def = regs.def(regs.skipCopies(mi.reg(3)));
  return (def?.opcode === G.BUILD_VECTOR ? def.regs(1) : [mi.reg(3)]).every((lane) => {
    const source = regs.skipCopies(lane);
    const amount = regs.constant(source);
    if (amount === undefined) return regs.def(source)?.opcode === G.IMPLICIT_DEF;
    return BigInt.asUintN(regs.type(source).bits, amount) % BigInt(widthOf(mi)) !== 0n;
  });
}

/** The amount, and one less than what it leaves of the width: neither can be the whole width. */
function amountAndRest(b: Rewriter, amount: Reg, width: number): [Reg, Reg] {
  const type = b.typeOf(amount);
  const last = b.constant(type, width - 1);
  if (isPowerOf2(width)) return [b.and(type, amount, last), b.and(type, b.not(type, amount), last)];
  const reduced = b.withConstant(G.UREM, amount, width);
  return [reduced, b.sub(type, last, reduced)];
}

const lowerToShifts: Expansion = (b, mi) => {
  const [result, high, low, amount] = mi.regs(0);
  const type = mi.type(0);
  const left = goesLeft(mi);
  let halves: [Reg, Reg];
  if (surelyMoves(b, mi)) {
    const width = b.constant(mi.type(3), widthOf(mi));
    const by = b.binary(G.UREM, mi.type(3), amount, width);
    const rest = b.sub(mi.type(3), width, by);
    halves = [b.shl(type, high, left ? by : rest), b.lshr(type, low, left ? rest : by)];
  } else {
    const [by, rest] = amountAndRest(b, amount, widthOf(mi));
    const one = b.constant(mi.type(3), 1);
    halves = left
      ? [b.shl(type, high, by), b.lshr(type, b.lshr(type, low, one), rest)]
      : [b.shl(type, b.shl(type, high, one), rest), b.lshr(type, low, by)];
  }
  b.or(result, halves[0], halves[1], InstrFlag.Disjoint);
};

/** Goes the other way by the negated amount; or, as that may be zero, by one and then by its complement. */
function lowerToOpposite(b: Rewriter, mi: Instr, opposite: Opcode): void {
  const [result, high, low, amount] = mi.regs(0);
  const type = mi.type(0);
  if (surelyMoves(b, mi)) {
    b.ternary(opposite, result, high, low, negated(b, amount));
    return;
  }
  const one = b.constant(mi.type(3), 1);
  const crossed = b.ternary(opposite, type, high, low, one);
  const [x, y] = goesLeft(mi) ? [b.lshr(type, high, one), crossed] : [crossed, b.shl(type, low, one)];
  b.ternary(opposite, result, x, y, b.not(mi.type(3), amount));
}

const lowerFunnelShift: Expansion = (b, mi) => {
  const opposite = goesLeft(mi) ? G.FSHR : G.FSHL;
  const { action } = b.legality.decide(opposite, [mi.type(0), mi.type(3)]);
  if (widthOf(mi) === 1) b.copy(mi.reg(0), mi.reg(goesLeft(mi) ? 1 : 2));
  else if (action === 'lower' || !isPowerOf2(widthOf(mi))) lowerToShifts(b, mi);
  else lowerToOpposite(b, mi, opposite);
};

const lowerRotate: Expansion = (b, mi) => {
  const [result, value, amount] = mi.regs(0);
  const [type, amountType] = [mi.type(0), mi.type(2)];
  const width = widthOf(mi);
  const [funnel, oppositeFunnel, opposite] = goesLeft(mi) ? [G.FSHL, G.FSHR, G.ROTR] : [G.FSHR, G.FSHL, G.ROTL];
  const canReverseTo = (opcode: Opcode): boolean => isPowerOf2(width) && b.supports(opcode, type, amountType);
  if (width === 1) b.copy(result, value);
  else if (canReverseTo(opposite)) b.binary(opposite, result, value, negated(b, amount));
  else if (b.supports(funnel, type, amountType)) b.ternary(funnel, result, value, value, amount);
  else if (canReverseTo(oppositeFunnel)) b.ternary(oppositeFunnel, result, value, value, negated(b, amount));
  else rotateByShifts(b, mi);
};

function rotateByShifts(b: Rewriter, mi: Instr): void {
  const [result, value, amount] = mi.regs(0);
  const [type, amountType] = [mi.type(0), mi.type(2)];
  const width = widthOf(mi);
  const [forwards, backwards] = goesLeft(mi) ? [G.SHL, G.LSHR] : [G.LSHR, G.SHL];
  const zero = b.constant(amountType, 0);
  const last = b.constant(amountType, width - 1);
  if (isPowerOf2(width)) {
    const back = b.sub(amountType, zero, amount);
    const moved = b.binary(forwards, type, value, b.and(amountType, amount, last));
    // LLVM calls the two disjoint, but for an amount of 0 they are equal.
    const flags = b.fn.machine.options.matchLLVM ? InstrFlag.Disjoint : 0;
    b.or(result, moved, b.binary(backwards, type, value, b.and(amountType, back, last)), flags);
    return;
  }
  const by = b.withConstant(G.UREM, amount, width);
  const moved = b.binary(forwards, type, value, by);
  const rest = b.sub(amountType, last, by);
  b.or(
    result,
    moved,
    b.binary(backwards, type, b.binary(backwards, type, value, b.constant(amountType, 1)), rest),
    InstrFlag.Disjoint,
  );
}

const narrowAmount: Retyping = (b, mi, type, role) => {
  needs(isPowerOf2(widthOf(mi)), 'a width that is a power of two');
  truncated(b, mi, type, role);
};

const ofAmount = { widen: { amount: zeroExtended }, narrow: { amount: narrowAmount } };

export const funnelShifts: Family = [
  recipes([G.FSHL, G.FSHR], { ...ofAmount, lower: lowerFunnelShift }),
  recipes([G.ROTL, G.ROTR], { ...ofAmount, lower: lowerRotate }),
];
