// Whatever value tracking claims of a random computation must be true of every value that the interpreter finds.
import {
  FloatConstant,
  FloatFormats,
  G,
  IntPredicate,
  LLT,
  Pseudo,
  RegFlag,
  formatBody,
  s1,
  s8,
  s16,
  s32,
} from '@gisel/core';
import { Interpreter, POISON } from '@gisel/core/check';
import { ValueTracker } from '@gisel/core/target';
import { expect, test } from 'vitest';
import { emptyFunction } from './support.js';

let state = 1;
const below = (limit: number) => Math.floor(((state = (state * 48271) % 0x7fffffff) / 0x7fffffff) * limit);
const pick = (choices) => choices[below(choices.length)];
const random = (bits: number) => BigInt.asUintN(bits, (BigInt(below(2 ** 20)) << 20n) | BigInt(below(2 ** 20)));
const opcodes = (names: string) => names.split(' ').map((name) => G[name]);

const BINARY = opcodes('ADD SUB MUL AND OR XOR SHL LSHR ASHR UMULH SMULH SMIN SMAX UMIN UMAX ROTL');
const UNARY = opcodes('CTPOP CTLZ CTTZ BITREVERSE ABS FREEZE COPY');

/** Builds a value of `type` from values that `source` gives. */
function integer(b, type: LLT, source) {
  const bits = type.elementBits;
  const sized = (size: number) => source(type.withElementBits(size));
  const small = () => b.constant(type, below(bits + 1));
  const half = type.withElementBits(bits >> 1 || 1);
  const anyShape = [
    () => b.binary(pick(BINARY), type, source(type), source(type)),
    () => b.binary(pick(BINARY), type, source(type), pick([small, () => b.constant(type, random(bits))])()),
    () => b.binary(pick([G.SHL, G.LSHR]), type, b.constant(type, pick([1n, 1n << BigInt(bits - 1)])), source(type)),
    () => b.unary(pick(UNARY), type, source(type)),
    () => b.trunc(type, sized(bits + 1 + below(4))),
    () => b.select(type, source(s1), source(type), source(type)),
  ];
  const wide = [
    () => b.unary(pick([G.ZEXT, G.SEXT, G.ANYEXT]), type, sized(1 + below(bits - 1))),
    () => b.build(pick([G.SEXT_INREG, G.ASSERT_SEXT, G.ASSERT_ZEXT]), [type, source(type), 1 + below(bits - 1)]).reg(0),
  ];
  const pair = type.withLanes(2);
  const scalar = [
    () => b.ternary(pick([G.UBFX, G.SBFX]), type, source(type), small(), pick([small, () => source(type)])()),
    () => b.compare(pick(Object.values(IntPredicate)), type, source(s8), source(s8)),
    () => b.build(pick([G.UADDO, G.SMULO]), [s8, type, source(s8), source(s8)]).reg(1),
    () => pick(b.unmerge(type, pick([() => sized(2 * bits), () => source(pair)])())),
    () => b.binary(G.EXTRACT_VECTOR_ELT, type, source(pair), b.constant(s32, below(2))),
    () => (bits % 2 ? source(type) : b.merge(type, [source(half), source(half)])),
  ];
  const vector = [
    () => b.merge(type, [source(type.element), source(type.element)]),
    () => b.ternary(G.INSERT_VECTOR_ELT, type, source(type), source(type.element), b.constant(s32, below(2))),
    () =>
      b
        .build(G.SHUFFLE_VECTOR, [
          type,
          source(type),
          source(type),
          { kind: 'shuffle-mask', lanes: [below(4), below(4)] },
        ])
        .reg(0),
  ];
  return pick([...anyShape, ...(bits > 1 ? wide : []), ...(type.isVector ? vector : scalar)])();
}

const HALVES = [0, 0x8000, 0x3c00, 0xbc00, 0x7c00, 0xfc00, 0x7e00, 0x7c01, 0xfd00, 1].map(BigInt);

function float(b, type: LLT, source) {
  return pick([
    () => b.fconstant(type, new FloatConstant(FloatFormats.half, pick(HALVES))),
    () => b.unary(pick([G.SITOFP, G.UITOFP]), type, b.trunc(s8, source(type))),
    () => b.unary(pick(opcodes('FNEG FABS FCANONICALIZE FSQRT FSIN FFLOOR')), type, source(type)),
    () => b.unary(G.FPTRUNC, type, b.unary(G.FPEXT, s32, source(type))),
    () => b.binary(pick(opcodes('FADD FMUL FDIV FREM FCOPYSIGN FMINIMUM')), type, source(type), source(type)),
    () => b.binary(pick(opcodes('FMINNUM FMAXNUM FMINNUM_IEEE FMAXNUM_IEEE')), type, source(type), source(type)),
    () => b.select(type, b.trunc(s1, source(type)), source(type), source(type)),
  ])();
}

/** A random computation, what is claimed of it, and the lanes that it gives. */
function trial(build, type: LLT, argument: (bits: number) => bigint) {
  const { module, fn, b } = emptyFunction();
  const entry = b.blank(Pseudo.ABSTRACT_ENTRY);
  const atDepth = (depth: number) => (wanted: LLT) => {
    if (depth > 0 && below(5) > 0) return build(b, wanted, atDepth(depth - 1));
    const reg = b.regOf(wanted);
    entry.addReg(reg, RegFlag.Def);
    return reg;
  };
  const reg = build(b, type, atDepth(below(3)));
  b.insert(Pseudo.ABSTRACT_RETURN, [reg]);
  const interpreter = new Interpreter(module, { choose: random });
  const types = entry.regs(0).map((each) => b.typeOf(each));
  const args = () => types.map(({ lanes, elementBits }) => Array.from({ length: lanes }, () => argument(elementBits)));
  const lanes = Array.from({ length: 24 }, () => interpreter.call(fn, args())[0]).flat();
  return { known: ValueTracker.of(fn), reg, lanes: lanes.filter((lane) => lane !== POISON), why: () => formatBody(fn) };
}

test('known bits, sign bits and powers of two', () => {
  const claims = { bits: 0, signs: 0, powers: 0 };
  for (let i = 0; i < 4000; i++) {
    const type = LLT.vector(pick([1, 1, 2]), LLT.scalar(pick([2, 3, 4, 6, 32])));
    const { known, reg, lanes, why } = trial(integer, type, (bits) => random(pick([bits, bits, Math.min(bits, 3)])));
    const [{ zeros, ones }, signBits, isPower] = [known.knownBits(reg), known.signBits(reg), known.isPowerOfTwo(reg)];
    const bits = type.elementBits;
    const isTrue = (lane: bigint) =>
      (lane & (zeros | ones)) === ones &&
      BigInt.asIntN(bits - signBits + 1, lane) === BigInt.asIntN(bits, lane) &&
      (!isPower || (lane > 0n && (lane & (lane - 1n)) === 0n));
    const wrong = lanes.find((lane) => !isTrue(lane));
    if (wrong !== undefined) expect.fail(`${why()} gives ${wrong}: not ${[zeros, ones, signBits, isPower].join()}`);
    claims.bits += Number((zeros | ones) !== 0n);
    claims.signs += Number(signBits > 1);
    claims.powers += Number(isPower);
  }
  for (const count of Object.values(claims)) expect(count).toBeGreaterThan(100);
});

test('never NaN', () => {
  let claims = 0;
  for (let i = 0; i < 1500; i++) {
    const { known, reg, lanes, why } = trial(float, s16, () => pick(HALVES));
    const values = lanes.map((lane) => new FloatConstant(FloatFormats.half, lane));
    if (known.isNeverNaN(reg) && values.some(({ isNaN }) => isNaN)) expect.fail(`${why()} gives a NaN`);
    if (known.isNeverNaN(reg, true) && values.some((each) => each.isSignalingNaN)) expect.fail(`${why()} signals`);
    claims += Number(known.isNeverNaN(reg));
  }
  expect(claims).toBeGreaterThan(100);
});
