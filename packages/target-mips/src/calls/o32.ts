// The o32 calling convention. Arguments are laid out as a struct, whose first four words travel in $a0 to $a3.
// Every convention name means this one.
import {
  type Builder,
  type Call,
  type CallValue,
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
} from '@gisel/core';
import {
  type ArgumentLayout,
  type Placement,
  alignUp,
  conventionCalls,
  storeVariadicRegisters,
} from '@gisel/core/target';
import { globalBase } from '../global-base.js';
import { MIPS } from '../instructions/index.js';
import { Flag } from '../operand-flags.js';
import { A0, A1, A2, A3, D, D64, F, GP, SP, V0, V1, calleeSaved, gpr32, p0 } from '../registers.js';
import { fpuMode, hasFpu, isFp64, isPic } from '../subtarget.js';

const WORD = 4;
const ARGUMENT_REGS = [A0, A1, A2, A3];
/** The caller leaves room for the argument registers, whether they are used or not. */
const HOME_SIZE = WORD * ARGUMENT_REGS.length;
const STACK_ALIGN = 8;
const RESULT_REGS = [V0, V1, A0, A1];
const FLOAT_ARGUMENTS = [12, 14];
const FLOAT_RESULTS = [0, 2];

const fitsFpu = ({ isFloat, type }: ValuePart, subtarget: Subtarget): boolean =>
  isFloat && hasFpu(subtarget) && (type === s32 || type === s64);

function fpuRegister(number: number, { type }: ValuePart, subtarget: Subtarget): Reg {
  return type === s32 ? F[number] : isFp64(subtarget) ? D64[number] : D[number / 2];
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
      const align = Math.min(STACK_ALIGN, value.byValue?.align ?? dataLayout.alignOf(part.type).abi);
      const offset = alignUp(end, align);
      end = offset + alignUp(value.byValue?.size ?? part.type.bytes, WORD);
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
        unlisted: subtarget.machine.options.matchLLVM && isFloat && !staysWhole && part.type === s64,
      });
    }
  }
  return { placements, end, stackSize: alignUp(Math.max(end, HOME_SIZE), STACK_ALIGN) };
}

function placeResult(value: CallValue, subtarget: Subtarget): Placement[] | undefined {
  const placements: Placement[] = [];
  for (let i = 0, words = 0, floats = 0; i < value.parts.length; i++) {
    const part = value.parts[i];
    const inFpu = fitsFpu(part, subtarget);
    if (inFpu && floats === FLOAT_RESULTS.length) return undefined;
    const regs = inFpu
      ? [fpuRegister(FLOAT_RESULTS[floats++], part, subtarget)]
      : RESULT_REGS.slice(words, (words += alignUp(part.type.bytes, WORD) / WORD));
    if (words > RESULT_REGS.length) return undefined;
    placements.push({
      value,
      part,
      piece: inFpu ? part.type : s32,
      regs,
      offset: 0,
      topAligned: false,
      unlisted: false,
    });
  }
  return placements;
}

const isLocal = ({ symbol }: SymbolRef): boolean => isGlobal(symbol) && symbol.hasLocalLinkage;

/** The symbol to jump to, or the register that holds the callee's address. */
function targetOf(b: Builder, { callee }: Call): Reg | SymbolRef {
  const { fn } = b;
  if (typeof callee !== 'number') {
    if (!isPic(fn.subtarget)) return callee;
    callee = b.insert(G.GLOBAL_VALUE, [p0, isLocal(callee) ? callee : callee.withFlag(Flag.call)]).reg(0);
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
    for (let i = 0; i < argumentRegs.length; i++) mi.addReg(argumentRegs[i], RegFlag.Implicit);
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
    for (const reg of argumentRegs) mi.addReg(reg, RegFlag.Implicit);
    return setsGp ? mi.addReg(GP, RegFlag.Implicit) : mi;
  };
}

export const o32 = conventionCalls({
  stackPointer: SP,
  callSetup: MIPS.ADJCALLSTACKDOWN,
  callTeardown: MIPS.ADJCALLSTACKUP,
  placeArguments,
  placeResult,
  prepareCall,
  prepareTailCall,
  buildReturn: (b) => b.insert(MIPS.RetRA, []),
  receiveVariadic(b, { end }) {
    storeVariadicRegisters(b, ARGUMENT_REGS.slice(end / WORD), end);
    // As in LLVM, `va_start` is left to the selector.
    return undefined;
  },
});
