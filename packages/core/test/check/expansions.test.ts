// What the legalizer makes of each opcode, on types that MIPS lacks, against the interpreter.
import { FloatPredicate, G, InstrFlag, IntPredicate, LLT, Ordering, s1, s8, s16, s32, s64, s128 } from '@gisel/core';
import { Counterexample, checkLegalization } from '@gisel/core/check';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';

const PIPELINES = [
  { target: mips, triple: 'mipsel-linux-gnu', optLevel: 0 },
  { target: mips, triple: 'mips-linux-gnu', cpu: 'mips32r2' },
];
const samples = process.env.GISEL_THOROUGH ? 1024 : 24;

const { Disjoint, Exact, NoSignedWrap, NoUnsignedWrap, NonNegative, SameSign } = InstrFlag;
const s = (bits: number) => LLT.scalar(bits);
const p0 = LLT.pointer(0, 32);
const INTEGERS = [s1, s(3), s(24), s32, s(33), s64, s(100), LLT.vector(3, s(5))];
/** As llc does, MIPS leaves the rest of the last byte undefined in a store of 33 to 63 bits. */
const STORED = INTEGERS.filter((type) => type !== s(33));
const FLOATS = [s16, s32, s64, s128, LLT.vector(2, s32)];
const flagOf = (type: LLT) => type.withElement(s1);

const grid = (names: string, types, shape) =>
  names.split(' ').flatMap((name) => types.map((type) => ({ opcode: G[name], ...withOperands(shape(type)) })));
const withOperands = (shape) => (Array.isArray(shape) ? { operands: shape } : shape);
const pairs = (first, second) => first.flatMap((a) => second.map((b) => [a, b]));
const access = (type: LLT, value: LLT, baseAlign: number) => ({ operands: [value, p0], memory: { type, baseAlign } });
const atomic = (...operands) => ({ operands, memory: { ordering: Ordering.Monotonic } });
const scalars = INTEGERS.filter(({ isScalar }) => isScalar);

// prettier-ignore
const FAMILIES = {
  arithmetic: [
    ...grid('ADD SUB MUL AND OR XOR SMULH UMULH SDIV UDIV SREM UREM SMIN SMAX UMIN UMAX ABDS ABDU', INTEGERS, (t) => [t, t, t]),
    ...grid('UADDSAT SADDSAT USUBSAT SSUBSAT', INTEGERS, (t) => [t, t, t]),
    ...grid('SDIVREM UDIVREM', [s(3), s64], (t) => [t, t, t, t]),
    ...grid('UADDO SADDO USUBO SSUBO UMULO SMULO', INTEGERS, (t) => [t, flagOf(t), t, t]),
    ...grid('UADDE SADDE USUBE SSUBE', INTEGERS, (t) => [t, flagOf(t), t, t, flagOf(t)]),
    ...grid('ICMP', pairs(INTEGERS, Object.values(IntPredicate)), ([t, predicate]) => [flagOf(t), predicate, t, t]),
    ...grid('SCMP UCMP', INTEGERS, (t) => [t.withElement(s8), t, t]),
    ...grid('SELECT', INTEGERS, (t) => [t, flagOf(t), t, t]),
  ],
  bits: [
    ...grid('SHL LSHR ASHR ROTL ROTR USHLSAT SSHLSAT', INTEGERS, (t) => [t, t, t]),
    ...grid('SHL LSHR ASHR ROTL', pairs([s64, s(100)], [0n, 5n, 32n, 63n]), ([type, constant]) => [type, type, { type, constant }]),
    ...grid('FSHL FSHR', INTEGERS, (t) => [t, t, t, t]),
    ...grid('ABS CTLZ CTTZ CTLZ_ZERO_UNDEF CTTZ_ZERO_UNDEF CTPOP BITREVERSE FREEZE', INTEGERS, (t) => [t, t]),
    ...grid('BSWAP', [s16, s32, s(48), s128], (t) => [t, t]),
    ...grid('SEXT_INREG', pairs([s(40), s(100)], [1n, 32n, 33n]), ([t, bits]) => [t, t, bits]),
    ...grid('SEXT ZEXT ANYEXT', pairs([s(40), s128], [s1, s(24), s(33)]), (types) => types),
    ...grid('TRUNC TRUNC_SSAT_S TRUNC_SSAT_U TRUNC_USAT_U', pairs([s(3), s(33)], [s(40), s128]), (types) => types),
  ],
  flags: [
    ...grid('ADD SUB MUL SHL', pairs(INTEGERS, [NoUnsignedWrap, NoSignedWrap]), ([t, flags]) => ({ operands: [t, t, t], flags })),
    ...grid('LSHR ASHR UDIV SDIV', INTEGERS, (t) => ({ operands: [t, t, t], flags: Exact })),
    ...grid('OR', INTEGERS, (t) => ({ operands: [t, t, t], flags: Disjoint })),
    ...grid('ICMP', pairs(INTEGERS, [IntPredicate.slt, IntPredicate.ult]), ([t, is]) => ({ operands: [flagOf(t), is, t, t], flags: SameSign })),
    ...grid('ZEXT UITOFP', [s(3), s(24)], (t) => ({ operands: [s64, t], flags: NonNegative })),
    ...grid('TRUNC', pairs([s(5), s(40)], [NoUnsignedWrap, NoSignedWrap]), ([t, flags]) => ({ operands: [s(3), t], flags })),
  ],
  floats: [
    ...grid('FADD FSUB FMUL FDIV FREM FMINNUM FMAXNUM FMINNUM_IEEE FMAXNUM_IEEE FMINIMUM FMAXIMUM FMINIMUMNUM FMAXIMUMNUM FCOPYSIGN', FLOATS, (t) => [t, t, t]),
    ...grid('FNEG FABS FSQRT FCANONICALIZE FCEIL FFLOOR FRINT INTRINSIC_TRUNC INTRINSIC_ROUND INTRINSIC_ROUNDEVEN', FLOATS, (t) => [t, t]),
    ...grid('FMA FMAD', FLOATS, (t) => [t, t, t, t]),
    ...grid('FLDEXP', FLOATS, (t) => [t, t, t.withElement(s32)]),
    ...grid('FFREXP', FLOATS, (t) => [t, t.withElement(s32), t]),
    ...grid('FMODF', FLOATS, (t) => [t, t, t]),
    ...grid('FCMP', pairs([s16, s128], Object.values(FloatPredicate)), ([t, predicate]) => [s1, predicate, t, t]),
    ...grid('IS_FPCLASS', pairs([s16, s64], [1n, 2n, 0x204n, 0x1f8n, 0x90n, 0x2a5n]), ([t, classes]) => [s1, t, classes]),
  ],
  conversions: [
    ...grid('FPEXT', [[s32, s16], [s64, s16], [s128, s16], [s128, s32]], (types) => types),
    ...grid('FPTRUNC', [[s16, s32], [s16, s64], [s16, s128], [s64, s128]], (types) => types),
    ...grid('FPTOSI FPTOUI FPTOSI_SAT FPTOUI_SAT', pairs(scalars, [s16, s32, s64]), (types) => types),
    ...grid('SITOFP UITOFP', pairs([s16, s32, s64], scalars), (types) => types),
    ...grid('FPTOSI FPTOUI', [s(96), s(160)], (type) => [type, s128]),
    ...grid('SITOFP UITOFP', [s(96), s128, s(160)], (type) => [s128, type]),
  ],
  lanes: [s(5), s16, s64].flatMap((lane) => [
    ...grid('EXTRACT_VECTOR_ELT', [3, 4], (n) => [lane, lane.withLanes(n), s32]),
    ...grid('INSERT_VECTOR_ELT', [3, 4], (n) => [lane.withLanes(n), lane.withLanes(n), lane, s32]),
    ...grid('BITCAST', [[lane.withLanes(3), s(3 * lane.bits)], [s(4 * lane.bits), lane.withLanes(4)]], (types) => types),
    ...grid('VECREDUCE_ADD VECREDUCE_MUL VECREDUCE_XOR VECREDUCE_SMAX VECREDUCE_UMIN', [3], (n) => [lane, lane.withLanes(n)]),
    ...grid('EXTRACT', [1n, 30n], (at) => [lane, s(100), at]),
    ...grid('INSERT', [1n, 30n], (at) => [s(100), s(100), lane, at]),
  ]),
  memory: [
    ...grid('LOAD STORE', pairs([...STORED, s(9), s16, s(17), s(56), LLT.vector(3, s16)], [1, 2, 8]), ([t, align]) => access(t, t, align)),
    ...grid('LOAD', [1, 2, 8], (align) => access(s(33), s(33), align)),
    ...grid('SEXTLOAD ZEXTLOAD', pairs([s1, s16, s(24), s(40)], [1, 4]), ([t, align]) => access(t, s64, align)),
    ...grid(
      'XCHG ADD NAND MAX UMIN UINC_WRAP UDEC_WRAP USUB_COND USUB_SAT'.replace(/\w+/g, 'ATOMICRMW_$&'),
      [s8, s16, s32, s64],
      (t) => atomic(t, p0, t),
    ),
    ...grid('ATOMICRMW_FADD ATOMICRMW_FMAX', [s32, s64], (t) => atomic(t, p0, t)),
    ...grid('ATOMIC_CMPXCHG_WITH_SUCCESS', [s8, s32, s64], (t) => atomic(t, s1, p0, t, t)),
  ],
};

for (const pipeline of PIPELINES) {
  test.each(Object.keys(FAMILIES))(`%s: ${pipeline.triple}`, (family) => {
    const faults = FAMILIES[family].flatMap((each) => {
      try {
        checkLegalization(pipeline, each, { samples });
        return [];
      } catch (error) {
        return `${each.opcode.name} ${each.operands.map((operand) => operand.name ?? operand).join(' ')}: ${error.message}`;
      }
    });
    expect(faults).toEqual([]);
  });
}

test('a wrong expansion has a counterexample', () => {
  const plainDifference = (b, mi) => b.sub(mi.reg(0), mi.reg(1), mi.reg(2));
  const legality = (rules, subtarget) => {
    rules.on(G.ABDU).custom(plainDifference);
    mips.legality(rules, subtarget);
  };
  const difference = { opcode: G.ABDU, operands: [s(4), s(4), s(4)] };
  expect(checkLegalization(PIPELINES[0], difference)).toBe('exhaustive');
  expect(() => checkLegalization({ target: { ...mips, legality } }, difference)).toThrow(Counterexample);
});
