// Floating-point operations as calls: of the runtime for arithmetic and comparisons, and of the C library for the rest.
import { type LibraryValue, callLibrary, floatValue, intValue, libraryOf } from '../../calls/library.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { LLT } from '../../ir/llt.js';
import type { Opcode } from '../../ir/opcode.js';
import { IntPredicate, Outcome, type Predicate } from '../../ir/predicate.js';
import type { Reg } from '../../ir/register.js';
import { ceilPowerOf2 } from '../../support/math.js';
import type { Expansion, Rewriter } from '../../contracts/rewriter.js';
import { type Family, needs, recipes } from '../recipe.js';
import { modeOf } from './runtime-names.js';
import { StackSlot } from './stack-slot.js';
import { strictFormsOf } from './strict-float.js';

const SUFFIXES = new Map([
  [32, 'f'],
  [64, ''],
  [80, 'l'],
  [128, 'f128'],
]);

function mathName({ fn }: Instr, stem: string, type: LLT): string {
  const suffix = type === libraryOf(fn.subtarget).longDouble ? 'l' : SUFFIXES.get(type.bits);
  needs(type.isScalar && suffix !== undefined, 'a scalar of 32, 64 or 128 bits');
  return stem + suffix;
}

/** Of the operands of these opcodes, exponents and results in another type than the source's are integers. */
function valueOf(b: Rewriter, mi: Instr, i: number): LibraryValue {
  const { role } = mi.opcode.operands[i];
  return role === 'exponent' ? intValue(b, mi.reg(i)) : role === 'result' ? mi.reg(i) : floatValue(mi.reg(i));
}

/** A second result comes back through a pointer. */
function calling(nameFor: (mi: Instr, float: LLT) => string): Expansion {
  return (b, mi) => {
    const { numDefs } = mi;
    const name = nameFor(mi, mi.type(numDefs));
    const args = mi.regs(numDefs).map((_, i) => valueOf(b, mi, numDefs + i));
    // A routine may write the padding of a long double.
    const slot = numDefs > 1 ? new StackSlot(b, LLT.scalar(ceilPowerOf2(mi.type(1).bits))) : undefined;
    callLibrary(b, name, valueOf(b, mi, 0), slot ? [...args, slot.address] : args);
    slot?.load(mi.reg(1));
  };
}

const runtime = (stem: string, operands = 3): Expansion =>
  calling((_, float) => `__${stem}${modeOf(float, 'f')}${operands}`);

const math = (stem: string): Expansion => calling((mi, float) => mathName(mi, stem, float));

/** `lrint` or `llrint`, by the size of the result. */
const toLong = (stem: string): Expansion =>
  calling((mi, float) => mathName(mi, (mi.type(0).bits > 32 ? 'll' : 'l') + stem, float));

/** For each set of ordered outcomes, the routine whose result compares with zero as the numbers do. */
const ORDERED_TESTS: readonly (readonly [stem: string, test: Predicate] | undefined)[] = [
  undefined,
  ['eq', IntPredicate.eq],
  ['gt', IntPredicate.sgt],
  ['ge', IntPredicate.sge],
  ['lt', IntPredicate.slt],
  ['le', IntPredicate.sle],
  undefined,
  ['unord', IntPredicate.eq],
];

const compareByCall: Expansion = (b, mi) => {
  const predicate = mi.object(1, 'predicate');
  const inverted = (predicate.outcomes & Outcome.Unordered) !== 0;
  const { outcomes } = inverted ? predicate.inverse : predicate;
  const flag = mi.type(0);
  const mode = modeOf(mi.type(2), 'f');
  const { comparison } = libraryOf(b.fn.subtarget);
  const holds = (set: number): Reg => {
    const row = ORDERED_TESTS[set];
    if (!row) return b.constant(flag, inverted ? 1 : 0);
    const answer = b.regOf(comparison);
    callLibrary(b, `__${row[0]}${mode}2`, answer, [floatValue(mi.reg(2)), floatValue(mi.reg(3))]);
    return b.compare(inverted ? row[1].inverse : row[1], flag, answer, b.constant(comparison, 0));
  };
  if (outcomes !== (Outcome.Less | Outcome.Greater)) b.copy(mi.reg(0), holds(outcomes));
  else b.binary(inverted ? G.AND : G.OR, mi.reg(0), holds(Outcome.Less), holds(Outcome.Greater));
};

// prettier-ignore
const CALLS: readonly (readonly [Opcode, Expansion])[] = [
  [G.FADD, runtime('add')], [G.FSUB, runtime('sub')], [G.FMUL, runtime('mul')], [G.FDIV, runtime('div')],
  [G.FPOWI, runtime('powi', 2)], [G.FCMP, compareByCall],
  [G.FREM, math('fmod')], [G.FMA, math('fma')], [G.FSQRT, math('sqrt')], [G.FMINNUM, math('fmin')], [G.FMAXNUM, math('fmax')],
  [G.FCEIL, math('ceil')], [G.FFLOOR, math('floor')], [G.FRINT, math('rint')], [G.FNEARBYINT, math('nearbyint')],
  [G.INTRINSIC_TRUNC, math('trunc')], [G.INTRINSIC_ROUND, math('round')], [G.INTRINSIC_ROUNDEVEN, math('roundeven')],
  [G.LROUND, toLong('round')], [G.LLROUND, toLong('round')], [G.INTRINSIC_LRINT, toLong('rint')], [G.INTRINSIC_LLRINT, toLong('rint')],
  [G.FLDEXP, math('ldexp')], [G.FFREXP, math('frexp')], [G.FMODF, math('modf')],
  [G.FPOW, math('pow')], [G.FEXP, math('exp')], [G.FEXP2, math('exp2')], [G.FEXP10, math('exp10')],
  [G.FLOG, math('log')], [G.FLOG2, math('log2')], [G.FLOG10, math('log10')],
  [G.FSIN, math('sin')], [G.FCOS, math('cos')], [G.FTAN, math('tan')],
  [G.FASIN, math('asin')], [G.FACOS, math('acos')], [G.FATAN, math('atan')], [G.FATAN2, math('atan2')],
  [G.FSINH, math('sinh')], [G.FCOSH, math('cosh')], [G.FTANH, math('tanh')],
];

export const floatLibrary: Family = CALLS.map(([opcode, libcall]) =>
  recipes([opcode, ...strictFormsOf(opcode)], { libcall }),
);
