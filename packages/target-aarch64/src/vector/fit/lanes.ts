// What picks, places and reinterprets lanes. Most of it builds nothing, and only says where the lanes are.
import { G, type Instr, IntPredicate, LLT, type Reg, s1, s32, s64 } from '@gisel/core';
import { alignUp, isMask, laneBitsOf, log2, times } from '@gisel/core/target';
import { asType, constantOfLanes, extractLane } from '../build.js';
import type { Lane } from './gather.js';
import { halvesOf } from './resize.js';
import { type Fitting, type Fittings, type Parts, type Selection, type Values, partType, placesIn } from './values.js';

/** Defines `dst` as an integer lane: as a pointer, or as the bit of a mask. */
function fromElement({ b }: Values, dst: Reg, element: Reg): true {
  if (b.typeOf(dst).isPointer) b.cast(dst, element);
  else b.resize(G.ANYEXT, dst, element);
  return true;
}

export function defineAs(v: Values, dst: Reg, lane: Lane): true {
  const { b } = v;
  if (typeof lane === 'object')
    return fromElement(v, dst, extractLane(b, b.typeOf(lane.part).element, lane.part, lane.index));
  if (lane === undefined) b.undef(dst);
  else if (b.typeOf(lane) === b.typeOf(dst)) b.copy(dst, lane);
  else b.cast(dst, lane);
  return true;
}

/** The lanes of `vectors`, one after the other. */
function joined(v: Values, vectors: readonly Reg[]): Selection {
  const bits = v.commonBits(...vectors);
  return { bits, picks: vectors.flatMap((reg) => v.picks(reg, bits)) };
}

const slice = ({ bits, picks }: Selection, start: number, count: number): Selection => ({
  bits,
  picks: picks.slice(start, start + count),
});

const shuffle: Fitting = (v, mi) => {
  const { bits, picks } = joined(v, mi.regs(1, 3));
  return { bits, picks: mi.object(3, 'shuffle-mask').lanes.map((lane) => (lane < 0 ? undefined : picks[lane])) };
};

const insertSubvector: Fitting = (v, mi) => {
  const [{ bits, picks }, { lanes }] = [joined(v, mi.regs(1, 3)), mi.type(0)];
  return { bits, picks: picks.slice(0, lanes).toSpliced(mi.imm(3), mi.type(2).lanes, ...picks.slice(lanes)) };
};

/** The selections of an unmerge into vectors, or nothing for one that reinterprets. */
export function unmerged(v: Values, mi: Instr): Selection[] | undefined {
  const [{ element, lanes }, source] = [mi.type(0), mi.reg(mi.numDefs)];
  if (v.regs.type(source).element !== element) return undefined;
  const whole = joined(v, [source]);
  return times(mi.numDefs, (i) => slice(whole, i * lanes, lanes));
}

/** An index that is not known: which lane it is within its part, and for each part whether it is there. */
function locate({ b }: Values, { lanes, bits }: Parts, index: Reg): { within: Reg; isIn: (part: number) => Reg } {
  const [each, wide] = [partType(lanes, bits).lanes, b.resize(G.ZEXT, s64, index)];
  const chosen = b.lshr(s64, wide, b.constant(s64, log2(each)));
  return {
    within: b.and(s64, wide, b.constant(s64, each - 1)),
    isIn: (part) => b.compare(IntPredicate.eq, s1, chosen, b.constant(s64, part)),
  };
}

const extract: Fitting = (v, mi) => {
  const { b } = v;
  const known = v.regs.constant(mi.reg(2));
  if (known !== undefined)
    return defineAs(v, mi.reg(0), v.picks(mi.reg(1))[Number(BigInt.asUintN(mi.type(2).bits, known))]);
  const parts = v.parts(mi.reg(1));
  const [{ within, isIn }, element] = [locate(v, parts, mi.reg(2)), LLT.scalar(parts.bits)];
  const candidates = parts.regs.map((part) => b.binary(G.EXTRACT_VECTOR_ELT, element, part, within));
  return fromElement(
    v,
    mi.reg(0),
    candidates.reduce((others, each, n) => b.select(element, isIn(n), each, others)),
  );
};

const insert: Fitting = (v, mi) => {
  const { b } = v;
  const known = v.regs.constant(mi.reg(3));
  if (known !== undefined) {
    const [{ bits, picks }, index] = [joined(v, [mi.reg(1)]), Number(BigInt.asUintN(mi.type(3).bits, known))];
    return { bits, picks: picks.map((lane, i) => (i === index ? v.laneOf(mi.reg(2)) : lane)) };
  }
  const parts = v.parts(mi.reg(1));
  const [{ within, isIn }, type] = [locate(v, parts, mi.reg(3)), partType(parts.lanes, parts.bits)];
  const element = isMask(mi.type(2)) ? b.sext(type.element, mi.reg(2)) : asType(b, type.element, mi.reg(2));
  const regs = parts.regs.map((part, n) => {
    const changed = b.ternary(G.INSERT_VECTOR_ELT, type, part, element, within);
    return parts.regs.length === 1 ? changed : b.select(type, isIn(n), changed, part);
  });
  return { lanes: parts.lanes, bits: parts.bits, regs };
};

/** The same bits as lanes of another width. */
function reinterpret({ b }: Values, { regs }: Parts, lanes: number, bits: number): Parts {
  return { lanes, bits, regs: regs.map((part) => asType(b, partType(lanes, bits), part)) };
}

/** Each lane of a mask keeps its own bit, and their sum is the integer. */
function maskToInteger(v: Values, dst: Reg, mask: Reg): true {
  const { b } = v;
  const own = v.parts(mask);
  const groups = own.regs.length === 1 && own.lanes <= own.bits ? own.regs : halvesOf(b, v.parts(mask, 8));
  const [type, whole] = [b.typeOf(groups[0]), LLT.scalar(alignUp(own.lanes, 64))];
  const fields = groups.map((group, n) => {
    const weights = times(type.lanes, (i) => BigInt(n * type.lanes + i < own.lanes) << BigInt(i));
    const sum = b.unary(G.VECREDUCE_ADD, type.element, b.and(type, group, constantOfLanes(b, type, weights)));
    const field = b.resize(G.ZEXT, whole, sum);
    return n === 0 ? field : b.shl(whole, field, b.constant(whole, n * type.lanes));
  });
  b.resize(
    G.ANYEXT,
    dst,
    fields.reduce((low, field) => b.or(whole, low, field)),
  );
  return true;
}

/** A scalar is taken as a vector of words. */
const bitcast: Fitting = (v, mi) => {
  const { b } = v;
  const [[result, source], to, from] = [mi.regs(0), mi.type(0), mi.type(1)];
  if (isMask(from) && to.isScalar) return maskToInteger(v, result, source);
  if (isMask(from) || isMask(to)) return undefined;
  if (to.isVector && from.isVector) return reinterpret(v, v.parts(source), to.lanes, to.elementBits);
  const word = to.bits > 32 ? s64 : s32;
  const whole = LLT.scalar(alignUp(to.bits, word.bits));
  if (to.isVector) {
    const bits = b.resize(G.ANYEXT, whole, source);
    const picks = whole === word ? [bits] : b.unmerge(word, bits);
    const words = whole === s64 ? { lanes: 1, bits: 64, regs: picks } : v.gather({ bits: word.bits, picks });
    return reinterpret(v, words, to.lanes, to.elementBits);
  }
  const parts = reinterpret(v, v.parts(source), whole.bits / word.bits, word.bits);
  const words = whole === s64 ? parts.regs : placesIn(parts).map((lane) => scalarAt(v, word, lane));
  return fromElement(v, result, words.length === 1 ? words[0] : b.merge(whole, words));
};

export function scalarAt(v: Values, type: LLT, lane: Lane): Reg {
  const reg = v.b.regOf(type);
  defineAs(v, reg, lane);
  return reg;
}

export const laneFittings: Fittings = [
  [G.IMPLICIT_DEF, (_, mi) => ({ bits: laneBitsOf(mi.type(0)), picks: times(mi.type(0).lanes, () => undefined) })],
  [G.BUILD_VECTOR, (v, mi) => ({ bits: laneBitsOf(mi.type(0)), picks: mi.regs(1).map((lane) => v.laneOf(lane)) })],
  [G.CONCAT_VECTORS, (v, mi) => joined(v, mi.regs(1))],
  [G.EXTRACT_SUBVECTOR, (v, mi) => slice(joined(v, [mi.reg(1)]), mi.imm(2), mi.type(0).lanes)],
  [G.INSERT_SUBVECTOR, insertSubvector],
  [G.SHUFFLE_VECTOR, shuffle],
  [G.EXTRACT_VECTOR_ELT, extract],
  [G.INSERT_VECTOR_ELT, insert],
  [G.BITCAST, bitcast],
];
