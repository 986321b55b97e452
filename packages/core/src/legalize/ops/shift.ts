// Shifts, and the fields that pairs of them cut out.
import type { Expansion, Rewriter } from '../../contracts/rewriter.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { LLT } from '../../ir/llt.js';
import type { Opcode } from '../../ir/opcode.js';
import { IntPredicate } from '../../ir/predicate.js';
import type { Reg } from '../../ir/register.js';
import { alignUp } from '../../support/math.js';
import { cutEvenly } from '../parts.js';
import { type Family, type Retyping, needs, recipes } from '../recipe.js';
import { checkQuadraticWidth } from './quadratic.js';
import { anyExtended, signExtended, truncated, zeroExtended } from './uniform.js';

type Halves = readonly [low: Reg, high: Reg];

/** Bits leave one half of a shifted value, the giver, and enter the other, the taker. */
class HalvedShift {
  private readonly opcode: Opcode;
  private readonly isLeft: boolean;
  private readonly half: LLT;
  private readonly amount: Reg;

  constructor(
    private readonly b: Rewriter,
    private readonly mi: Instr,
  ) {
    this.opcode = mi.opcode;
    this.isLeft = mi.opcode === G.SHL;
    this.half = LLT.scalar(mi.type(0).bits / 2);
    this.amount = mi.reg(2);
  }

  byConstant(amount: number): Halves {
    const { b, half, opcode } = this;
    const [low, high] = cutEvenly(b, this.mi.reg(1), half);
    if (amount === 0) return [low, high];
    if (amount > 2 * half.bits) {
      const fill = this.fill(high);
      return [fill, fill];
    }
    if (amount >= half.bits) {
      const moved = (giver: Reg): Reg => (amount === half.bits ? giver : this.shift(opcode, giver, amount - half.bits));
      return this.isLeft ? [this.fill(high), moved(low)] : [moved(high), this.fill(high)];
    }
    const rest = half.bits - amount;
    if (this.isLeft) {
      return [
        this.shift(G.SHL, low, amount),
        b.or(half, this.shift(G.SHL, high, amount), this.shift(G.LSHR, low, rest)),
      ];
    }
    return [
      b.or(half, this.shift(G.LSHR, low, amount), this.shift(G.SHL, high, rest)),
      this.shift(opcode, high, amount),
    ];
  }

  /** Computes the results for a short and for a long shift, and selects. */
  byRegister(): Halves {
    const { b, half, opcode, amount, isLeft } = this;
    const type = b.typeOf(amount);
    const size = b.constant(type, half.bits);
    const [low, high] = cutEvenly(b, this.mi.reg(1), half);
    const [giver, taker] = isLeft ? [low, high] : [high, low];
    const beyond = b.sub(type, amount, size);
    const rest = b.sub(type, size, amount);
    const zero = b.constant(type, 0);
    const isShort = b.test(IntPredicate.ult, amount, size);
    // With no shift at all, the crossing bits would be shifted by a whole half.
    const isZero = b.test(IntPredicate.eq, amount, zero);
    const giverIfShort = b.binary(opcode, half, giver, amount);
    const takerIfShort = b.or(
      half,
      b.lshr(half, low, isLeft ? rest : amount),
      b.shl(half, high, isLeft ? amount : rest),
    );
    const giverIfLong = this.fill(high);
    const takerIfLong = b.binary(opcode, half, giver, beyond);
    const newGiver = (): Reg => b.select(half, isShort, giverIfShort, giverIfLong);
    const newTaker = (): Reg => b.select(half, isZero, taker, b.select(half, isShort, takerIfShort, takerIfLong));
    return isLeft ? [newGiver(), newTaker()] : [newTaker(), newGiver()];
  }

  /** What is shifted in. */
  private fill(high: Reg): Reg {
    return this.opcode === G.ASHR ? this.shift(G.ASHR, high, this.half.bits - 1) : this.b.constant(this.half, 0);
  }

  private shift(opcode: Opcode, value: Reg, amount: number): Reg {
    return this.b.binary(opcode, this.half, value, this.b.constant(this.b.typeOf(this.amount), amount));
  }
}

/** Goes to halves, whatever part was asked for: they are narrowed in their turn. */
const narrowValue: Retyping = (b, mi) => {
  needs(mi.type(0).isScalar && mi.type(0).bits % 2 === 0, 'a scalar of even size');
  const amount = b.unsignedConstant(mi.reg(2));
  if (amount === undefined) checkQuadraticWidth(mi, 'a variable shift');
  const shift = new HalvedShift(b, mi);
  b.merge(mi.reg(0), amount === undefined ? shift.byRegister() : shift.byConstant(Number(amount)));
};

const lowerSignExtension: Expansion = (b, mi) => {
  const type = mi.type(0);
  const room = b.constant(type, type.elementBits - mi.imm(2));
  b.ashr(mi.reg(0), b.shl(b.regOf(type), mi.reg(1), room), room);
};

const narrowSignExtension: Retyping = (b, mi, part, role) => {
  const bits = mi.imm(2);
  if (bits < part.elementBits) {
    b.convertSource(mi, 1, part, G.TRUNC);
    b.convertResult(mi, 0, part, G.SEXT);
    return;
  }
  if (mi.type(0).bits % part.bits !== 0) {
    anyExtended(b, mi, LLT.scalar(alignUp(mi.type(0).bits, part.bits)), role);
    return;
  }
  const all = cutEvenly(b, mi.reg(1), part);
  const signPosition = b.constant(part, part.elementBits - 1);
  const top = Math.ceil(bits / part.bits) - 1;
  if (bits % part.bits !== 0) all[top] = b.sextInReg(part, all[top], bits % part.bits);
  if (top + 1 < all.length) all.fill(b.ashr(part, all[top], signPosition), top + 1);
  b.merge(mi.reg(0), all);
};

/** Raises the field to the top, then brings it down. */
const lowerBitField: Expansion = (b, mi) => {
  const [result, value, start, width] = mi.regs(0);
  const amount = mi.type(2);
  const room = b.sub(amount, b.constant(amount, mi.type(0).elementBits), width);
  b.binary(mi.opcode === G.SBFX ? G.ASHR : G.LSHR, result, b.shl(mi.type(0), value, b.sub(amount, room, start)), room);
};

const narrow = { value: narrowValue, amount: truncated };

export const shifts: Family = [
  recipes([G.SHL], { widen: { value: anyExtended, amount: zeroExtended }, narrow }),
  recipes([G.LSHR], { widen: zeroExtended, narrow }),
  recipes([G.ASHR], { widen: { value: signExtended, amount: zeroExtended }, narrow }),
  recipes([G.SEXT_INREG], { widen: anyExtended, narrow: narrowSignExtension, lower: lowerSignExtension }),
  recipes([G.SBFX, G.UBFX], {
    widen: { value: anyExtended, amount: zeroExtended },
    narrow: { amount: truncated },
    lower: lowerBitField,
  }),
];
