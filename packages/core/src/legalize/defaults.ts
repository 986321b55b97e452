// Rules for everything that a processor with one size of integer register lacks. A target lists what it has, and then
// these: vectors go lane by lane, integers are brought to the word, and the rest is lowered or called.
import type { Access, RuleBook } from '../contracts/legality-rules.js';
import { G, sharedOpcodes } from '../ir/generic-opcodes.js';
import { LLT, s16, s32, s64 } from '../ir/llt.js';
import type { Opcode } from '../ir/opcode.js';
import type { Reg } from '../ir/register.js';
import { isPowerOf2 } from '../support/math.js';
import { ATOMIC_UPDATES, atomicWithin } from './ops/atomic.js';
import { divideInLoop } from './ops/divide.js';
import { FIXED_POINT } from './ops/fixed-point.js';
import { convertToIntegerByShifting } from './ops/float-convert.js';
import { FLOAT_OPERATIONS } from './ops/float.js';
import { throughNamedRegister } from './ops/named-register.js';
import { copyArgumentPointer, throughStackPointer } from './ops/stack.js';
import { STRICT_OPERATIONS, betweenFences } from './ops/strict-float.js';

export interface ScalarProcessor {
  /** The runtime library is taken to know integers of up to twice as many bits, and at least those of 64. */
  readonly word: LLT;
  /** The integer that is as wide as a pointer: a word, by default, or two. */
  readonly address?: LLT;
  /** C's `int`; by default, 32 bits. */
  readonly int?: LLT;
  readonly stackPointer: Reg;
}

const isVector = (type: LLT): boolean => type.isVector;
const isPointer = (type: LLT): boolean => type.isPointer;
const widestInLibrary = (word: LLT): LLT => LLT.scalar(Math.max(64, 2 * word.bits));

/**
 * They end in these, which the target must make legal on words and pointers: constants, addition, subtraction, logic,
 * shifts, comparisons, selects, phis, branches, aligned loads and stores, G_MUL, G_UMULH and G_ATOMIC_CMPXCHG.
 */
export function scalarDefaults(rules: RuleBook, processor: ScalarProcessor): void {
  const { word, address = word, int = s32, stackPointer } = processor;
  const { byDefault: on } = rules;
  rules.assembleIn(word);
  vectorDefaults(rules);
  integerDefaults(rules, word);
  floatDefaults(rules, word, int);
  memoryDefaults(rules, word, address);
  on(G.BRCOND).atLeast('condition', word);
  on(G.DYN_STACKALLOC).clamp('size', address);
  on(G.DYN_STACKALLOC, G.STACKSAVE, G.STACKRESTORE).custom(throughStackPointer(stackPointer));
  on(G.READ_REGISTER, G.WRITE_REGISTER).custom(throughNamedRegister);
  on(G.VAARG).lower();
  rules.intrinsic('llvm.va_copy', copyArgumentPointer);
  on(G.DEBUGTRAP, G.UBSANTRAP).custom((b) => b.insert(G.TRAP, []));
  on(G.READCYCLECOUNTER, G.READSTEADYCOUNTER).custom((b, mi) => b.constant(mi.reg(0), 0));
  on(G.PREFETCH).custom((_, mi) => mi.erase());
}

const between = (first: Opcode, last: Opcode): Opcode[] => sharedOpcodes.slice(first.id, last.id + 1);

function vectorDefaults({ byDefault: on }: RuleBook): void {
  on(G.BITCAST, G.BUILD_VECTOR_TRUNC, ...between(G.SPLAT_VECTOR, G.VECREDUCE_SEQ_FMUL)).lower();
  const lanewise = [...between(G.IMPLICIT_DEF, G.UITOFP), ...between(G.FADD, G.STRICT_FLDEXP), G.PTR_ADD, G.PTRMASK];
  for (const opcode of lanewise) on(opcode).scalarize(opcode.roles[0]);
}

function integerDefaults({ byDefault: on }: RuleBook, word: LLT): void {
  const counts = (type: LLT): boolean => type.bits < 2 ** word.bits;
  const isWords = (type: LLT): boolean => type.bits % word.bits === 0;
  on(G.IMPLICIT_DEF, G.CONSTANT, G.FREEZE, G.ARITH_FENCE, G.PHI, G.ADD, G.SUB, G.MUL, G.AND, G.OR, G.XOR).fit(
    'value',
    word,
  );
  on(G.CONSTANT, G.CONSTANT_FOLD_BARRIER).lower();
  on(G.SELECT).fit('value', word).atLeast('condition', word);
  on(G.ICMP).lower({ source: isPointer }).fit('source', word).atLeast('result', word);
  on(G.UMULH).atMost('value', word, { value: isWords });
  on(G.UADDO, G.USUBO, G.SADDO, G.SSUBO, G.UADDE, G.USUBE, G.SADDE, G.SSUBE).fit('value', word).lower();
  on(G.UMULO, G.SMULO, G.SMIN, G.SMAX, G.UMIN, G.UMAX, G.ABS).roundToMultiple('value', word).lower();
  on(G.UMULH, G.SMULH, G.SDIVREM, G.UDIVREM, G.ABDS, G.ABDU, G.SCMP, G.UCMP, G.SBFX, G.UBFX, G.PTRMASK).lower();
  on(G.SDIV, G.UDIV, G.SREM, G.UREM)
    .roundToMultiple('value', word)
    .atLeast('value', s16)
    .libcall({ value: ({ bits }) => isPowerOf2(bits) && bits <= widestInLibrary(word).bits })
    .custom(divideInLoop);
  on(...between(G.UADDSAT, G.SSHLSAT))
    .roundToMultiple('value', word)
    .lower();
  on(G.TRUNC_SSAT_S, G.TRUNC_SSAT_U, G.TRUNC_USAT_U, G.ROTL, G.ROTR, G.FSHL, G.FSHR).lower();
  on(G.SHL, G.LSHR, G.ASHR)
    .atLeast('amount', word)
    .atMost('amount', word, { value: counts })
    .roundToPowerOf2('value', word.bits)
    .clamp('value', word);
  on(G.SEXT_INREG, ...FIXED_POINT).lower();
  on(G.BSWAP, G.BITREVERSE).fit('value', word).lower();
  on(G.CTTZ_ZERO_UNDEF).lower();
  on(G.CTLZ, G.CTLZ_ZERO_UNDEF, G.CTTZ, G.CTPOP)
    .atLeast('result', word)
    .atMost('result', word, { source: counts })
    .roundToPowerOf2('source', word.bits)
    .clamp('source', word)
    .lower();
  on(G.ANYEXT, G.ZEXT, G.SEXT).atMost('result', word, { result: isWords, source: isWords });
  on(G.TRUNC).atMost('source', word, { result: (type) => type.bits <= word.bits, source: isWords });
}

/** Halves are computed as floats, which have enough bits to spare that rounding twice does no harm. */
function floatDefaults({ byDefault: on }: RuleBook, word: LLT, int: LLT): void {
  // The runtime converts to and from no integer of fewer than 32 bits.
  const [least, most] = [word.bits < 32 ? s32 : word, widestInLibrary(word)];
  const isHuge = (type: LLT): boolean => type.bits > most.bits;
  on(G.FCONSTANT, G.FNEG, G.FABS, G.FCOPYSIGN, G.IS_FPCLASS).lower();
  on(...STRICT_OPERATIONS).custom(betweenFences);
  on(G.FMA).widen('value', s64, { value: s16 });
  on(...FLOAT_OPERATIONS, G.FPOWI, G.FLDEXP, G.FFREXP).atLeast('value', s32);
  on(G.FMAD, G.FCANONICALIZE, G.FSINCOS, ...between(G.FMINNUM, G.FMAXIMUMNUM)).lower();
  on(G.FPOWI, G.FLDEXP, G.FFREXP).clamp('exponent', int).libcall();
  on(...FLOAT_OPERATIONS).libcall();
  on(G.FCMP).atLeast('source', s32).atLeast('result', word).libcall();
  on(G.FPEXT).lower({ result: s32 }).atLeast('source', s32).libcall();
  on(G.FPTRUNC).lower({ result: s16 }).libcall();
  on(G.FPTOSI_SAT, G.FPTOUI_SAT).atLeast('source', s32).lower();
  on(G.FPTOSI, G.FPTOUI, G.LROUND, G.LLROUND, G.INTRINSIC_LRINT, G.INTRINSIC_LLRINT)
    .atLeast('source', s32)
    .roundToMultiple('result', least);
  on(G.FPTOSI, G.FPTOUI)
    .widen(
      'result',
      ({ source }) => source,
      ({ result, source }) => isHuge(result) && result.bits < source.bits,
    )
    .custom(convertToIntegerByShifting, { result: isHuge })
    .libcall();
  on(G.LROUND, G.LLROUND, G.INTRINSIC_LRINT, G.INTRINSIC_LLRINT).libcall({ result: [s32, s64] });
  on(G.SITOFP, G.UITOFP).atLeast('result', s32).roundToMultiple('source', least).atMost('source', most).libcall();
}

function memoryDefaults({ byDefault: on }: RuleBook, word: LLT, address: LLT): void {
  const isLarge = ({ isAtomic, bits, isAligned }: Access): boolean => isAtomic && (bits > word.bits || !isAligned);
  on(G.PTR_ADD).clamp('offset', address);
  on(G.INTTOPTR).clamp('source', address);
  on(G.PTRTOINT).clamp('result', address);
  on(G.LOAD, G.STORE).libcall({ memory: isLarge });
  on(G.LOAD, G.STORE, G.SEXTLOAD, G.ZEXTLOAD)
    .lower({ value: isVector })
    .atLeast('value', word)
    .atMost('value', word, { memory: ({ bits }) => bits % 8 === 0 || bits < word.bits })
    .lower();
  on(G.MEMCPY, G.MEMMOVE, G.MEMSET).clamp('size', address).libcall();
  on(G.MEMCPY_INLINE, G.MEMSET_INLINE).lower();
  on(G.ATOMIC_CMPXCHG_WITH_SUCCESS).lower();
  on(G.ATOMIC_CMPXCHG, G.ATOMICRMW_XCHG).bitcast('value', word, { value: isPointer });
  on(G.ATOMIC_CMPXCHG, ...ATOMIC_UPDATES)
    .libcall({ memory: isLarge })
    .custom(atomicWithin(word), { value: (type) => type.bits < word.bits });
  on(...ATOMIC_UPDATES).lower();
}
