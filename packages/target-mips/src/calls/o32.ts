// The o32 calling convention. Arguments are laid out as a struct, whose first four words travel in $a0 to $a3.
import {
  type Builder,
  type Call,
  type CallValue,
  type DataLayout,
  G,
  type Instr,
  type Reg,
  RegFlag,
  type Signature,
  type Subtarget,
  type SymbolRef,
  type ValuePart,
  isGlobal,
  s32,
  s64,
  s128,
} from '@gisel/core';
import {
  type ArgumentLayout,
  Assignment,
  type Placement,
  type Splitting,
  alignUp,
  conventionCalls,
  isPowerOf2,
  laneByLane,
  splitVectorArguments,
  storeVariadicRegisters,
  withImplicitUses,
} from '@gisel/core/target';
import { frameLowering } from '../frame/frame-lowering.js';
import { globalBase } from '../global-base.js';
import { MIPS } from '../instructions/index.js';
import { Flag } from '../operand-flags.js';
import { A0, A1, A2, A3, D, D64, F, GP, SP, TEMPORARIES, V0, V1, calleeSaved, gpr32, p0 } from '../registers.js';
import { fpuMode, hasFpu, isFp64, isPic } from '../subtarget.js';

const WORD = 4;
const ARGUMENT_REGS = [A0, A1, A2, A3];
/** The caller leaves room for the argument registers, whether they are used or not. */
const HOME_SIZE = WORD * ARGUMENT_REGS.length;
const STACK_ALIGN = 8;
const RESULT_REGS = [V0, V1, A0, A1];
const FLOAT_ARGUMENTS = [12, 14];
const FLOAT_RESULTS = [0, 2];
const USUAL_REGS = new Set([...ARGUMENT_REGS, ...FLOAT_ARGUMENTS.flatMap((n) => [F[n], D[n / 2], D64[n]])]);

const fitsFpu = ({ isFloat, type }: ValuePart, subtarget: Subtarget): boolean =>
  isFloat && hasFpu(subtarget) && (type === s32 || type === s64);

/** A vector of a shape that C lacks. As in LLVM, it is not packed into words. */
const isOddVector = ({ type }: ValuePart): boolean =>
  type.isVector && !(isPowerOf2(type.lanes) && isPowerOf2(type.elementBits) && type.elementBits >= 8);

const splittingOf = (part: ValuePart): Splitting | undefined => (isOddVector(part) ? laneByLane : undefined);

const wordCount = (part: ValuePart): number =>
  splittingOf(part)?.count(part.type, s32) ?? Math.ceil(part.type.bits / 32);

function fpuRegister(number: number, { type }: ValuePart, subtarget: Subtarget): Reg {
  return type === s32 ? F[number] : isFp64(subtarget) ? D64[number] : D[number / 2];
}

/** The ABI has no fp128 and no odd vectors. LLVM aligns those of floats only on the stack. */
function alignmentOf({ byValue }: CallValue, part: ValuePart, onStack: boolean, dataLayout: DataLayout): number {
  if (part.isFloat && part.type === s128) return onStack ? s128.bytes : WORD;
  const type = onStack && part.firstOf ? part.firstOf : part.type;
  return Math.min(STACK_ALIGN, byValue?.align ?? dataLayout.alignOf(type).abi);
}

function placeArguments({ args, variadic }: Signature, subtarget: Subtarget): ArgumentLayout {
  const { dataLayout } = subtarget.machine;
  const placements: Placement[] = [];
  /** Only the first two arguments can use the FPU, and only if nothing before them is an integer. */
  let floatsSoFar = variadic ? -1 : 0;
  let end = 0;
  for (let i = 0; i < args.length; i++) {
    const value = args[i];
    for (let j = 0; j < value.parts.length; j++) {
      const part = value.parts[j];
      const offset = alignUp(end, alignmentOf(value, part, end >= HOME_SIZE, dataLayout));
      end = offset + (value.byValue ? alignUp(value.byValue.size, WORD) : WORD * wordCount(part));
      const isFloat = fitsFpu(part, subtarget);
      const inFpu = isFloat && floatsSoFar === placements.length && floatsSoFar < FLOAT_ARGUMENTS.length;
      const regs = inFpu
        ? [fpuRegister(FLOAT_ARGUMENTS[floatsSoFar++], part, subtarget)]
        : ARGUMENT_REGS.slice(offset / WORD, end / WORD);
      const staysWhole = inFpu || (isFloat && regs.length === 0);
      placements.push({
        value,
        part,
        piece: staysWhole ? part.type : s32,
        regs,
        offset,
        // Front ends pass the tail of a struct as a narrow `inreg` integer, which lies as it would in memory.
        topAligned: value.inRegister === true && dataLayout.isBigEndian,
        splitting: splittingOf(part),
        unlisted: subtarget.machine.options.matchLLVM && isFloat && !staysWhole && part.type === s64,
      });
    }
  }
  return { placements, end, stackSize: alignUp(Math.max(end, HOME_SIZE), STACK_ALIGN) };
}

const FAST_INTEGERS = [...ARGUMENT_REGS, ...TEMPORARIES, V1];
const FAST_FLOAT_COUNT = 20;

/** LLVM's `fastcc` has no home area, and passes in nearly every register that a call overwrites. */
function placeFastArguments({ args }: Signature, subtarget: Subtarget): ArgumentLayout {
  const assignment = new Assignment(subtarget);
  const free = new Set(Array.from({ length: FAST_FLOAT_COUNT }, (_, n) => n));
  /** A float may fill the gap that a pair has left. */
  const takeFpu = (part: ValuePart): Reg[] => {
    const isPair = part.type === s64 && !isFp64(subtarget);
    const step = isPair || subtarget.has('nooddspreg') ? 2 : 1;
    const number = [...free].find((n) => n % step === 0 && (!isPair || free.has(n + 1)));
    if (number === undefined) return [];
    free.delete(number);
    if (isPair) free.delete(number + 1);
    return [fpuRegister(number, part, subtarget)];
  };
  for (const value of args) {
    for (const part of value.parts) {
      if (value.byValue) assignment.onStack({ value, part, piece: s32 });
      else if (!fitsFpu(part, subtarget))
        assignment.split([FAST_INTEGERS], { value, part, piece: s32, splitting: splittingOf(part) });
      else assignment.split([takeFpu(part)], { value, part, piece: part.type }, part.type.bytes);
    }
  }
  const { placements, end } = assignment;
  return { placements, end, stackSize: alignUp(end, STACK_ALIGN) };
}

function placeResult(value: CallValue, subtarget: Subtarget): Placement[] | undefined {
  const placements: Placement[] = [];
  for (let i = 0, words = 0, floats = 0; i < value.parts.length; i++) {
    const part = value.parts[i];
    const inFpu = fitsFpu(part, subtarget);
    if (part.isFloat && part.type.isVector) return undefined;
    if (inFpu && floats === FLOAT_RESULTS.length) return undefined;
    const regs = inFpu
      ? [fpuRegister(FLOAT_RESULTS[floats++], part, subtarget)]
      : RESULT_REGS.slice(words, (words += wordCount(part)));
    if (words > RESULT_REGS.length) return undefined;
    placements.push({
      value,
      part,
      piece: inFpu ? part.type : s32,
      regs,
      offset: 0,
      topAligned: false,
      splitting: splittingOf(part),
      unlisted: false,
    });
  }
  return placements;
}

const isLocal = ({ symbol }: SymbolRef): boolean => isGlobal(symbol) && symbol.hasLocalLinkage;

/** `jal` stays within 256 MiB. The callee's attributes come before the feature. */
function isFar({ symbol }: SymbolRef, subtarget: Subtarget): boolean {
  const attributes = symbol.kind === 'function' ? symbol.attributes : undefined;
  if (attributes?.has('long-call')) return true;
  return subtarget.has('long-calls') && !attributes?.has('short-call');
}

/** The symbol to jump to, or the register that holds the callee's address. */
function targetOf(b: Builder, { callee }: Call): Reg | SymbolRef {
  const { fn } = b;
  if (typeof callee !== 'number') {
    const throughTable = isPic(fn.subtarget);
    if (!throughTable && !isFar(callee, fn.subtarget)) return callee;
    callee = b
      .insert(G.GLOBAL_VALUE, [p0, throughTable && !isLocal(callee) ? callee.withFlag(Flag.call) : callee])
      .reg(0);
  }
  fn.regs.setClass(callee, gpr32);
  return callee;
}

/** The stub that binds a symbol on its first call finds the table through $gp. At -O0, as in llc, all get it. */
function needsGp({ fn }: Builder, { callee }: Call): boolean {
  return typeof callee !== 'number' && isPic(fn.subtarget) && (!isLocal(callee) || fn.machine.options.optLevel === 0);
}

function prepareCall(b: Builder, call: Call): (argumentRegs: readonly Reg[]) => Instr {
  const { fn } = b;
  const target = targetOf(b, call);
  return (argumentRegs) => {
    const setsGp = needsGp(b, call);
    if (setsGp) b.copy(GP, fn.get(globalBase));
    const opcode = typeof target === 'number' ? MIPS.JALRPseudo : MIPS.JAL;
    const mi = b
      .insert(opcode, [target, calleeSaved[fpuMode(fn.subtarget)]])
      .addReg(SP, RegFlag.Implicit | RegFlag.Def);
    withImplicitUses(argumentRegs, mi);
    if (!setsGp) return mi;
    // llc lists $gp as written, though the call reads it.
    return mi.addReg(GP, fn.machine.options.matchLLVM ? RegFlag.Implicit | RegFlag.Def : RegFlag.Implicit);
  };
}

function prepareTailCall(b: Builder, call: Call): (argumentRegs: readonly Reg[]) => Instr {
  const target = targetOf(b, call);
  return (argumentRegs) => {
    const setsGp = needsGp(b, call);
    if (setsGp) b.copy(GP, b.fn.get(globalBase));
    const mi = b.insert(typeof target === 'number' ? MIPS.TAILCALLREG : MIPS.TAILCALL, [target]);
    withImplicitUses(argumentRegs, mi);
    return setsGp ? mi.addReg(GP, RegFlag.Implicit) : mi;
  };
}

const calls = conventionCalls({
  stackPointer: SP,
  callSetup: frameLowering.callSetup,
  callTeardown: frameLowering.callTeardown,
  // LLVM's GlobalISel leaves it out, and no compiler's code reads it.
  structReturnRegister: ({ machine }) => (machine.options.matchLLVM ? undefined : V0),
  survivesStubs: (reg) => USUAL_REGS.has(reg),
  placeArguments: (signature, subtarget) =>
    signature.callingConvention === 'fastcc'
      ? placeFastArguments(signature, subtarget)
      : placeArguments(signature, subtarget),
  placeResult,
  // Even a small struct is returned in memory.
  classify: ({ align }, role) =>
    role === 'result' ? { kind: 'byPointer' } : { kind: 'byValue', align: Math.max(align, WORD) },
  prepareCall,
  prepareTailCall,
  buildReturn: (b) => b.insert(MIPS.RetRA, []),
  receiveVariadic(b, { end }) {
    storeVariadicRegisters(b, ARGUMENT_REGS.slice(end / WORD), end);
    // As in LLVM, `va_start` is left to the selector.
    return undefined;
  },
});

export const o32 = splitVectorArguments(
  calls,
  (part) => part.isFloat && part.type.elementBits > 16 && isOddVector(part),
);
