// The integer instructions as formulas. They say of all values what the interpreter says of one.
import { G, InstrFlag, type Opcode, Outcome, type Predicate } from '@gisel/core';
import {
  type Bits,
  all,
  any,
  apply,
  choose,
  compute,
  equal,
  flag,
  isZero,
  join,
  literal,
  not,
  resize,
  slice,
} from './smt.js';

export interface Context {
  /** Of the result. */
  readonly width: number;
  readonly predicate: Predicate | undefined;
  /** Which of its results is meant. */
  readonly result: number;
  /** The condition under which the instruction has the flag. */
  has(flag: InstrFlag): string;
  /** For each source, the condition under which it is poison. */
  readonly poisons: readonly string[];
  /** Bits that may be anything. */
  anything(): Bits;
}

export interface Meaning {
  readonly value: Bits;
  /** When it makes poison of its own. */
  readonly poison?: string;
  /** Poison in a source does not simply spread: `poison` says it all. */
  readonly stopsPoison?: boolean;
  readonly undefinedBehavior?: string;
}

/** An immediate comes as a source too. */
type Encoding = (sources: readonly Bits[], context: Context) => Meaning;

const { NoUnsignedWrap, NoSignedWrap, Exact } = InstrFlag;

const plain =
  (operator: string): Encoding =>
  (sources) => ({ value: compute(operator, ...sources) });

const wrapPoison = (context: Context, wraps: (signed: boolean) => string): string =>
  any(all(context.has(NoUnsignedWrap), wraps(false)), all(context.has(NoSignedWrap), wraps(true)));

function wrapping(operator: string): Encoding {
  return (sources, context) => {
    const value = compute(operator, ...sources);
    const wide = operator === 'bvmul' ? 2 * value.width : value.width + 1;
    const exact = (signed: boolean): Bits => compute(operator, ...sources.map((each) => resize(each, wide, signed)));
    return { value, poison: wrapPoison(context, (signed) => not(equal(exact(signed), resize(value, wide, signed)))) };
  };
}

/** Holds any sum of two amounts, and any width. */
const roomy = (value: Bits): Bits => resize(value, Math.max(value.width, 64) + 1);
const exceeds = (amount: Bits, limit: number): string =>
  apply('bvugt', roomy(amount), literal(limit, roomy(amount).width));

function shift(encode: (a: Bits, by: Bits, context: Context) => Meaning): Encoding {
  return ([a, amount], context) => {
    const { value, poison = 'false' } = encode(a, resize(amount, a.width), context);
    return { value, poison: any(exceeds(amount, a.width - 1), poison) };
  };
}

const right = (signed: boolean): string => (signed ? 'bvashr' : 'bvlshr');
const losesBits = (a: Bits, by: Bits, signed: boolean): string =>
  not(equal(compute(right(signed), compute('bvshl', a, by), by), a));
const least = (width: number): Bits => literal(1n << BigInt(width - 1), width);
const isNegative = (a: Bits): string => apply('bvslt', a, literal(0, a.width));

function shiftRight(signed: boolean): Encoding {
  return shift((a, by, context) => {
    const value = compute(right(signed), a, by);
    return { value, poison: all(context.has(Exact), not(equal(compute('bvshl', value, by), a))) };
  });
}

function saturatingShift(signed: boolean): Encoding {
  return shift((a, by) => {
    const bound = signed
      ? choose(isNegative(a), least(a.width), compute('bvnot', least(a.width)))
      : literal(-1, a.width);
    return { value: choose(losesBits(a, by, signed), bound, compute('bvshl', a, by)) };
  });
}

function division(signed: boolean, wanted: 'div' | 'rem'): Encoding {
  const prefix = signed ? 'bvs' : 'bvu';
  return ([a, b], context) => {
    const overflows = all(equal(b, literal(-1, b.width)), any(context.poisons[0], equal(a, least(a.width))));
    return {
      value: compute(prefix + wanted, a, b),
      poison: wanted === 'div' ? all(context.has(Exact), not(isZero(compute(`${prefix}rem`, a, b)))) : 'false',
      undefinedBehavior: any(context.poisons[1], isZero(b), signed ? overflows : 'false'),
    };
  };
}

function funnel(high: Bits, low: Bits, amount: Bits, leftwards: boolean): Meaning {
  const { width } = high;
  const by = resize(compute('bvurem', roomy(amount), literal(width, roomy(amount).width)), 2 * width);
  return { value: slice(compute(leftwards ? 'bvshl' : 'bvlshr', join(high, low), by), leftwards ? width : 0, width) };
}

function lowBits(a: Bits, count: Bits, signed: boolean): Bits {
  const spare = compute('bvsub', literal(a.width, a.width), resize(count, a.width));
  return compute(right(signed), compute('bvshl', a, spare), spare);
}

function bitField(signed: boolean): Encoding {
  return ([a, offset, count]) => ({
    value: lowBits(compute('bvlshr', a, resize(offset, a.width)), count, signed),
    poison: exceeds(compute('bvadd', roomy(offset), roomy(count)), a.width),
  });
}

const extreme =
  (comparison: string): Encoding =>
  ([a, b]) => ({ value: choose(apply(comparison, a, b), a, b) });

const compare: Encoding = ([a, b], context) => {
  const { domain, outcomes } = context.predicate as Predicate;
  const less = domain === 'signed' ? 'bvslt' : 'bvult';
  const cases = [
    outcomes & Outcome.Less ? apply(less, a, b) : 'false',
    outcomes & Outcome.Equal ? equal(a, b) : 'false',
    outcomes & Outcome.Greater ? apply(less, b, a) : 'false',
  ];
  const poison = all(context.has(InstrFlag.SameSign), isNegative(compute('bvxor', a, b)));
  return { value: flag(any(...cases), context.width), poison };
};

const select: Encoding = ([condition, a, b], { poisons }) => ({
  value: choose(isZero(condition), b, a),
  poison: any(poisons[0], apply('ite', isZero(condition), poisons[2], poisons[1])),
  stopsPoison: true,
});

const offsetPointer: Encoding = ([base, offset], context) => {
  const value = compute('bvadd', base, resize(offset, base.width, true));
  const wide = base.width + 2;
  const wraps = (signed: boolean): string =>
    not(equal(compute('bvadd', resize(base, wide), resize(offset, wide, signed)), resize(value, wide)));
  const staysInside = any(context.has(InstrFlag.NoUnsignedSignedWrap), context.has(InstrFlag.InBounds));
  return { value, poison: any(all(context.has(NoUnsignedWrap), wraps(false)), all(staysInside, wraps(true))) };
};

const truncate: Encoding = ([a], context) => {
  const value = resize(a, context.width);
  return { value, poison: wrapPoison(context, (signed) => not(equal(resize(value, a.width, signed), a))) };
};

const extendAnyhow: Encoding = ([a], context) => {
  const high = compute('bvand', context.anything(), literal(-1n << BigInt(a.width), context.width));
  return { value: compute('bvor', high, resize(a, context.width)) };
};

const cast: Encoding = ([a], { width }) => ({ value: resize(a, width) });

// prettier-ignore
export const ENCODINGS: ReadonlyMap<Opcode, Encoding> = new Map<Opcode, Encoding>([
  [G.IMPLICIT_DEF, (_, context) => ({ value: context.anything() })],
  [G.FREEZE, ([a], context) => ({ value: choose(context.poisons[0], context.anything(), a), stopsPoison: true })],
  [G.SELECT, select],
  [G.ICMP, compare],
  [G.ADD, wrapping('bvadd')], [G.SUB, wrapping('bvsub')], [G.MUL, wrapping('bvmul')],
  [G.UDIV, division(false, 'div')], [G.SDIV, division(true, 'div')],
  [G.UREM, division(false, 'rem')], [G.SREM, division(true, 'rem')],
  [G.UMIN, extreme('bvult')], [G.UMAX, extreme('bvugt')], [G.SMIN, extreme('bvslt')], [G.SMAX, extreme('bvsgt')],
  [G.AND, plain('bvand')], [G.XOR, plain('bvxor')],
  [G.OR, ([a, b], context) => ({
    value: compute('bvor', a, b),
    poison: all(context.has(InstrFlag.Disjoint), not(isZero(compute('bvand', a, b)))),
  })],
  [G.SHL, shift((a, by, context) => ({
    value: compute('bvshl', a, by),
    poison: wrapPoison(context, (signed) => losesBits(a, by, signed)),
  }))],
  [G.LSHR, shiftRight(false)], [G.ASHR, shiftRight(true)],
  [G.USHLSAT, saturatingShift(false)], [G.SSHLSAT, saturatingShift(true)],
  [G.ROTL, ([a, by]) => funnel(a, a, by, true)], [G.ROTR, ([a, by]) => funnel(a, a, by, false)],
  [G.FSHL, ([a, b, by]) => funnel(a, b, by, true)], [G.FSHR, ([a, b, by]) => funnel(a, b, by, false)],
  [G.UBFX, bitField(false)], [G.SBFX, bitField(true)],
  [G.SEXT_INREG, ([a, count]) => ({ value: lowBits(a, count, true) })],
  [G.ANYEXT, extendAnyhow],
  [G.SEXT, ([a], { width }) => ({ value: resize(a, width, true) })],
  [G.ZEXT, ([a], context) => ({
    value: resize(a, context.width),
    poison: all(context.has(InstrFlag.NonNegative), isNegative(a)),
  })],
  [G.TRUNC, truncate],
  [G.PTRTOINT, cast], [G.INTTOPTR, cast], [G.PTR_ADD, offsetPointer],
  [G.MERGE_VALUES, (parts) => ({ value: parts.reduce((low, high) => join(high, low)) })],
  [G.UNMERGE_VALUES, ([a], { result, width }) => ({ value: slice(a, result * width, width) })],
]);
