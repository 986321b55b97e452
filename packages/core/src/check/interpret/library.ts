// The routines that the legalizer calls for, each by the instruction that it stands for.
import { G, type Opcode, Outcome } from '../../index.js';
import { floating } from './kit.js';
import { exchangeThroughMemory, storeThroughFirst } from './ops/memory.js';
import { Real } from './real.js';
import type { Operation } from './step.js';

// prettier-ignore
const MATH: Readonly<Record<string, Opcode>> = {
  fmod: G.FREM, fma: G.FMA, sqrt: G.FSQRT, fmin: G.FMINNUM, fmax: G.FMAXNUM, ldexp: G.FLDEXP, pow: G.FPOW,
  ceil: G.FCEIL, floor: G.FFLOOR, rint: G.FRINT, nearbyint: G.FNEARBYINT, trunc: G.INTRINSIC_TRUNC,
  round: G.INTRINSIC_ROUND, roundeven: G.INTRINSIC_ROUNDEVEN, 'll?round': G.LROUND, 'll?rint': G.INTRINSIC_LRINT,
  exp: G.FEXP, exp2: G.FEXP2, exp10: G.FEXP10, log: G.FLOG, log2: G.FLOG2, log10: G.FLOG10,
  sin: G.FSIN, cos: G.FCOS, tan: G.FTAN, asin: G.FASIN, acos: G.FACOS, atan: G.FATAN, atan2: G.FATAN2,
  sinh: G.FSINH, cosh: G.FCOSH, tanh: G.FTANH,
};

// prettier-ignore
const RUNTIME: Readonly<Record<string, Opcode>> = {
  '__mul.i3': G.MUL, '__div.i3': G.SDIV, '__udiv.i3': G.UDIV, '__mod.i3': G.SREM, '__umod.i3': G.UREM,
  '__add.f3': G.FADD, '__sub.f3': G.FSUB, '__mul.f3': G.FMUL, '__div.f3': G.FDIV, '__powi.f2': G.FPOWI,
  '__extend.f.f2': G.FPEXT, '__trunc.f.f2': G.FPTRUNC,
  '__fix.f.i': G.FPTOSI, '__fixuns.f.i': G.FPTOUI, '__float.i.f': G.SITOFP, '__floatun.i.f': G.UITOFP,
  memcpy: G.MEMCPY, memmove: G.MEMMOVE, memset: G.MEMSET,
  '__atomic_load_\\d+': G.LOAD, '__atomic_exchange_\\d+': G.ATOMICRMW_XCHG,
  '__atomic_fetch_add_\\d+': G.ATOMICRMW_ADD, '__atomic_fetch_sub_\\d+': G.ATOMICRMW_SUB,
  '__atomic_fetch_and_\\d+': G.ATOMICRMW_AND, '__atomic_fetch_nand_\\d+': G.ATOMICRMW_NAND,
  '__atomic_fetch_or_\\d+': G.ATOMICRMW_OR, '__atomic_fetch_xor_\\d+': G.ATOMICRMW_XOR,
};

/** Gives -1, 0 or 1 as the first is less, equal or greater, and `unordered` for a NaN. */
function comparison(unordered: bigint): Operation {
  const answers = { [Outcome.Less]: -1n, [Outcome.Equal]: 0n, [Outcome.Greater]: 1n, [Outcome.Unordered]: unordered };
  return floating('s=ff', ([a, b]) => Real.of(answers[a.compare(b)]));
}

/** The second result goes through the last argument. */
function returningThroughMemory(operation: Operation, isExponent: boolean): Operation {
  return ([source, pointer], step) => {
    const [type] = step.results;
    const second = isExponent ? type.withElementBits(32) : type;
    const [first, other] = operation([source], step.withTypes([type, second], [type]));
    storeThroughFirst([pointer, other], step.withTypes([], [step.sources[1], second]));
    return [first];
  };
}

/** Each with a pattern for its names. */
export function libraryRoutines(operationOf: (opcode: Opcode) => Operation): (readonly [RegExp, Operation])[] {
  const math = (stem: string): string => `${stem}(f|f128)?`;
  const rows: (readonly [string, Operation])[] = [
    ...Object.entries(MATH).map(([stem, opcode]) => [math(stem), operationOf(opcode)] as const),
    ...Object.entries(RUNTIME).map(([name, opcode]) => [name, operationOf(opcode)] as const),
    [math('frexp'), returningThroughMemory(operationOf(G.FFREXP), true)],
    [math('modf'), returningThroughMemory(operationOf(G.FMODF), false)],
    ['__(eq|ne|lt|le).f2', comparison(1n)],
    ['__(gt|ge).f2', comparison(-1n)],
    ['__unord.f2', floating('s=ff', ([a, b]) => Real.of(BigInt(a.isNaN || b.isNaN)))],
    ['__atomic_store_\\d+', storeThroughFirst],
    ['__atomic_compare_exchange_\\d+', exchangeThroughMemory],
  ];
  return rows.map(([pattern, operation]) => [new RegExp(`^${pattern}$`), operation]);
}
