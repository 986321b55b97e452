// Integers of 128 bits, where the processor has something better than core's general expansions.
import { G, IntPredicate, type Opcode, type Reg, s1, s128, s64 } from '@gisel/core';
import { type Expansion, type LegalityRules, type Rewriter, generic } from '@gisel/core/target';
import { instructions } from '../instructions/index.js';

const wideProduct = (name: string): Opcode =>
  instructions.addRow(name, generic('value value = value value', 'commutative'));

/** The low and the high half of a product. */
export const [UMUL_WIDE, SMUL_WIDE] = [wideProduct('G_X86_UMUL_WIDE'), wideProduct('G_X86_SMUL_WIDE')];

/** Whether its high half only extends the low one, by `extension`. */
function isExtended(b: Rewriter, reg: Reg, extension: Opcode): boolean {
  const { regs } = b.fn;
  const def = regs.def(reg);
  if (def?.opcode === extension) return def.type(1).bits <= 64;
  const constant = regs.constant(reg);
  return (
    constant !== undefined &&
    constant === (extension === G.SEXT ? BigInt.asIntN(64, constant) : BigInt.asUintN(64, constant))
  );
}

const product: Expansion = (b, mi) => {
  const factors = mi.regs(1);
  const isSigned = factors.every((reg) => isExtended(b, reg, G.SEXT));
  const isShort = factors.map((reg) => isSigned || isExtended(b, reg, G.ZEXT));
  const halves = factors.map((reg) => b.unmerge(s64, reg));
  const [low, carried] = b.pair(isSigned ? SMUL_WIDE : UMUL_WIDE, s64, s64, halves[0][0], halves[1][0]);
  const high = halves.reduce(
    (sum, [, top], i) => (isShort[i] ? sum : b.add(s64, sum, b.mul(s64, top, halves[1 - i][0]))),
    carried,
  );
  b.merge(mi.reg(0), [low, high]);
};

/** Shifts by the amount modulo 64, and then moves a half over if that was not all. */
const shift: Expansion = (b, mi) => {
  const { opcode } = mi;
  const [low, high] = b.unmerge(s64, mi.reg(1));
  const known = b.unsignedConstant(mi.reg(2));
  const amount = known === undefined ? b.resize(G.ZEXT, s64, mi.reg(2)) : b.constant(s64, known & 63n);
  const isLeft = opcode === G.SHL;
  const outgoing = isLeft ? low : high;
  const shifted = (): Reg =>
    known === 64n
      ? outgoing
      : b.binary(opcode, s64, outgoing, known === undefined ? b.withConstant(G.AND, amount, 63) : amount);
  const funnelled = (): Reg => b.ternary(isLeft ? G.FSHL : G.FSHR, s64, high, low, amount);
  const fill = (): Reg => (opcode === G.ASHR ? b.withConstant(G.ASHR, high, 63) : b.constant(s64, 0));
  const moved = shifted();
  let halves: Reg[];
  if (known !== undefined) halves = known < 64n ? [moved, funnelled()] : [fill(), moved];
  else {
    const [crossed, filled] = [funnelled(), fill()];
    const isLong = b.test(IntPredicate.ne, b.withConstant(G.AND, amount, 64), 0n);
    halves = [b.select(s64, isLong, filled, moved), b.select(s64, isLong, moved, crossed)];
  }
  b.merge(mi.reg(0), isLeft ? halves : halves.reverse());
};

/** One is below the other if their difference borrows. With their sign bits flipped, so it is for signed ones. */
const comparison: Expansion = (b, mi) => {
  const predicate = mi.object(1, 'predicate');
  const [x, y] = [2, 3].map((i) => b.unmerge(s64, mi.reg(i)));
  const { ult, ugt, ule, slt, sgt } = IntPredicate;
  const constant = b.fn.regs.constant(mi.reg(3));
  if (predicate.isEquality) {
    const difference = b.or(s64, b.xor(s64, x[0], y[0]), b.xor(s64, x[1], y[1]));
    b.compare(predicate, mi.reg(0), difference, b.constant(s64, 0));
  } else if ((predicate === slt && constant === 0n) || (predicate === sgt && constant === -1n))
    b.compare(predicate, mi.reg(0), x[1], y[1]);
  else {
    const { unsigned } = predicate;
    const [left, right] = unsigned === ugt || unsigned === ule ? [y, x] : [x, y];
    const tops = [left[1], right[1]].map((top) =>
      predicate === unsigned ? top : b.withConstant(G.XOR, top, 1n << 63n),
    );
    const [, borrow] = b.pair(G.USUBE, s64, s1, tops[0], tops[1], b.pair(G.USUBO, s64, s1, left[0], right[0])[1]);
    b.resize(G.ZEXT, mi.reg(0), unsigned === ult || unsigned === ugt ? borrow : b.not(s1, borrow));
  }
};

export const pairLegality: LegalityRules = ({ on }) => {
  on(G.MUL).custom(product, { value: s128 });
  on(G.SHL, G.LSHR, G.ASHR).custom(shift, { value: s128 });
  on(G.ICMP).custom(comparison, { source: s128 });
};
