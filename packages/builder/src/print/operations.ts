// The generic opcodes that are one instruction or one intrinsic of LLVM IR.
import { G, type Opcode } from '@gisel/core';

export interface Operation {
  readonly form: 'instruction' | 'cast' | 'comparison' | 'intrinsic' | 'update';
  readonly name: string;
  readonly takesFloats: boolean;
  readonly givesFloat: boolean;
}

type Names = Partial<Record<keyof typeof G, string>>;

/** `floats` has an `f` for the sources and for the result, or else an `i`. A name that is not given is the opcode's own. */
function rows(
  form: Operation['form'],
  floats: 'ii' | 'if' | 'fi' | 'ff',
  plain: string,
  others: Names = {},
): [Opcode, Operation][] {
  const names = plain
    .split(' ')
    .filter(Boolean)
    .map((name) => [`${form === 'update' ? 'ATOMICRMW_' : ''}${name.toUpperCase()}`, name]);
  const row = { form, takesFloats: floats.startsWith('f'), givesFloat: floats.endsWith('f') };
  return [...names, ...Object.entries(others)].map(([key, name]) => [G[key as keyof typeof G], { ...row, name }]);
}

// prettier-ignore
export const OPERATIONS: ReadonlyMap<Opcode, Operation> = new Map([
  ...rows('instruction', 'ii', 'add sub mul sdiv udiv srem urem and or xor shl lshr ashr freeze'),
  ...rows('instruction', 'ff', 'fadd fsub fmul fdiv frem fneg'),
  ...rows('cast', 'ii', 'zext sext trunc bitcast ptrtoint inttoptr', { ANYEXT: 'zext', ADDRSPACE_CAST: 'addrspacecast' }),
  ...rows('cast', 'ff', 'fpext fptrunc'),
  ...rows('cast', 'fi', 'fptosi fptoui'),
  ...rows('cast', 'if', 'sitofp uitofp'),
  ...rows('comparison', 'ii', 'icmp'),
  ...rows('comparison', 'fi', 'fcmp'),
  ...rows('update', 'ii', 'xchg add sub and nand or xor max min umax umin'),
  ...rows('update', 'ff', 'fadd fsub fmax fmin'),
  ...rows('intrinsic', 'ii', 'smin smax umin umax abs ctpop ctlz cttz bswap bitreverse fshl fshr trap debugtrap readcyclecounter', {
    CTLZ_ZERO_UNDEF: 'ctlz', CTTZ_ZERO_UNDEF: 'cttz', VASTART: 'va_start',
    SADDSAT: 'sadd.sat', UADDSAT: 'uadd.sat', SSUBSAT: 'ssub.sat', USUBSAT: 'usub.sat', SSHLSAT: 'sshl.sat', USHLSAT: 'ushl.sat',
    SADDO: 'sadd.with.overflow', SSUBO: 'ssub.with.overflow', SMULO: 'smul.with.overflow',
    UADDO: 'uadd.with.overflow', USUBO: 'usub.with.overflow', UMULO: 'umul.with.overflow',
  }),
  ...rows('intrinsic', 'ff', 'fabs fma', {
    FSQRT: 'sqrt', FCOPYSIGN: 'copysign', FMINNUM: 'minnum', FMAXNUM: 'maxnum', FMINIMUM: 'minimum', FMAXIMUM: 'maximum',
    FCEIL: 'ceil', FFLOOR: 'floor', FRINT: 'rint', FNEARBYINT: 'nearbyint', INTRINSIC_TRUNC: 'trunc', INTRINSIC_ROUND: 'round',
    INTRINSIC_ROUNDEVEN: 'roundeven', FPOW: 'pow', FEXP: 'exp', FEXP2: 'exp2', FEXP10: 'exp10', FLOG: 'log', FLOG2: 'log2',
    FLOG10: 'log10', FSIN: 'sin', FCOS: 'cos', FTAN: 'tan', FASIN: 'asin', FACOS: 'acos', FATAN: 'atan', FATAN2: 'atan2',
    FSINH: 'sinh', FCOSH: 'cosh', FTANH: 'tanh',
  }),
]);

/** These take one more argument, which says whether some input gives poison. */
export const WITH_POISON_FLAG: readonly string[] = ['abs', 'ctlz', 'cttz'];
