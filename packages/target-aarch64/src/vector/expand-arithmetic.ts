// Operations on native vectors that take several instructions, or that have a better form for narrow sources.
import { G, type Instr, IntPredicate, type LLT, type Opcode, type Predicate, type Reg } from '@gisel/core';
import { type Expansion, type Rewriter, ValueTracker, times } from '@gisel/core/target';
import { asType, concat, constantLanes, constantOfLanes, defOf, half, neon, shuffle, splatConstant } from './build.js';
import { BIT_SELECT } from './opcodes.js';
import { filling } from './types.js';

const halfWidth = (type: LLT): LLT => type.withElementBits(type.elementBits / 2);

/** Gives what builds the D register that `extension` makes `reg` of, if one does. */
function narrowSource(b: Rewriter, reg: Reg, extension: Opcode): (() => Reg) | undefined {
  const [{ regs }, type] = [b.fn, b.typeOf(reg)];
  const [def, narrow] = [defOf(regs, reg), halfWidth(type)];
  if (def?.opcode === extension && def.type(1) === narrow) return () => def.reg(1);
  const lanes = constantLanes(regs, reg);
  const cut = (lane: bigint): bigint => BigInt[extension === G.SEXT ? 'asIntN' : 'asUintN'](narrow.elementBits, lane);
  if (lanes?.every((lane) => BigInt.asUintN(type.elementBits, cut(lane)) === lane))
    return () => constantOfLanes(b, narrow, lanes);
  // It is worth a truncation where there is no other multiplication.
  const isSmall = type.elementBits === 64 && fitsHalf(b, reg, extension);
  return isSmall ? () => b.trunc(narrow, reg) : undefined;
}

function fitsHalf(b: Rewriter, reg: Reg, extension: Opcode): boolean {
  const tracker = ValueTracker.of(b.fn);
  return extension === G.ZEXT ? tracker.knownBits(reg).leadingZeros >= 32 : tracker.signBits(reg) > 32;
}

/** The two sources of `mi` before they were extended, and the letter of that extension. */
function narrowSources(b: Rewriter, mi: Instr): [sign: string, Reg, Reg] | undefined {
  if (mi.type(0).bits < 128 || mi.type(0).elementBits === 8) return undefined;
  for (const [sign, extension] of [
    ['u', G.ZEXT],
    ['s', G.SEXT],
  ] as const) {
    const [x, y] = mi.regs(1).map((reg) => narrowSource(b, reg, extension));
    if (x && y) return [sign, x(), y()];
  }
  return undefined;
}

/** A product of 64 bits is that of the low halves, plus the two crossed ones shifted up. */
export const multiply: Expansion = (b, mi) => {
  const [[result, x, y], type] = [mi.regs(0), mi.type(0)];
  const narrow = narrowSources(b, mi);
  if (narrow) neon(b, `${narrow[0]}mull`, result, narrow[1], narrow[2]);
  else if (type.elementBits < 64) b.keep();
  else {
    const words = filling(128, 32);
    const crossed = b.mul(words, b.bitcast(words, x), shuffle(b, [1, 0, 3, 2], b.bitcast(words, y)));
    const high = b.withConstant(G.SHL, neon(b, 'uaddlp', type, crossed), 32);
    b.add(result, high, neon(b, 'umull', type, b.trunc(halfWidth(type), x), b.trunc(halfWidth(type), y)));
  }
};

export const multiplyHigh: Expansion = (b, mi) => {
  const [[result, x, y], { bits, elementBits }] = [mi.regs(0), mi.type(0)];
  const high = (left: Reg, right: Reg): Reg => {
    const product = neon(b, mi.opcode === G.UMULH ? 'umull' : 'smull', filling(128, 2 * elementBits), left, right);
    return b.trunc(filling(64, elementBits), b.withConstant(G.LSHR, product, elementBits));
  };
  const ofHalves = (isHigh: boolean): Reg => high(half(b, x, isHigh), half(b, y, isHigh));
  b.copy(result, bits === 64 ? high(x, y) : concat(b, ofHalves(false), ofHalves(true)));
};

export const absolute: Expansion = (b, mi) => {
  const difference = defOf(b.fn.regs, mi.reg(1));
  const narrow = difference?.opcode === G.SUB ? narrowSources(b, difference) : undefined;
  if (narrow)
    b.zext(mi.reg(0), b.binary(narrow[0] === 'u' ? G.ABDU : G.ABDS, halfWidth(mi.type(0)), narrow[1], narrow[2]));
  else b.keep();
};

const { sgt, slt, ugt, ult } = IntPredicate;
// prettier-ignore
const FIRST_IF = new Map<Opcode, Predicate>([[G.SMIN, slt], [G.SMAX, sgt], [G.UMIN, ult], [G.UMAX, ugt]]);

export const minMax: Expansion = (b, mi) => {
  const [result, x, y] = mi.regs(0);
  b.insert(BIT_SELECT, [
    result,
    b.insert(G.ICMP, [mi.type(0), FIRST_IF.get(mi.opcode) as Predicate, x, y]).reg(0),
    x,
    y,
  ]);
};

export const absoluteDifference: Expansion = (b, mi) => {
  const [[result, x, y], type] = [mi.regs(0), mi.type(0)];
  const [most, least] = mi.opcode === G.ABDS ? [G.SMAX, G.SMIN] : [G.UMAX, G.UMIN];
  b.sub(result, b.binary(most, type, x, y), b.binary(least, type, x, y));
};

export const popCount: Expansion = (b, mi) => {
  const { bits, elementBits } = mi.type(0);
  let counts = b.unary(G.CTPOP, filling(bits, 8), b.bitcast(filling(bits, 8), mi.reg(1)));
  for (let width = 16; width <= elementBits; width *= 2) counts = neon(b, 'uaddlp', filling(bits, width), counts);
  b.copy(mi.reg(0), counts);
};

export const countTrailingZeros: Expansion = (b, mi) => {
  const [[result, x], type] = [mi.regs(0), mi.type(0)];
  if (type.elementBits < 64) b.unary(G.CTLZ, result, b.unary(G.BITREVERSE, type, x));
  else b.unary(G.CTPOP, result, b.and(type, b.withConstant(G.ADD, x, -1), b.not(type, x)));
};

/** The bytes of each lane, and then perhaps the bits of each byte. */
export const reverse: Expansion = (b, mi) => {
  const { bits, element } = mi.type(0);
  const bytes = filling(bits, 8);
  const swapped = shuffle(
    b,
    times(bytes.lanes, (i) => i ^ (element.bytes - 1)),
    asType(b, bytes, mi.reg(1)),
  );
  b.cast(mi.reg(0), mi.opcode === G.BSWAP ? swapped : b.unary(G.BITREVERSE, bytes, swapped));
};

/** `ushl` shifts right by a negative amount, and gives 0 for one of the whole width. */
export const funnelShift: Expansion = (b, mi) => {
  const [[result, high, ...rest], type] = [mi.regs(0), mi.type(0)];
  const [low, amount] = rest.length === 1 ? [high, rest[0]] : rest;
  const [width, isLeft] = [type.elementBits, mi.opcode === G.ROTL || mi.opcode === G.FSHL];
  const splat = splatConstant(b.fn.regs, amount);
  if (Number.isSafeInteger(splat)) {
    const up = (isLeft ? splat : -splat) & (width - 1);
    if (up === 0) b.copy(result, isLeft ? high : low);
    else b.add(result, b.withConstant(G.SHL, high, up), b.withConstant(G.LSHR, low, width - up));
    return;
  }
  const within = b.withConstant(G.AND, amount, width - 1);
  const up = isLeft ? within : b.sub(type, b.constant(type, width), within);
  b.or(result, neon(b, 'ushl', type, high, up), neon(b, 'ushl', type, low, b.withConstant(G.SUB, up, width)));
};

const signBit = ({ elementBits }: LLT): bigint => 1n << BigInt(elementBits - 1);

export const changeSign: Expansion = (b, mi) => {
  const sign = signBit(mi.type(0));
  b.withConstant(mi.opcode === G.FNEG ? G.XOR : G.AND, mi.reg(1), mi.opcode === G.FNEG ? sign : ~sign, mi.reg(0));
};

export const copySign: Expansion = (b, mi) =>
  b.insert(BIT_SELECT, [mi.reg(0), b.constant(mi.type(0), signBit(mi.type(0))), mi.reg(2), mi.reg(1)]);
