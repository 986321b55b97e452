// Comparisons, selects, and all else that has a vector of `i1` for a source or a result.
import {
  FloatPredicate,
  G,
  type Instr,
  InstrFlag,
  IntPredicate,
  LLT,
  type Predicate,
  type Reg,
  s32,
  s64,
} from '@gisel/core';
import { allOnes, isMask, laneBitsOf, partCount, times } from '@gisel/core/target';
import { COMPARE_PREDICATES } from '../instructions/float.js';
import { computesFloats, floatStem } from './arithmetic.js';
import { compare, shiftBy, signs } from './integers.js';
import type { Packed } from './resize.js';
import { REGISTER_BITS } from './sse.js';
import type { Lowering, Lowerings, Vectors } from './values.js';

const integerComparison: Lowering = (v, mi) => {
  if (isMask(mi.type(2)) || !isMask(mi.type(0))) return undefined;
  const predicate = mi.object(1, 'predicate');
  const isSigned =
    predicate.domain === 'signed' ||
    mi.has(InstrFlag.SameSign) ||
    mi.regs(2).every((reg) => v.rangeOf(reg).leadingZeros > 0);
  const [x, y] = mi.regs(2).map((reg) => v.packed(reg));
  const masks = x.parts.map((part, i) => compare(v, x.bits, predicate, part, y.parts[i], isSigned));
  return { bits: x.bits, parts: masks.map(([mask]) => mask), isInverted: masks[0][1] };
};

const { oeq, olt, uno, une, ord, one, ueq } = FloatPredicate;

const floatComparison: Lowering = (v, mi) => {
  const predicate = mi.object(1, 'predicate');
  const isConstant = predicate === FloatPredicate.true || predicate === FloatPredicate.false;
  if (!computesFloats(v, mi.type(2).elementBits) || !isMask(mi.type(0)) || isConstant) return undefined;
  return v.map(mi.regs(2), (bits, x, y) => {
    const test = (each: Predicate): Reg =>
      COMPARE_PREDICATES.includes(each)
        ? v.withImmediate(floatStem('CMP', bits), COMPARE_PREDICATES.indexOf(each), x, y)
        : v.withImmediate(floatStem('CMP', bits), COMPARE_PREDICATES.indexOf(each.swapped), y, x);
    if (predicate === one) return v.and(test(une), test(ord));
    return predicate === ueq ? v.or(test(oeq), test(uno)) : test(predicate);
  });
};

/** `x < y ? x : y` is just what `minps` does. */
function floatMinMax(v: Vectors, mi: Instr): Packed | undefined {
  const [, condition, ifTrue, ifFalse] = mi.regs(0);
  const test = v.defOf(condition);
  if (test?.opcode !== G.FCMP || !computesFloats(v, mi.type(0).elementBits)) return undefined;
  const isInOrder = test.reg(2) === ifTrue && test.reg(3) === ifFalse;
  if (!isInOrder && !(test.reg(2) === ifFalse && test.reg(3) === ifTrue)) return undefined;
  const predicate = isInOrder ? test.object(1, 'predicate') : test.object(1, 'predicate').swapped;
  if (predicate !== olt && predicate !== olt.swapped) return undefined;
  return v.map([ifTrue, ifFalse], (bits, x, y) => v.op(floatStem(predicate === olt ? 'MIN' : 'MAX', bits), x, y));
}

function conditionOf(v: Vectors, condition: Reg, bits: number, count: number): Packed {
  if (v.b.typeOf(condition).isVector) return v.mask(condition, bits);
  const lane = v.laneOf(condition, 32);
  const [part] = v.fromLanes(
    32,
    times(4, () => lane),
  ).parts;
  return { bits, parts: times(count, () => part) };
}

const select: Lowering = (v, mi) => {
  const [, condition, ...sources] = mi.regs(0);
  if (!isMask(mi.type(1))) return undefined;
  const bits = v.commonBits(...sources);
  const { parts, isInverted } = conditionOf(v, condition, bits, partCount(mi.type(0).lanes, bits));
  const [x, y] = (isInverted ? sources.reverse() : sources).map((reg) => v.plain(reg, bits).parts);
  return floatMinMax(v, mi) ?? { bits, parts: parts.map((mask, i) => v.select(mask, x[i], y[i])) };
};

/** By De Morgan's laws, so that no inverted mask need be put right. */
const logic =
  (isOr: boolean): Lowering =>
  (v, mi) => {
    const bits = v.commonBits(...mi.regs(1));
    const [x, y] = mi.regs(1).map((reg) => v.mask(reg, bits));
    // An `or` is the inverse of the `and` of the inverses.
    const [flipsX, flipsY] = [x, y].map(({ isInverted = false }) => isInverted !== isOr);
    const combine = (p: Reg, q: Reg): Reg =>
      flipsX === flipsY ? (flipsX ? v.or(p, q) : v.and(p, q)) : flipsX ? v.op('PANDN', p, q) : v.op('PANDN', q, p);
    return {
      bits,
      parts: x.parts.map((part, i) => combine(part, y.parts[i])),
      isInverted: (flipsX && flipsY) !== isOr,
    };
  };

const xor: Lowering = (v, mi) => {
  const bits = v.commonBits(...mi.regs(1));
  const [x, y] = mi.regs(1).map((reg) => v.mask(reg, bits));
  if (v.splatConstant(mi.reg(2)) === -1n) return { ...x, isInverted: !x.isInverted };
  return {
    bits,
    parts: x.parts.map((part, i) => v.xor(part, y.parts[i])),
    isInverted: !x.isInverted !== !y.isInverted,
  };
};

const signExtension: Lowering = (v, mi) => v.plain(mi.reg(1), mi.type(0).elementBits);

const zeroExtension: Lowering = (v, mi) => {
  const { bits, parts, isInverted } = v.mask(mi.reg(1), mi.type(0).elementBits);
  return { bits, parts: parts.map((part) => v.op(isInverted ? 'PANDN' : 'PAND', part, v.splat(bits, 1n))) };
};

const lowestBits: Lowering = (v, mi) =>
  v.map([mi.reg(1)], (bits, x) => signs(v, bits, shiftBy(v, 'PSLL', bits, x, bits - 1)));

const SIGN_GATHERERS: Readonly<Record<number, string>> = { 8: 'PMOVMSKB_rx', 32: 'MOVMSKPS_rx', 64: 'MOVMSKPD_rx' };

/** The lanes of a mask as the low bits of a generic integer, whose other bits may be anything. */
function bitsOfMask(v: Vectors, reg: Reg): Reg {
  const { b } = v;
  const [{ lanes }, own] = [b.typeOf(reg), v.commonBits(reg)];
  const { bits, parts, isInverted } = v.mask(reg, own !== 16 && lanes * own <= REGISTER_BITS ? own : 8);
  const type = lanes <= 32 ? s32 : LLT.scalar(Math.max(s64.bits, lanes));
  const all = parts
    .map((part) => b.resize(G.ZEXT, type, b.copy(s32, v.insert(SIGN_GATHERERS[bits], part).reg(0))))
    .reduce((low, high, i) => b.or(type, low, b.shl(type, high, b.constant(type, 16 * i))));
  return isInverted ? b.xor(type, all, b.constant(type, allOnes(lanes))) : all;
}

/** Each lane gets the byte that has its bit, and tests that. */
function maskOfBits(v: Vectors, integer: Reg, type: LLT): Packed | undefined {
  const { b } = v;
  const bits = laneBitsOf(type);
  if (type.lanes > 64) return undefined;
  const [part] = v.fromLanes(64, [b.resize(G.ANYEXT, s64, integer)]).parts;
  const laneAt = (byte: number): number => Math.floor((8 * byte) / bits);
  const size = (type.lanes * bits) / 8;
  const bytes = v.fromLanes(
    8,
    times(size, (i) => ({ part, index: laneAt(i) >> 3 })),
  );
  const tests = v.fromLanes(
    8,
    times(size, (i) => 1n << BigInt(laneAt(i) & 7)),
  ).parts;
  return { bits, parts: bytes.parts.map((each, i) => v.op('PCMPEQB', v.and(each, tests[i]), tests[i])) };
}

const bitcast: Lowering = (v, mi) => {
  if (mi.type(1).isScalar) return maskOfBits(v, mi.reg(1), mi.type(0));
  if (!mi.type(0).isScalar) return undefined;
  v.b.resize(G.ANYEXT, mi.reg(0), bitsOfMask(v, mi.reg(1)));
  return true;
};

const reduction =
  (wantsAll: boolean): Lowering =>
  (v, mi) => {
    const { b } = v;
    if (!isMask(mi.type(0))) return undefined;
    const all = bitsOfMask(v, mi.reg(1));
    const [type, lanes] = [b.typeOf(all), allOnes(mi.type(1).lanes)];
    const own = b.and(type, all, b.constant(type, lanes));
    b.compare(wantsAll ? IntPredicate.eq : IntPredicate.ne, mi.reg(0), own, b.constant(type, wantsAll ? lanes : 0));
    return true;
  };

/** A lane that was poison may hold a mixture of bits. */
const freeze: Lowering = (v, mi) => {
  const opcode = v.defOf(mi.reg(1))?.opcode;
  return opcode === G.ICMP || opcode === G.FCMP
    ? v.packed(mi.reg(1))
    : v.map([mi.reg(1)], (bits, x) => signs(v, bits, x));
};

/** They take masks and other vectors alike. */
export const conditionLowerings: Lowerings = [
  [G.ICMP, integerComparison],
  [G.FCMP, floatComparison],
  [G.SELECT, select],
];

/** For an instruction that has a mask among its operands. */
export const maskLowerings: Lowerings = [
  [G.AND, logic(false)],
  [G.OR, logic(true)],
  [G.XOR, xor],
  [G.SEXT, signExtension],
  [G.ANYEXT, signExtension],
  [G.ZEXT, zeroExtension],
  [G.TRUNC, lowestBits],
  [G.BITCAST, bitcast],
  [G.FREEZE, freeze],
  [G.VECREDUCE_AND, reduction(true)],
  [G.VECREDUCE_OR, reduction(false)],
];
