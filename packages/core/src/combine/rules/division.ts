// Division is slow: it becomes shifts or a multiplication where the divisor allows, and is otherwise done only once.
import { G } from '../../ir/generic-opcodes.js';
import { InstrFlag } from '../../ir/instr.js';
import { type LLT, s16, s32, s64 } from '../../ir/llt.js';
import type { Opcode } from '../../ir/opcode.js';
import type { Reg } from '../../ir/register.js';
import * as E from '../../pattern/expression.js';
import { type Guard, type RewriteSpec, combine, combineGroup } from '../../contracts/combine-rules.js';
import type { Site } from '../../contracts/combine-site.js';
import type { Node } from '../../pattern/term.js';
import { add, and, ashr, lshr, op, sext, where, zext } from '../../pattern/terms.js';
import { holdSameValue } from '../../pattern/values.js';
import { bitLength, trailingZeros } from '../../support/math.js';
import { DIVISIONS, c, inner, isVector, v2s32, x, y } from './slots.js';

/**
 * The least `shift` for which `n * factor >> shift` is `n / divisor` for every n below 2^`bits`, and no less than
 * `least`. Granlund and Montgomery show that it is enough for `factor * divisor` to exceed 2^shift by 2^(shift - bits).
 */
function reciprocal(divisor: bigint, bits: number, least: number): { factor: bigint; shift: number } {
  for (let shift = least; ; shift++) {
    const power = 1n << BigInt(shift);
    const factor = power / divisor + 1n;
    if (factor * divisor - power <= 1n << BigInt(shift - bits)) return { factor, shift };
  }
}

/** Builds operations on one type, whose second source may be a number. */
class Arithmetic {
  readonly type: LLT;
  readonly bits: number;

  constructor(private readonly site: Site) {
    this.type = site.resultType;
    this.bits = this.type.elementBits;
  }

  apply(opcode: Opcode, a: Reg, b: Reg | bigint): Reg {
    const builder = this.site.b;
    return builder.binary(opcode, this.type, a, typeof b === 'bigint' ? builder.constant(this.type, b) : b);
  }

  shift(opcode: Opcode, value: Reg, amount: number): Reg {
    const { b } = this.site;
    return amount === 0
      ? value
      : b.binary(opcode, this.type, value, b.constant(this.site.amountType(this.type), amount));
  }
}

function unsignedQuotient(a: Arithmetic, n: Reg, divisor: bigint, activeBits: number): Reg {
  const { factor, shift } = reciprocal(divisor, activeBits, a.bits);
  const twos = trailingZeros(divisor);
  if (divisor === 1n << BigInt(twos)) return a.shift(G.LSHR, n, twos);
  if (bitLength(factor) <= a.bits) return a.shift(G.LSHR, a.apply(G.UMULH, n, factor), shift - a.bits);
  if (twos > 0) return unsignedQuotient(a, a.shift(G.LSHR, n, twos), divisor >> BigInt(twos), activeBits - twos);
  // The factor has one bit too many. That bit adds n to the high product: halve their sum without overflow.
  const high = a.apply(G.UMULH, n, factor);
  const half = a.apply(G.ADD, a.shift(G.LSHR, a.apply(G.SUB, n, high), 1), high);
  return a.shift(G.LSHR, half, shift - a.bits - 1);
}

function signedQuotient(a: Arithmetic, n: Reg, magnitude: bigint): Reg {
  const twos = trailingZeros(magnitude);
  if (magnitude === 1n << BigInt(twos)) {
    const bias = a.shift(G.LSHR, a.shift(G.ASHR, n, a.bits - 1), a.bits - twos);
    return a.shift(G.ASHR, a.apply(G.ADD, n, bias), twos);
  }
  const { factor, shift } = reciprocal(magnitude, a.bits - 1, a.bits);
  const high = a.apply(G.SMULH, n, factor);
  const floor = a.shift(G.ASHR, bitLength(factor) < a.bits ? high : a.apply(G.ADD, high, n), shift - a.bits);
  return a.apply(G.ADD, floor, a.shift(G.LSHR, floor, a.bits - 1));
}

function byConstant(opcode: Opcode): RewriteSpec {
  const signed = opcode === G.SDIV || opcode === G.SREM;
  const magnitudeOf = (site: Site): bigint => {
    const value = site.big(c);
    return signed ? (value < 0n ? -value : value) : BigInt.asUintN(site.resultType.elementBits, value);
  };
  return {
    match: op(opcode, [x, c]),
    when: [
      (site) => site.stage === 'beforeLegalize' && magnitudeOf(site) > 1n && !site.fn.symbol.attributes.has('minsize'),
    ],
    apply(site) {
      const a = new Arithmetic(site);
      const n = site.reg(x);
      const magnitude = magnitudeOf(site);
      const activeBits = Math.max(1, bitLength(site.known.knownBits(n).max));
      const quotient = signed ? signedQuotient(a, n, magnitude) : unsignedQuotient(a, n, magnitude, activeBits);
      if (opcode === G.SREM || opcode === G.UREM) site.b.sub(site.result, n, a.apply(G.MUL, quotient, magnitude));
      else if (signed && site.big(c) < 0n) site.b.sub(site.result, site.b.constant(a.type, 0), quotient);
      else site.forward(site.result, quotient);
      return site.done();
    },
    examples: [op(opcode, [x, 3]), ...[7, 14, 16, 641, -7, -(2 ** 31)].map((divisor) => op(opcode, [x, divisor]))],
  };
}

/** Each division searches the readers of its dividend. */
const MOST_READERS = 256;

/** A quotient and the remainder of the same division, in one block, become one instruction where the first was. */
function shared(divide: Opcode, remainder: Opcode, both: Opcode): RewriteSpec {
  return {
    match: op(divide, [x, y]),
    when: [(site) => site.mayBuild(both, [site.resultType])],
    apply(site) {
      const { root, fn } = site;
      if (fn.regs.useCount(root.reg(1)) > MOST_READERS) return false;
      const partner = fn.regs
        .users(root.reg(1))
        .find(
          (mi) =>
            mi.opcode === remainder &&
            mi.block === root.block &&
            mi.reg(1) === root.reg(1) &&
            holdSameValue(fn.regs, mi.reg(2), root.reg(2)),
        );
      if (!partner) return false;
      const first = root.block.comesBefore(root, partner) ? root : partner;
      site.b.before(first).insert(both, [root.reg(0), partner.reg(0), first.reg(1), first.reg(2)]);
      partner.erase();
      return site.done();
    },
    examples: [add(op(divide, [x, y]), op(remainder, [x, y])), add(op(remainder, [x, y]), op(divide, [x, y]))],
  };
}

/** Leaves room for one more sign bit, so that the least number divided by -1 does not overflow. */
function inOneWord(opcode: Opcode): RewriteSpec {
  const signed = opcode === G.SDIV || opcode === G.SREM;
  const fits = (slot: typeof x, spare: number): Guard =>
    signed ? E.signBits(slot).gt(32 + spare) : E.activeBits(slot).le(32);
  const extended = (slot: typeof x, type: LLT): Node => (signed ? sext : zext)(where(slot, { type }), { type: s64 });
  return {
    match: op(opcode, [where(x, { type: s64 }), y]),
    when: [(site) => site.stage === 'beforeLegalize', fits(x, 1), fits(y, 0)],
    apply(site) {
      const { b } = site;
      const narrow = b.binary(opcode, s32, b.trunc(s32, site.reg(x)), b.trunc(s32, site.reg(y)));
      b.unary(signed ? G.SEXT : G.ZEXT, site.result, narrow);
      return site.done();
    },
    examples: [op(opcode, [extended(x, s16), extended(y, s32)]), op(opcode, [extended(x, s16), extended(y, s16)])],
  };
}

/** Lanes with different constant divisors each get their own sequence. */
function laneByLane(opcode: Opcode): RewriteSpec {
  return {
    match: op(opcode, [where(x, { type: isVector }), op(G.BUILD_VECTOR, [], { as: inner })]),
    when: [(site) => site.stage === 'beforeLegalize' && !site.fn.symbol.attributes.has('minsize')],
    apply(site) {
      const { b, fn, root } = site;
      const divisors = site.instr(inner).regs(1);
      const values = new Set(divisors.map((divisor) => fn.regs.constant(divisor)));
      if (values.size === 1 || values.has(undefined)) return false;
      const { element } = site.resultType;
      const lanes = b.unmerge(element, site.reg(x));
      b.merge(
        site.result,
        lanes.map((lane, i) => b.binary(opcode, element, lane, divisors[i], root.flags)),
      );
      return site.done();
    },
    examples: [op(opcode, [where(x, { type: v2s32 }), op(G.BUILD_VECTOR, [7, 16], { type: v2s32 })])],
  };
}

export const smallerDivisions = combineGroup('smaller_division_combines', () => [
  combine('divide_in_one_word', DIVISIONS.map(inOneWord)),
  combine('divide_lane_by_lane', DIVISIONS.map(laneByLane)),
]);

export const division = combineGroup('division_combines', () => {
  const log = E.trailingZeros(E.unsigned(c));
  const isPowerOfTwo = E.popCount(E.unsigned(c)).eq(1);
  return [
    combine('urem_by_power_of_two', {
      match: op(G.UREM, [x, y]),
      when: [E.knownPowerOfTwo(y)],
      build: and(x, add(y, -1)),
    }),
    combine(
      'divide_by_power_of_two',
      { match: op(G.UDIV, [x, c]), when: [isPowerOfTwo], build: lshr(x, log, { keep: InstrFlag.Exact }) },
      {
        match: op(G.SDIV, [x, c], { flags: InstrFlag.Exact }),
        when: [isPowerOfTwo, E.signed(c).gt(0)],
        build: ashr(x, log, { keep: InstrFlag.Exact }),
      },
    ),
    combine('divide_by_constant', DIVISIONS.map(byConstant)),
    combine('share_division', shared(G.SDIV, G.SREM, G.SDIVREM), shared(G.UDIV, G.UREM, G.UDIVREM)),
  ];
});
