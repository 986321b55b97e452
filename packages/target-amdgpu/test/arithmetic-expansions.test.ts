// Runs what the legalizer makes of each arithmetic operation in the interpreter, beside the operation itself.
import { FloatPredicate, G, IntPredicate, LLT, s1, s16, s32, s64 } from '@gisel/core';
import { POISON, checkLegalization } from '@gisel/core/check';
import { amdgpu } from '@gisel/target-amdgpu';
import { describe, expect, test } from 'vitest';

const samples = process.env.GISEL_THOROUGH ? 1000 : 20;

const s = (bits) => LLT.scalar(bits);
const v = (lanes, bits) => LLT.vector(lanes, s(bits));
const flagOf = (type) => type.withElement(s1);

const INTEGERS = [s(7), s16, s(24), s32, s(48), s64, s(96), s(128), v(2, 8), v(2, 16), v(3, 16), v(2, 32)];
const FLOATS = [s16, s32, s64, v(2, 16)];

const unary = (type) => [type, type];
const binary = (type) => [type, type, type];
const withFlag = (type) => [type, flagOf(type), type, type];

/** The hardware's conversion gives some integer for any number, which an exponential relies on for a NaN. */
const toInteger = (bits) => BigInt(new Float32Array(Uint32Array.of(Number(bits)).buffer)[0] >>> 0);
const totalConversion = ([[bits]]) => [[bits === POISON ? bits : toInteger(bits)]];

/** Each row: the opcodes, the operands of each case, and options for the check. */
const ROWS = [
  ['ADD SUB MUL UMULH SMULH SMIN UMAX ABDS AND XOR SADDSAT UADDSAT SSUBSAT USUBSAT', INTEGERS.map(binary)],
  ['MUL', [s(160), s(256)].map(binary)],
  ['MUL', [5n, 5n << 32n, 5n << 64n, 0n].map((constant) => [s(128), s(128), { type: s(128), constant }])],
  ['UDIV SDIV UREM SREM', [s(7), s(24), s32, s(48), s64, v(2, 16)].map(binary)],
  ['SDIV UREM', [binary(s(128))], { samples: samples / 10 }],
  ['UDIVREM SDIVREM FSHL FSHR', [s16, s32, s64].map((type) => [type, type, type, type])],
  ['SSHLSAT USHLSAT SCMP', INTEGERS.map(binary)],
  // One lane's poison would spread to the other half of its word, so no lanes share one here.
  ['SHL LSHR ASHR', INTEGERS.filter((type) => !type.isVector || type.elementBits === 32).map(binary)],
  ['ROTL ROTR', [s(7), s16, s32, s64, s(128), v(2, 16)].map(binary)],
  ['UADDO USUBO SADDO SSUBO UMULO SMULO', INTEGERS.map(withFlag)],
  ['ABS BITREVERSE CTPOP CTLZ CTTZ CTLZ_ZERO_UNDEF CTTZ_ZERO_UNDEF', INTEGERS.map(unary)],
  ['BSWAP', [s16, s32, s(48), s64, v(3, 16)].map(unary)],
  ['SEXT_INREG', [...INTEGERS.map((type) => [type, type, 5n]), [s(160), s(160), 70n]]],
  ['ICMP', INTEGERS.flatMap((type) => ['eq', 'slt', 'uge'].map((p) => [flagOf(type), IntPredicate[p], type, type]))],

  ['FADD FSUB FMUL FDIV FCOPYSIGN FMINNUM FMAXIMUM FMINIMUM FMAXIMUMNUM', FLOATS.map(binary)],
  ['FMA', FLOATS.map((type) => [type, type, type, type])],
  ['FREM', [s16, s32].map(binary)],
  ['FSQRT FFLOOR FCEIL FRINT INTRINSIC_TRUNC INTRINSIC_ROUND INTRINSIC_ROUNDEVEN', FLOATS.map(unary)],
  ['FMODF', FLOATS.map(binary)],
  ['FLDEXP', [s16, s32, s64].flatMap((type) => [s16, s32, s64].map((exponent) => [type, type, exponent]))],
  ['FFREXP', [s16, s32, s64].map((type) => [type, s32, type])],
  ['FCMP', FLOATS.map((type) => [flagOf(type), FloatPredicate.ult, type, type])],
  ['IS_FPCLASS', FLOATS.map((type) => [flagOf(type), type, 0x191n])],
  ['FLOG FLOG2 FLOG10 FEXP2', [s16, s32].map(unary), { ulps: 2 }],
  ['FEXP FEXP10', [s16, s32].map(unary), { ulps: 2, operations: [[G.FPTOSI, totalConversion]] }],

  ['FPTRUNC', [[s16, s64]]],
  ['FPEXT', [[s64, s16]]],
  ['SITOFP UITOFP', [s16, s32, s64].flatMap((float) => [s1, s16, s(33), s64, s(128)].map((type) => [float, type]))],
  [
    'FPTOSI FPTOUI FPTOSI_SAT FPTOUI_SAT',
    [s16, s32, s64].flatMap((float) => [s16, s(33), s64, s(128)].map((type) => [type, float])),
  ],
  ['LROUND INTRINSIC_LRINT', [s32, s64].map(unary)],
];

// GFX6 without a fast fused multiply-add; 16-bit instructions; packed ones; and no unfused multiply-add.
describe.each(['verde', 'fiji', 'gfx900', 'gfx1030'])('on %s', (cpu) => {
  const pipeline = { target: amdgpu, cpu };
  const cases = ROWS.flatMap(([names, ...rest]) => names.split(' ').map((name) => [name, ...rest]));
  test.each(cases)('G_%s computes what it did', (name, operandLists, options = {}) => {
    for (const operands of operandLists) {
      const coverage = checkLegalization(pipeline, { opcode: G[name], operands }, { samples, ...options });
      expect(coverage).toMatch(/sampled|exhaustive/);
    }
  });
});
