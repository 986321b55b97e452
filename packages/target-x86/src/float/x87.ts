// A long double is an integer of 80 bits, which visits the x87's stack for one operation at a time.
import { G, IntPredicate, LLT, type Opcode, Outcome, type Reg, s1, s16, s32, s64 } from '@gisel/core';
import type { Expansion, LegalityRules } from '@gisel/core/target';
import { op } from '../instructions/index.js';
import { X87_SUFFIXES } from '../instructions/x87.js';
import { ROUNDING_CONTROL } from './environment.js';
import { giveTo, takeFrom } from './scratch.js';

export const s80 = LLT.scalar(80);

/** The sources are pushed last first, so the first is on top. */
const computing =
  (name: string): Expansion =>
  (b, mi) => {
    for (const source of mi.regs(1).reverse()) giveTo(b, 'FLDT', source);
    b.insert(op(name), []);
    takeFrom(b, 'FSTPT', mi.reg(0));
  };

const suffixOf = ({ bits }: LLT): string => X87_SUFFIXES[bits]?.toUpperCase() ?? '';

const resize: Expansion = (b, mi) => {
  giveTo(b, `FLD${suffixOf(mi.type(1))}`, mi.reg(1));
  takeFrom(b, `FSTP${suffixOf(mi.type(0))}`, mi.reg(0));
};

const fromSigned: Expansion = (b, mi) => {
  giveTo(b, 'FILDLL', b.resize(G.SEXT, s64, mi.reg(1)));
  takeFrom(b, 'FSTPT', mi.reg(0));
};

/** The significand holds any 64 bits, so the sum is exact. */
const fromUnsigned: Expansion = (b, mi) => {
  const x = b.resize(G.ZEXT, s64, mi.reg(1));
  giveTo(b, 'FILDLL', x);
  giveTo(b, 'FADDS', b.select(s32, b.test(IntPredicate.slt, x, 0n), b.fconstant(s32, 2 ** 64), b.fconstant(s32, 0)));
  takeFrom(b, 'FSTPT', mi.reg(0));
};

const toInteger =
  (stem: string): Expansion =>
  (b, mi) => {
    giveTo(b, 'FLDT', mi.reg(1));
    takeFrom(b, stem + (mi.type(0) === s64 ? 'LL' : 'L'), mi.reg(0));
  };

const towardsZero: Expansion = (b, mi) => {
  const control = takeFrom(b, 'FNSTCW', s16);
  giveTo(b, 'FLDCW', b.withConstant(G.OR, control, 3 << ROUNDING_CONTROL));
  toInteger('FISTP')(b, mi);
  giveTo(b, 'FLDCW', control);
};

/** C0, C2 and C3 of the status word, of which unordered numbers set all. */
const CONDITION_CODES = 0x4500n;
const STATUS = new Map([
  [Outcome.Greater, 0n],
  [Outcome.Less, 0x100n],
  [Outcome.Equal, 0x4000n],
  [Outcome.Unordered, CONDITION_CODES],
]);

const compare: Expansion = (b, mi) => {
  const { outcomes } = mi.object(1, 'predicate');
  giveTo(b, 'FLDT', mi.reg(3));
  giveTo(b, 'FLDT', mi.reg(2));
  b.insert(op('FUCOMPP'), []);
  const codes = b.withConstant(G.AND, takeFrom(b, 'FNSTSW', s16), CONDITION_CODES);
  const hits = [...STATUS].flatMap(([outcome, code]): Reg | [] =>
    outcomes & outcome ? b.test(IntPredicate.eq, codes, code) : [],
  );
  b.resize(G.ZEXT, mi.reg(0), hits.length === 0 ? b.constant(s1, 0) : hits.reduce((any, hit) => b.or(s1, any, hit)));
};

const ARITHMETIC: readonly (readonly [name: string, ...Opcode[]])[] = [
  ['FADDP', G.FADD, G.STRICT_FADD],
  ['FSUBP', G.FSUB, G.STRICT_FSUB],
  ['FMULP', G.FMUL, G.STRICT_FMUL],
  ['FDIVP', G.FDIV, G.STRICT_FDIV],
  ['FSQRT', G.FSQRT, G.STRICT_FSQRT],
  ['FRNDINT', G.FRINT],
];

const fitsWord = (type: LLT): boolean => type.isScalar && type.bits <= 64;

export const x87Legality: LegalityRules = ({ on }, subtarget) => {
  const [narrow, toWord] = [[s32, s64], { result: [s32, s64], source: s80 }];
  for (const [name, ...opcodes] of ARITHMETIC) on(...opcodes).custom(computing(name), { value: s80 });
  on(G.FCMP).custom(compare, { source: s80 });
  on(G.FPEXT).custom(resize, { result: s80, source: narrow });
  on(G.FPTRUNC).custom(resize, toWord);
  on(G.SITOFP).custom(fromSigned, { result: s80, source: fitsWord });
  on(G.UITOFP).custom(fromUnsigned, { result: s80, source: fitsWord });
  on(G.FPTOSI).custom(subtarget.has('sse3') ? toInteger('FISTTP') : towardsZero, toWord);
  on(G.FPTOUI).lower({ result: s64, source: s80 });
  on(G.INTRINSIC_LRINT, G.INTRINSIC_LLRINT).custom(toInteger('FISTP'), toWord);
};
