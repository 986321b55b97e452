/** The intrinsics that every target has. Most are one generic instruction, whether or not the target can do it. */
import {
  type Builder,
  G,
  InstrFlag,
  IntPredicate,
  LLT,
  MemFlag,
  MemOperand,
  type Opcode,
  type Operand,
  Pseudo,
  type Reg,
  SymbolRef,
  s1,
  s8,
  s32,
  simpleValue,
} from '@gisel/core';
import { callLibrary, lazy, mayContract } from '@gisel/core/target';
import type { CallSite, ConstantOf, Instruction, Value } from '../model/values.js';
import { describeAccess } from './access.js';
import { constrainedIntrinsics, fence } from './constrained.js';
import { typeIdFor } from './exceptions.js';
import { maskedLoad, maskedStore } from './masked-memory.js';
import { metadataOperand } from './operands.js';
import { pointeeOf } from './pointees.js';
import { isConstant, objectSize } from './constant-intrinsics.js';
import { NOTHING, type Result, type Translator } from './translator.js';

type Build = (t: Translator, call: Instruction, args: readonly Value[], b: Builder) => Result;

export interface Intrinsic {
  /** See `IntrinsicInfo.signature`. */
  readonly signature?: string;
  readonly build: Build;
}

/** An argument that the signature has as `#`. */
const numberOf = (arg: Value): number => Number((arg as ConstantOf<'integer'>).value);

/** One instruction, with as many of the arguments as it takes. */
function emit(opcode: Opcode, t: Translator, call: Instruction, args: readonly Value[], flags = call.flags): Result {
  const results = opcode.numDefs === 0 ? [] : t.freshLeaves(call.type);
  const sources = opcode.operands
    .slice(opcode.numDefs)
    .map(({ kind }, i) => (kind === 'imm' ? numberOf(args[i]) : t.reg(args[i])));
  if (results.length === 1 && opcode.operands.every(({ kind }) => kind !== 'imm')) {
    // These two fold constants.
    if (sources.length === 1) return t.b.unary(opcode, results[0], sources[0], flags);
    if (sources.length === 2) return t.b.binary(opcode, results[0], sources[0], sources[1], flags);
  }
  t.b.insert(opcode, [...results, ...sources], flags);
  return results.length === 0 ? NOTHING : results;
}

/** Rows of one signature. */
function direct(signature: string, opcodes: Record<string, Opcode>): Record<string, Intrinsic> {
  const row = (opcode: Opcode): Intrinsic => ({ signature, build: (t, call, args) => emit(opcode, t, call, args) });
  return Object.fromEntries(Object.entries(opcodes).map(([name, opcode]) => [name, row(opcode)]));
}

function alike(names: string, intrinsic: Intrinsic): Record<string, Intrinsic> {
  return Object.fromEntries(names.split(' ').map((name) => [name, intrinsic]));
}

/** The second argument says whether the result for zero is poison. */
const zeroCount = (defined: Opcode, undefinedAtZero: Opcode): Intrinsic => ({
  signature: 'I=I#',
  build: (t, call, args) => emit(numberOf(args[1]) ? undefinedAtZero : defined, t, call, args),
});

const multiplyAdd: Build = (t, call, args, b) => {
  const type = t.typeOf(call);
  if (mayContract(t.fn) && t.rules.prefersFma?.(t.fn, type)) return emit(G.FMA, t, call, args);
  const [x, y, z] = args.map((arg) => t.reg(arg));
  return b.fadd(t.fresh(call), b.fmul(type, x, y, call.flags), z, call.flags);
};

const reverse: Build = (t, call, [vector], b) => {
  const type = t.typeOf(vector);
  return type.isVector ? b.merge(t.fresh(call), b.unmerge(type.element, t.reg(vector)).reverse()) : t.reg(vector);
};

/** The index of the first lane that is not zero, or else the number of lanes. */
const firstSetLane: Build = (t, call, [vector], b) => {
  const [type, source] = [t.typeOf(call), t.typeOf(vector)];
  const lanes = source.isVector ? b.unmerge(source.element, t.reg(vector)) : [t.reg(vector)];
  const isSet = (lane: Reg): Reg => b.compare(IntPredicate.ne, s1, lane, b.constant(source.element, 0));
  return lanes.reduceRight(
    (later, lane, i) => b.select(type, isSet(lane), b.constant(type, i), later),
    b.constant(type, lanes.length),
  );
};

/** A vector of one lane is its own reduction. */
const reduction = (signature: string, opcode: Opcode): Intrinsic => ({
  signature,
  build: (t, call, args, b) =>
    t.typeOf(args[0]).isVector ? emit(opcode, t, call, args) : b.copy(t.fresh(call), t.reg(args[0])),
});

/** These begin with a start value, and go lane by lane unless they may reassociate. */
const orderedReduction = (step: Opcode, ordered: Opcode, unordered: Opcode): Intrinsic => ({
  signature: 'F=Ff',
  build(t, call, args, b) {
    const { flags } = call;
    const [start, lanes] = args.map((arg) => t.reg(arg));
    if (!b.typeOf(lanes).isVector) return b.binary(step, t.fresh(call), start, lanes, flags);
    if (!(flags & InstrFlag.Reassociate)) return emit(ordered, t, call, args);
    return b.binary(step, t.fresh(call), start, b.unary(unordered, t.typeOf(call), lanes, flags), flags);
  },
});

/** The arguments are the destination, the source or byte, the size, and whether the accesses are volatile. */
const blockOperation = (signature: string, opcode: Opcode): Intrinsic => ({
  signature,
  build(t, call, args, b) {
    const { argumentAttributes, tail } = call.call as CallSite;
    const volatile = numberOf(args[3]) ? MemFlag.Volatile : 0;
    if (!volatile && (args[1].kind === 'undef' || args[1].kind === 'poison')) return NOTHING;
    const pointers = args.slice(0, opcode.mayLoad ? 2 : 1);
    const sizeType = LLT.scalar(Math.min(...pointers.map((pointer) => t.typeOf(pointer).bits)));
    const [destination, source, size] = args.slice(0, 3).map((arg) => t.reg(arg));
    const operands: Operand[] = [
      destination,
      source,
      b.typeOf(size) === sizeType ? size : b.resize(G.ZEXT, sizeType, size),
    ];
    if (opcode.operandIndex('tail') >= 0) operands.push(Number(tail === 'tail'));
    b.insert(opcode, operands).memory = pointers.map((pointer, i) => {
      const flags = (i === 0 ? MemFlag.Store : MemFlag.Load) | volatile;
      return describeAccess(t, call, pointer, flags, s8, argumentAttributes[i].number('align') || 1);
    });
    return NOTHING;
  },
});

/** Old IR gives the size before the object. */
const lifetime = (opcode: Opcode): Intrinsic => ({
  build(t, _, args, b) {
    const pointer = t.optimize ? args.at(-1) : undefined;
    const def = pointer?.kind === 'local' ? t.fn.regs.def(t.reg(pointer)) : undefined;
    if (def?.opcode === G.FRAME_INDEX) b.insert(opcode, [def.object(1, 'frame-object')]);
    return NOTHING;
  },
});

const vaStart: Build = (t, call, [list], b) => {
  if (!t.owner.valueType.variadic) throw t.error('va_start is used in a function without variable arguments');
  if (t.fn.calls.lowerVaStart?.(b, t.reg(list))) return NOTHING;
  const type = LLT.scalar(t.fn.machine.dataLayout.pointerType().bits);
  const access = describeAccess(t, call, list, MemFlag.Store, type, pointeeOf(t, list).align);
  b.insert(G.VASTART, [t.reg(list)]).setMemory(access);
  return NOTHING;
};

const prefetch: Build = (t, call, [address, write, locality, cache], b) => {
  const access = describeAccess(t, call, address, numberOf(write) ? MemFlag.Store : MemFlag.Load, undefined, 1);
  b.insert(G.PREFETCH, [t.reg(address), numberOf(write), numberOf(locality), numberOf(cache)]).setMemory(access);
  return NOTHING;
};

/** One that only the target can expand, and so stays an intrinsic. */
const leftToTarget = (
  name: string,
  signature: string,
  taken?: 'frameAddressTaken' | 'returnAddressTaken',
): Intrinsic => ({
  signature,
  build(t, call, args, b) {
    if (taken !== undefined) t.fn.frame[taken] = true;
    const results = call.type.kind === 'void' ? [] : [t.fresh(call)];
    const operands = args.map((arg) => (arg.kind === 'integer' ? arg.value : t.reg(arg)));
    b.intrinsic(`llvm.${name}`, results, operands, 0, results.length > 0 ? G.INTRINSIC : G.INTRINSIC_W_SIDE_EFFECTS);
    return results.at(0) ?? NOTHING;
  },
});

const vaCopy: Build = (t, _, lists, b) => {
  const [to, from] = lists.map((list) => t.reg(list));
  if (!t.fn.calls.lowerVaCopy?.(b, to, from))
    b.intrinsic('llvm.va_copy', [], [to, from], 0, G.INTRINSIC_W_SIDE_EFFECTS);
  return NOTHING;
};

const clearCache: Build = (t, _, range, b) => {
  const args = range.map((arg) => t.reg(arg));
  callLibrary(b, '__clear_cache', undefined, args);
  return NOTHING;
};

/** `-ftrap-function` names a function to call instead. */
const trap = (signature: string, opcode: Opcode): Intrinsic => ({
  signature,
  build(t, call, args, b) {
    const name = (call.call as CallSite).attributes.all.get('trap-func-name');
    if (!name) return emit(opcode, t, call, args);
    const callee = new SymbolRef(t.fn.module.globals.get(name) ?? t.fn.module.external(name));
    const values = args.map((arg) => simpleValue(b, t.reg(arg), { extension: 'zero' }));
    t.fn.calls.lowerCall(b, {
      callingConvention: 'ccc',
      variadic: false,
      args: values,
      result: undefined,
      callee,
    });
    return NOTHING;
  },
});

/** An entry of a relative table is a 32-bit distance from the table's start. */
const loadRelative: Build = (t, call, [table, offset], b) => {
  const [type, base] = [t.typeOf(call), t.reg(table)];
  if (type.isVector || t.typeOf(offset).isVector) throw t.error('a relative load takes no vectors');
  const { addressSpace } = type;
  const index = t.fn.machine.dataLayout.indexType(addressSpace);
  const advance = (by: Reg): Reg => b.ptrAdd(type, base, b.resize(G.SEXT, index, by));
  const access = new MemOperand({ flags: MemFlag.Load, type: s32, baseAlign: 4, addressSpace });
  return advance(b.load(s32, advance(t.reg(offset)), access));
};

/** A hint that gives back its first argument. */
const identity: Intrinsic = {
  build(t, call, args, b) {
    if (args.at(0)?.type !== call.type) throw t.error('this intrinsic must return the type of its first argument');
    return t.regs(args[0]).map((reg) => b.copy(b.typeOf(reg), reg));
  },
};

/** A hint that makes no code. What it returns is a token for another hint. */
const ignored: Intrinsic = {
  build: (t, { type }, _, b) => (type.kind === 'void' ? NOTHING : t.freshLeaves(type).map((reg) => b.undef(reg))),
};

// prettier-ignore
const table = lazy(() => new Map<string, Intrinsic>(Object.entries({
  // Integers
  ...direct('I=I', { bswap: G.BSWAP, bitreverse: G.BITREVERSE, ctpop: G.CTPOP }),
  ...direct('I=I#', { abs: G.ABS }),
  ...direct('I=II', {
    smin: G.SMIN, smax: G.SMAX, umin: G.UMIN, umax: G.UMAX,
    'sadd.sat': G.SADDSAT, 'uadd.sat': G.UADDSAT, 'ssub.sat': G.SSUBSAT, 'usub.sat': G.USUBSAT,
    'sshl.sat': G.SSHLSAT, 'ushl.sat': G.USHLSAT,
  }),
  ...direct('i=II', { scmp: G.SCMP, ucmp: G.UCMP }),
  ...direct('I=III', { fshl: G.FSHL, fshr: G.FSHR }),
  ...direct('Ii=II', {
    'sadd.with.overflow': G.SADDO, 'ssub.with.overflow': G.SSUBO, 'smul.with.overflow': G.SMULO,
    'uadd.with.overflow': G.UADDO, 'usub.with.overflow': G.USUBO, 'umul.with.overflow': G.UMULO,
  }),
  ...direct('I=II#', {
    'smul.fix': G.SMULFIX, 'umul.fix': G.UMULFIX, 'smul.fix.sat': G.SMULFIXSAT, 'umul.fix.sat': G.UMULFIXSAT,
    'sdiv.fix': G.SDIVFIX, 'udiv.fix': G.UDIVFIX, 'sdiv.fix.sat': G.SDIVFIXSAT, 'udiv.fix.sat': G.UDIVFIXSAT,
  }),
  ctlz: zeroCount(G.CTLZ, G.CTLZ_ZERO_UNDEF),
  cttz: zeroCount(G.CTTZ, G.CTTZ_ZERO_UNDEF),

  // Floating point
  ...direct('F=F', {
    fabs: G.FABS, sqrt: G.FSQRT, canonicalize: G.FCANONICALIZE,
    ceil: G.FCEIL, floor: G.FFLOOR, rint: G.FRINT, nearbyint: G.FNEARBYINT,
    trunc: G.INTRINSIC_TRUNC, round: G.INTRINSIC_ROUND, roundeven: G.INTRINSIC_ROUNDEVEN,
    exp: G.FEXP, exp2: G.FEXP2, exp10: G.FEXP10, log: G.FLOG, log2: G.FLOG2, log10: G.FLOG10,
    sin: G.FSIN, cos: G.FCOS, tan: G.FTAN, asin: G.FASIN, acos: G.FACOS, atan: G.FATAN,
    sinh: G.FSINH, cosh: G.FCOSH, tanh: G.FTANH,
  }),
  ...direct('F=FF', {
    copysign: G.FCOPYSIGN, pow: G.FPOW, atan2: G.FATAN2, minnum: G.FMINNUM, maxnum: G.FMAXNUM,
    minimum: G.FMINIMUM, maximum: G.FMAXIMUM, minimumnum: G.FMINIMUMNUM, maximumnum: G.FMAXIMUMNUM,
  }),
  ...direct('F=FFF', { fma: G.FMA }),
  ...direct('F=Fi', { powi: G.FPOWI, ldexp: G.FLDEXP }),
  ...direct('Fi=F', { frexp: G.FFREXP }),
  ...direct('FF=F', { modf: G.FMODF, sincos: G.FSINCOS }),
  ...direct('i=f', {
    lrint: G.INTRINSIC_LRINT, llrint: G.INTRINSIC_LLRINT, lround: G.LROUND, llround: G.LLROUND,
    'fptosi.sat': G.FPTOSI_SAT, 'fptoui.sat': G.FPTOUI_SAT, 'convert.to.fp16': G.FPTRUNC,
  }),
  ...direct('f=i', { 'convert.from.fp16': G.FPEXT }),
  ...direct('i=f#', { 'is.fpclass': G.IS_FPCLASS }),
  ...direct('i=', {
    'get.rounding': G.GET_ROUNDING, 'flt.rounds': G.GET_ROUNDING, 'get.fpenv': G.GET_FPENV, 'get.fpmode': G.GET_FPMODE,
  }),
  ...direct('=i', { 'set.rounding': G.SET_ROUNDING, 'set.fpenv': G.SET_FPENV, 'set.fpmode': G.SET_FPMODE }),
  ...direct('=', { 'reset.fpenv': G.RESET_FPENV, 'reset.fpmode': G.RESET_FPMODE }),
  fmuladd: { signature: 'F=FFF', build: multiplyAdd },
  'arithmetic.fence': { signature: 'F=F', build: (t, _, [value], b) => fence(b, t.reg(value)) },

  // Vectors
  'vector.reverse': { signature: 'X=X', build: reverse },
  'experimental.cttz.elts': { signature: 'i=i#', build: firstSetLane },
  'vector.reduce.add': reduction('i=i', G.VECREDUCE_ADD),
  'vector.reduce.mul': reduction('i=i', G.VECREDUCE_MUL),
  'vector.reduce.and': reduction('i=i', G.VECREDUCE_AND),
  'vector.reduce.or': reduction('i=i', G.VECREDUCE_OR),
  'vector.reduce.xor': reduction('i=i', G.VECREDUCE_XOR),
  'vector.reduce.smax': reduction('i=i', G.VECREDUCE_SMAX),
  'vector.reduce.smin': reduction('i=i', G.VECREDUCE_SMIN),
  'vector.reduce.umax': reduction('i=i', G.VECREDUCE_UMAX),
  'vector.reduce.umin': reduction('i=i', G.VECREDUCE_UMIN),
  'vector.reduce.fmax': reduction('f=f', G.VECREDUCE_FMAX),
  'vector.reduce.fmin': reduction('f=f', G.VECREDUCE_FMIN),
  'vector.reduce.fmaximum': reduction('f=f', G.VECREDUCE_FMAXIMUM),
  'vector.reduce.fminimum': reduction('f=f', G.VECREDUCE_FMINIMUM),
  'vector.reduce.fadd': orderedReduction(G.FADD, G.VECREDUCE_SEQ_FADD, G.VECREDUCE_FADD),
  'vector.reduce.fmul': orderedReduction(G.FMUL, G.VECREDUCE_SEQ_FMUL, G.VECREDUCE_FMUL),

  // Memory and the stack
  memcpy: blockOperation('=ppi#', G.MEMCPY),
  'memcpy.inline': blockOperation('=ppi#', G.MEMCPY_INLINE),
  memmove: blockOperation('=ppi#', G.MEMMOVE),
  memset: blockOperation('=pii#', G.MEMSET),
  'memset.inline': blockOperation('=pii#', G.MEMSET_INLINE),
  ...alike('masked.load masked.gather', maskedLoad),
  ...alike('masked.store masked.scatter', maskedStore),
  'load.relative': { signature: 'P=Pi', build: loadRelative },
  ...direct('P=Pi', { ptrmask: G.PTRMASK }),
  ...direct('p=', { stacksave: G.STACKSAVE, stackaddress: G.STACKSAVE }),
  ...direct('=p', { stackrestore: G.STACKRESTORE }),
  prefetch: { signature: '=p###', build: prefetch },
  clear_cache: { signature: '=pp', build: clearCache },
  va_start: { signature: '=p', build: vaStart },
  va_copy: { signature: '=pp', build: vaCopy },
  frameaddress: leftToTarget('frameaddress', 'p=#', 'frameAddressTaken'),
  returnaddress: leftToTarget('returnaddress', 'p=#', 'returnAddressTaken'),
  'thread.pointer': leftToTarget('thread.pointer', 'p='),

  // The machine
  trap: trap('=', G.TRAP),
  debugtrap: trap('=', G.DEBUGTRAP),
  ubsantrap: trap('=#', G.UBSANTRAP),
  ...direct('i=', { readcyclecounter: G.READCYCLECOUNTER, readsteadycounter: G.READSTEADYCOUNTER }),
  ...alike('read_register read_volatile_register', {
    signature: 'i=m',
    build: (t, call, [name], b) => b.insert(G.READ_REGISTER, [t.fresh(call), metadataOperand(t, name)]).reg(0),
  }),
  write_register: {
    signature: '=mi',
    build(t, _, [name, value], b) {
      b.insert(G.WRITE_REGISTER, [metadataOperand(t, name), t.reg(value)]);
      return NOTHING;
    },
  },

  // Hints, and questions that are answered now
  'lifetime.start': lifetime(Pseudo.LIFETIME_START),
  'lifetime.end': lifetime(Pseudo.LIFETIME_END),
  'eh.typeid.for': typeIdFor,
  objectsize: objectSize,
  'is.constant': isConstant,
  'allow.runtime.check': { signature: 'i=m', build: (t) => t.integer(1, 1) },
  'allow.ubsan.check': { signature: 'i=i', build: (t) => t.integer(1, 1) },
  ...alike('expect expect.with.probability annotation ptr.annotation ssa.copy', identity),
  ...alike('launder.invariant.group strip.invariant.group threadlocal.address', identity),
  ...alike('assume donothing sideeffect fake.use pseudoprobe var.annotation va_end', ignored),
  ...alike('invariant.start invariant.end experimental.noalias.scope.decl', ignored),
} satisfies Record<string, Intrinsic>)));

const CONSTRAINED = 'experimental.constrained.';
const constrainedTable = lazy(() => new Map(constrainedIntrinsics()));

/** By its name without `llvm.` and without types. */
export function findIntrinsic(name: string): Intrinsic | undefined {
  return name.startsWith(CONSTRAINED) ? constrainedTable().get(name.slice(CONSTRAINED.length)) : table().get(name);
}
