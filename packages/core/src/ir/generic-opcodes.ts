// The instructions that every target shares. `G.ADD` is MIR's G_ADD, and `Pseudo.PHI` its PHI.
import { Opcode, type OpcodeOf, type OpcodeRow, generic, signature } from './opcode.js';

const shared: Opcode[] = [];

/** Every opcode of this file, at the index of its id. A target's ids follow. */
export const sharedOpcodes: readonly Opcode[] = shared;

function table<Rows extends Record<string, OpcodeRow>>(
  prefix: string,
  rows: Rows,
): { readonly [Name in keyof Rows]: OpcodeOf<Rows[Name]> } {
  const entries = Object.entries(rows).map(([name, row]) => {
    const opcode = new Opcode(shared.length, prefix + name, row);
    shared.push(opcode);
    return [name, opcode];
  });
  return Object.fromEntries(entries) as { [Name in keyof Rows]: OpcodeOf<Rows[Name]> };
}

/** Not generic, and yet no target's own: these outlive selection. */
export const Pseudo = table('', {
  COPY: signature('*result = *source'),
  PHI: signature('*result =', 'phi'),
  IMPLICIT_DEF: signature('*result =', 'meta'),
  KILL: signature('', 'variadic', 'meta'),
  REG_SEQUENCE: signature('*result = *part', 'variadic'),
  INSERT_SUBREG: signature('*result = *whole *part #index'),
  EXTRACT_SUBREG: signature('*result = *whole #index'),
  SUBREG_TO_REG: signature('*result = #rest *part #index'),
  BUNDLE: signature('', 'variadic'),
  INLINEASM: signature('#text #extra', 'variadic', 'side-effects'),
  /** The blocks to which the INLINEASM before it may jump. Its template numbers them after its operands. */
  INLINEASM_EDGES: signature('', 'variadic', 'terminator', 'meta'),
  CFI_INSTRUCTION: signature('#directive', 'meta', 'side-effects'),
  /** The exit that follows leaves the stack pointer so much higher than it was on entry. */
  POP_ARGUMENTS: signature('#bytes', 'terminator', 'side-effects'),
  MEMBARRIER: signature('', 'meta', 'side-effects'),
  FAKE_USE: signature('', 'variadic', 'meta', 'side-effects'),
  LIFETIME_START: signature('#object', 'meta', 'side-effects'),
  LIFETIME_END: signature('#object', 'meta', 'side-effects'),
  /** The interpreter's calling convention, in which values stay in typed registers. A call's callee follows its results. */
  ABSTRACT_ENTRY: signature('', 'variadic', 'side-effects'),
  ABSTRACT_CALL: signature('', 'variadic', 'call', 'load', 'store', 'side-effects'),
  ABSTRACT_RETURN: signature('', 'variadic', 'return'),
  /** For these, see exceptions.ts. */
  ABSTRACT_LANDING: signature('*threw *exception *selector = #personality', 'variadic', 'side-effects'),
  ABSTRACT_RESUME: signature('*exception *selector', 'terminator', 'barrier', 'side-effects'),
  ABSTRACT_SELECTOR: signature('*selector = #type'),
  UNWIND_EDGE: signature('#pad #personality', 'variadic', 'terminator', 'meta'),
  DBG_VALUE: signature('', 'variadic', 'debug'),
  DBG_VALUE_LIST: signature('', 'variadic', 'debug'),
  DBG_INSTR_REF: signature('', 'variadic', 'debug'),
  DBG_PHI: signature('', 'variadic', 'debug'),
  DBG_LABEL: signature('#label', 'debug'),
});

const unary = generic('value = value');
const binary = generic('value = value value');
const commutative = generic('value = value value', 'commutative');
const ternary = generic('value = value value value');
const conversion = generic('result = source');
const shift = generic('value = value amount');
const funnelShift = generic('value = value value amount');
const comparison = generic('result = #predicate source source');
const hint = generic('value = value #fact');
const load = generic('value = address', 'load');
const atomicUpdate = generic('value = address value', 'load', 'store');
const withOverflow = generic('value carry = value value');
const commutativeWithOverflow = generic('value carry = value value', 'commutative');
const withCarry = generic('value carry = value value carry');
const fixedPoint = generic('value = value value #scale');
const bitField = generic('value = value amount amount');
const concatenation = generic('result = source', 'variadic');
const strictBinary = generic('value = value value', 'side-effects');
const environmentRead = generic('value =', 'side-effects');
const environmentWrite = generic('value', 'side-effects');
const effect = generic('', 'side-effects');

export const G = {
  COPY: Pseudo.COPY,
  ...table('G_', {
    // Values
    IMPLICIT_DEF: generic('value ='),
    /** Its immediate is sign-extended from the width of the result. */
    CONSTANT: generic('value = #constant'),
    FCONSTANT: generic('value = #constant'),
    FRAME_INDEX: generic('value = #object'),
    GLOBAL_VALUE: generic('value = #symbol'),
    CONSTANT_POOL: generic('value = #symbol'),
    BLOCK_ADDR: generic('value = #symbol'),
    JUMP_TABLE: generic('value = #symbol'),
    PHI: generic('value =', 'phi'),
    FREEZE: unary,
    /** A copy that no optimisation sees through, moves or removes. */
    ARITH_FENCE: generic('value = value', 'side-effects'),
    CONSTANT_FOLD_BARRIER: unary,
    ASSERT_SEXT: hint,
    ASSERT_ZEXT: hint,
    ASSERT_ALIGN: hint,
    SELECT: generic('value = condition value value'),

    // Integer arithmetic
    ADD: commutative,
    SUB: binary,
    MUL: commutative,
    SMULH: commutative,
    UMULH: commutative,
    SDIV: binary,
    UDIV: binary,
    SREM: binary,
    UREM: binary,
    SDIVREM: generic('value value = value value'),
    UDIVREM: generic('value value = value value'),
    SMIN: commutative,
    SMAX: commutative,
    UMIN: commutative,
    UMAX: commutative,
    ABS: unary,
    ABDS: commutative,
    ABDU: commutative,
    ICMP: comparison,
    SCMP: generic('result = source source'),
    UCMP: generic('result = source source'),
    UADDO: commutativeWithOverflow,
    SADDO: commutativeWithOverflow,
    USUBO: withOverflow,
    SSUBO: withOverflow,
    UMULO: commutativeWithOverflow,
    SMULO: commutativeWithOverflow,
    UADDE: withCarry,
    SADDE: withCarry,
    USUBE: withCarry,
    SSUBE: withCarry,
    UADDSAT: commutative,
    SADDSAT: commutative,
    USUBSAT: binary,
    SSUBSAT: binary,
    USHLSAT: shift,
    SSHLSAT: shift,
    SMULFIX: fixedPoint,
    UMULFIX: fixedPoint,
    SMULFIXSAT: fixedPoint,
    UMULFIXSAT: fixedPoint,
    SDIVFIX: fixedPoint,
    UDIVFIX: fixedPoint,
    SDIVFIXSAT: fixedPoint,
    UDIVFIXSAT: fixedPoint,

    // Bits
    AND: commutative,
    OR: commutative,
    XOR: commutative,
    SHL: shift,
    LSHR: shift,
    ASHR: shift,
    ROTL: shift,
    ROTR: shift,
    FSHL: funnelShift,
    FSHR: funnelShift,
    SBFX: bitField,
    UBFX: bitField,
    CTLZ: conversion,
    CTLZ_ZERO_UNDEF: conversion,
    CTTZ: conversion,
    CTTZ_ZERO_UNDEF: conversion,
    CTPOP: conversion,
    BSWAP: unary,
    BITREVERSE: unary,

    // Conversions
    ANYEXT: conversion,
    SEXT: conversion,
    ZEXT: conversion,
    TRUNC: conversion,
    TRUNC_SSAT_S: conversion,
    TRUNC_SSAT_U: conversion,
    TRUNC_USAT_U: conversion,
    SEXT_INREG: generic('value = value #bits'),
    BITCAST: conversion,
    PTRTOINT: conversion,
    INTTOPTR: conversion,
    ADDRSPACE_CAST: conversion,
    FPEXT: conversion,
    FPTRUNC: conversion,
    FPTOSI: conversion,
    FPTOUI: conversion,
    FPTOSI_SAT: conversion,
    FPTOUI_SAT: conversion,
    SITOFP: conversion,
    UITOFP: conversion,

    // Parts and lanes
    MERGE_VALUES: concatenation,
    UNMERGE_VALUES: generic('result = source', 'variadic-defs'),
    EXTRACT: generic('result = source #offset'),
    INSERT: generic('value = value part #offset'),
    BUILD_VECTOR: concatenation,
    BUILD_VECTOR_TRUNC: concatenation,
    CONCAT_VECTORS: concatenation,
    SPLAT_VECTOR: conversion,
    EXTRACT_VECTOR_ELT: generic('element = vector index'),
    INSERT_VECTOR_ELT: generic('vector = vector element index'),
    EXTRACT_SUBVECTOR: generic('result = source #index'),
    INSERT_SUBVECTOR: generic('value = value part #index'),
    SHUFFLE_VECTOR: generic('result = source source #mask'),
    VECREDUCE_ADD: conversion,
    VECREDUCE_MUL: conversion,
    VECREDUCE_AND: conversion,
    VECREDUCE_OR: conversion,
    VECREDUCE_XOR: conversion,
    VECREDUCE_SMAX: conversion,
    VECREDUCE_SMIN: conversion,
    VECREDUCE_UMAX: conversion,
    VECREDUCE_UMIN: conversion,
    VECREDUCE_FADD: conversion,
    VECREDUCE_FMUL: conversion,
    VECREDUCE_FMAX: conversion,
    VECREDUCE_FMIN: conversion,
    VECREDUCE_FMAXIMUM: conversion,
    VECREDUCE_FMINIMUM: conversion,
    VECREDUCE_SEQ_FADD: generic('result = start source'),
    VECREDUCE_SEQ_FMUL: generic('result = start source'),

    // Floating point
    FADD: commutative,
    FSUB: binary,
    FMUL: commutative,
    FDIV: binary,
    FREM: binary,
    FMA: ternary,
    FMAD: ternary,
    FNEG: unary,
    FABS: unary,
    FCOPYSIGN: generic('value = value sign'),
    FCANONICALIZE: unary,
    FCMP: comparison,
    IS_FPCLASS: generic('result = source #classes'),
    FMINNUM: commutative,
    FMAXNUM: commutative,
    FMINNUM_IEEE: commutative,
    FMAXNUM_IEEE: commutative,
    FMINIMUM: commutative,
    FMAXIMUM: commutative,
    FMINIMUMNUM: commutative,
    FMAXIMUMNUM: commutative,
    FSQRT: unary,
    FCEIL: unary,
    FFLOOR: unary,
    FRINT: unary,
    FNEARBYINT: unary,
    INTRINSIC_TRUNC: unary,
    INTRINSIC_ROUND: unary,
    INTRINSIC_ROUNDEVEN: unary,
    INTRINSIC_FPTRUNC_ROUND: generic('result = source #mode'),
    INTRINSIC_LRINT: conversion,
    INTRINSIC_LLRINT: conversion,
    LROUND: conversion,
    LLROUND: conversion,
    FPOW: binary,
    FPOWI: generic('value = value exponent'),
    FLDEXP: generic('value = value exponent'),
    FFREXP: generic('value exponent = value'),
    FMODF: generic('value value = value'),
    FEXP: unary,
    FEXP2: unary,
    FEXP10: unary,
    FLOG: unary,
    FLOG2: unary,
    FLOG10: unary,
    FSIN: unary,
    FCOS: unary,
    FSINCOS: generic('value value = value'),
    FTAN: unary,
    FASIN: unary,
    FACOS: unary,
    FATAN: unary,
    FATAN2: binary,
    FSINH: unary,
    FCOSH: unary,
    FTANH: unary,
    STRICT_FADD: strictBinary,
    STRICT_FSUB: strictBinary,
    STRICT_FMUL: strictBinary,
    STRICT_FDIV: strictBinary,
    STRICT_FREM: strictBinary,
    STRICT_FMA: generic('value = value value value', 'side-effects'),
    STRICT_FSQRT: generic('value = value', 'side-effects'),
    STRICT_FLDEXP: generic('value = value exponent', 'side-effects'),
    GET_FPENV: environmentRead,
    SET_FPENV: environmentWrite,
    RESET_FPENV: effect,
    GET_FPMODE: environmentRead,
    SET_FPMODE: environmentWrite,
    RESET_FPMODE: effect,
    GET_ROUNDING: environmentRead,
    SET_ROUNDING: environmentWrite,

    // Memory
    PTR_ADD: generic('value = value offset'),
    PTRMASK: generic('value = value mask'),
    LOAD: load,
    SEXTLOAD: load,
    ZEXTLOAD: load,
    STORE: generic('value address', 'store'),
    MEMCPY: generic('destination source size #tail', 'load', 'store'),
    MEMCPY_INLINE: generic('destination source size', 'load', 'store'),
    MEMMOVE: generic('destination source size #tail', 'load', 'store'),
    MEMSET: generic('destination source size #tail', 'store'),
    MEMSET_INLINE: generic('destination source size', 'store'),
    PREFETCH: generic('address #write #locality #cache', 'load', 'store', 'side-effects'),
    FENCE: generic('#ordering #scope', 'side-effects'),
    ATOMIC_CMPXCHG: generic('value = address value value', 'load', 'store'),
    ATOMIC_CMPXCHG_WITH_SUCCESS: generic('value success = address value value', 'load', 'store'),
    ATOMICRMW_XCHG: atomicUpdate,
    ATOMICRMW_ADD: atomicUpdate,
    ATOMICRMW_SUB: atomicUpdate,
    ATOMICRMW_AND: atomicUpdate,
    ATOMICRMW_NAND: atomicUpdate,
    ATOMICRMW_OR: atomicUpdate,
    ATOMICRMW_XOR: atomicUpdate,
    ATOMICRMW_MAX: atomicUpdate,
    ATOMICRMW_MIN: atomicUpdate,
    ATOMICRMW_UMAX: atomicUpdate,
    ATOMICRMW_UMIN: atomicUpdate,
    ATOMICRMW_FADD: atomicUpdate,
    ATOMICRMW_FSUB: atomicUpdate,
    ATOMICRMW_FMAX: atomicUpdate,
    ATOMICRMW_FMIN: atomicUpdate,
    ATOMICRMW_FMAXIMUM: atomicUpdate,
    ATOMICRMW_FMINIMUM: atomicUpdate,
    ATOMICRMW_UINC_WRAP: atomicUpdate,
    ATOMICRMW_UDEC_WRAP: atomicUpdate,
    ATOMICRMW_USUB_COND: atomicUpdate,
    ATOMICRMW_USUB_SAT: atomicUpdate,

    // The stack
    DYN_STACKALLOC: generic('value = size #align', 'side-effects'),
    STACKSAVE: environmentRead,
    STACKRESTORE: environmentWrite,
    VASTART: generic('address', 'store'),
    VAARG: generic('value = address #align', 'load', 'store'),

    // Control flow
    BR: generic('#target', 'branch', 'barrier'),
    BRCOND: generic('condition #target', 'branch'),
    BRINDIRECT: generic('address', 'branch', 'barrier'),
    BRJT: generic('address #table index', 'branch', 'barrier'),
    TRAP: effect,
    DEBUGTRAP: effect,
    UBSANTRAP: generic('#check', 'side-effects'),

    // The target. An intrinsic's results come first, then its name, then its arguments.
    INTRINSIC: generic('', 'variadic'),
    INTRINSIC_W_SIDE_EFFECTS: generic('', 'variadic', 'load', 'store', 'side-effects'),
    INTRINSIC_CONVERGENT: generic('', 'variadic', 'convergent'),
    INTRINSIC_CONVERGENT_W_SIDE_EFFECTS: generic('', 'variadic', 'load', 'store', 'side-effects', 'convergent'),
    READ_REGISTER: generic('value = #register', 'side-effects', 'convergent'),
    WRITE_REGISTER: generic('#register value', 'side-effects', 'convergent'),
    READCYCLECOUNTER: environmentRead,
    READSTEADYCOUNTER: environmentRead,
  }),
};
