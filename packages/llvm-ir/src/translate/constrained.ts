/**
 * Constrained floating point. Arithmetic has strict opcodes. Any other operation is the ordinary one between fences,
 * through which nothing is folded, merged, moved or removed. A stated rounding mode only promises which is in force.
 */
import {
  type Builder,
  FloatPredicate,
  G,
  InstrFlag,
  type Opcode,
  Outcome,
  type Predicate,
  type Reg,
  s1,
  s32,
} from '@gisel/core';
import { mayContract } from '@gisel/core/target';
import type { Instruction, Value } from '../model/values.js';
import type { Intrinsic } from './intrinsics.js';
import { metadataString } from './operands.js';
import type { Translator } from './translator.js';

/** The last argument says what becomes of exceptions. */
const ignoresExceptions = (args: readonly Value[]): boolean =>
  metadataString(args[args.length - 1]) === 'fpexcept.ignore';

const flagsOf = (call: Instruction, args: readonly Value[]): number =>
  call.flags | (ignoresExceptions(args) ? InstrFlag.NoFloatExceptions : 0);

const sourcesOf = (t: Translator, args: readonly Value[]): Reg[] =>
  args.filter(({ kind }) => kind !== 'metadata').map((arg) => t.reg(arg));

export const fence = (b: Builder, value: Reg): Reg => b.unary(G.ARITH_FENCE, b.typeOf(value), value);

/** Rows of one signature. */
function rows(
  signature: string,
  row: (opcode: Opcode) => Intrinsic['build'],
  opcodes: Record<string, Opcode>,
): [string, Intrinsic][] {
  return Object.entries(opcodes).map(([name, opcode]) => [name, { signature, build: row(opcode) }]);
}

const strict =
  (opcode: Opcode): Intrinsic['build'] =>
  (t, call, args, b) =>
    b.insert(opcode, [t.fresh(call), ...sourcesOf(t, args)], flagsOf(call, args)).reg(0);

const fenced =
  (opcode: Opcode): Intrinsic['build'] =>
  (t, call, args, b) => {
    const sources = sourcesOf(t, args).map((source) => fence(b, source));
    return fence(b, b.insert(opcode, [t.fresh(call), ...sources], call.flags).reg(0));
  };

const multiplyAdd: Intrinsic['build'] = (t, call, args, b) => {
  const type = t.typeOf(call);
  if (mayContract(t.fn) && t.rules.prefersFma?.(t.fn, type)) return strict(G.STRICT_FMA)(t, call, args, b);
  const [[x, y, z], flags] = [sourcesOf(t, args), flagsOf(call, args)];
  return b.binary(G.STRICT_FADD, type, b.binary(G.STRICT_FMUL, type, x, y, flags), z, flags);
};

/**
 * Processors differ in which comparisons raise "invalid" for a quiet NaN, but on none does the test for NaNs. So what
 * compares gets zeros in their place.
 */
function withoutNaNs(b: Builder, sources: readonly Reg[]): { isUnordered: Reg; x: Reg; y: Reg } {
  const [left, right] = sources.map((source) => fence(b, source));
  const type = b.typeOf(left);
  const isUnordered = b.compare(FloatPredicate.uno, type.withElement(s1), left, right);
  const [x, y] = [left, right].map((source) => fence(b, b.select(type, isUnordered, b.fconstant(type, 0), source)));
  return { isUnordered, x, y };
}

const minMax =
  (opcode: Opcode): Intrinsic['build'] =>
  (t, call, args, b) => {
    const type = t.typeOf(call);
    const { isUnordered, x, y } = withoutNaNs(b, sourcesOf(t, args));
    return fence(b, b.select(type, isUnordered, b.fconstant(type, NaN), b.binary(opcode, type, x, y, call.flags)));
  };

const PREDICATES = new Map<string | undefined, Predicate>(Object.entries(FloatPredicate));

const comparison = (signals: boolean): Intrinsic => ({
  signature: 'i=FFmm',
  build(t, call, args, b) {
    const predicate = PREDICATES.get(metadataString(args[2]));
    const [flag, type, sources] = [t.typeOf(call), t.typeOf(args[0]), sourcesOf(t, args)];
    if (!predicate || predicate === FloatPredicate.true || predicate === FloatPredicate.false) {
      throw t.error('a constrained comparison needs a predicate such as !"olt"');
    }
    if (flag.elementBits !== 1 || flag.lanes !== type.lanes) throw t.error('a comparison gives an i1 for each lane');
    if (ignoresExceptions(args)) return b.compare(predicate, flag, sources[0], sources[1], call.flags);
    const { isUnordered, x, y } = withoutNaNs(b, sources);
    if (signals) {
      // Infinity less itself is invalid, and zero less itself raises nothing.
      const probe = b.select(type, isUnordered, b.fconstant(type, Infinity), b.fconstant(type, 0));
      b.binary(G.STRICT_FSUB, type, probe, probe);
    }
    const ifUnordered = b.constant(flag, predicate.outcomes & Outcome.Unordered ? -1 : 0);
    const answer = b.select(flag, isUnordered, ifUnordered, b.compare(predicate, flag, x, y));
    // Not every target has a register for a lone bit.
    return b.trunc(flag, fence(b, b.zext(flag.withElement(s32), answer)));
  },
});

/** By their names after `llvm.experimental.constrained.`. Those that round take one more metadata argument. */
// prettier-ignore
export const constrainedIntrinsics = (): [string, Intrinsic][] => [
  ...rows('F=FFmm', strict, {
    fadd: G.STRICT_FADD, fsub: G.STRICT_FSUB, fmul: G.STRICT_FMUL, fdiv: G.STRICT_FDIV, frem: G.STRICT_FREM,
  }),
  ...rows('F=FFFmm', strict, { fma: G.STRICT_FMA }),
  ...rows('F=Fmm', strict, { sqrt: G.STRICT_FSQRT }),
  ...rows('F=Fimm', strict, { ldexp: G.STRICT_FLDEXP }),
  ['fmuladd', { signature: 'F=FFFmm', build: multiplyAdd }],
  ['fcmp', comparison(false)],
  ['fcmps', comparison(true)],

  ...rows('f=fm', fenced, { fpext: G.FPEXT }),
  ...rows('f=fmm', fenced, { fptrunc: G.FPTRUNC }),
  ...rows('f=imm', fenced, { sitofp: G.SITOFP, uitofp: G.UITOFP }),
  ...rows('i=fm', fenced, { fptosi: G.FPTOSI, fptoui: G.FPTOUI, lround: G.LROUND, llround: G.LLROUND }),
  ...rows('i=fmm', fenced, { lrint: G.INTRINSIC_LRINT, llrint: G.INTRINSIC_LLRINT }),

  ...rows('F=Fm', fenced, {
    ceil: G.FCEIL, floor: G.FFLOOR, trunc: G.INTRINSIC_TRUNC, round: G.INTRINSIC_ROUND, roundeven: G.INTRINSIC_ROUNDEVEN,
  }),
  ...rows('F=Fmm', fenced, {
    rint: G.FRINT, nearbyint: G.FNEARBYINT, exp: G.FEXP, exp2: G.FEXP2, log: G.FLOG, log2: G.FLOG2, log10: G.FLOG10,
    sin: G.FSIN, cos: G.FCOS, tan: G.FTAN, asin: G.FASIN, acos: G.FACOS, atan: G.FATAN,
    sinh: G.FSINH, cosh: G.FCOSH, tanh: G.FTANH,
  }),
  ...rows('F=FFmm', fenced, { pow: G.FPOW, atan2: G.FATAN2 }),
  ...rows('F=Fimm', fenced, { powi: G.FPOWI }),
  ...rows('F=FFm', fenced, { minnum: G.FMINNUM, maxnum: G.FMAXNUM }),
  ...rows('F=FFm', minMax, { minimum: G.FMINIMUM, maximum: G.FMAXIMUM }),
];
