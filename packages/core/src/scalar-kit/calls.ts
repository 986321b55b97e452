// The usual calling convention of a processor with many registers: each value takes the next free ones, then the stack.
import { Assignment } from '../calls/assignment.js';
import { conventionCalls } from '../calls/convention.js';
import { preservedAcross } from '../calls/preserving.js';
import { storeVariadicRegisters } from '../calls/variadic.js';
import type { Aggregate, AggregatePassing } from '../contracts/aggregates.js';
import type { CallLowering, CallValue } from '../contracts/call-lowering.js';
import type { CallInstructions, Splitting } from '../contracts/convention.js';
import type { FrameLowering } from '../contracts/frame-lowering.js';
import type { Instr } from '../ir/instr.js';
import { LLT, s64 } from '../ir/llt.js';
import type { Subtarget } from '../ir/machine.js';
import type { Opcode } from '../ir/opcode.js';
import type { RegisterMask } from '../ir/register-file.js';
import { type Reg, RegFlag } from '../ir/register.js';

export interface CallOpcodes {
  readonly frame: FrameLowering;
  /** What a call leaves as it was. */
  readonly preserved: RegisterMask;
  /** The one operand of these is the callee: a symbol, or a register. */
  readonly call: Opcode;
  readonly callIndirect: Opcode;
  readonly return: Opcode;
  /** Jumps that are both a call and a return. The indirect one goes `through` a register that is free at any call. */
  readonly tailCall?: { readonly direct: Opcode; readonly indirect: Opcode; readonly through: Reg };
}

/** The half of a `Convention` that builds instructions, where a call is one of them. */
export function callInstructions(opcodes: CallOpcodes): CallInstructions {
  const { frame, preserved, tailCall } = opcodes;
  return {
    stackPointer: frame.stackPointer,
    callSetup: frame.callSetup,
    callTeardown: frame.callTeardown,
    prepareCall(b, call) {
      const { callee } = call;
      const mask = preservedAcross(b.fn, call, preserved);
      const isDirect = typeof callee !== 'number';
      const target = isDirect ? callee : b.copy(b.typeOf(callee), callee);
      if (typeof target === 'number') b.fn.regs.setClass(target, frame.pointerClass);
      return (regs) => withImplicitUses(regs, b.insert(isDirect ? opcodes.call : opcodes.callIndirect, [target, mask]));
    },
    prepareTailCall:
      tailCall &&
      ((b, { callee }) =>
        (regs) => {
          const isDirect = typeof callee !== 'number';
          const target = isDirect ? callee : b.copy(tailCall.through, callee);
          return withImplicitUses(regs, b.insert(isDirect ? tailCall.direct : tailCall.indirect, [target]));
        }),
    buildReturn: (b) => b.insert(opcodes.return, []),
  };
}

export function withImplicitUses(regs: readonly Reg[], mi: Instr): Instr {
  for (let i = 0; i < regs.length; i++) mi.addReg(regs[i], RegFlag.Implicit);
  return mi;
}

/** For a value that is two words within a function, and one register across a call. The opcodes are the target's own. */
export const byHalves = (join: Opcode, split: Opcode): Splitting => ({
  count: () => 1,
  split: (b, { part, piece }) => [b.insert(join, [piece, ...b.unmerge(s64, part.reg)]).reg(0)],
  join: (b, { part }, [whole]) => void b.merge(part.reg, b.insert(split, [s64, s64, whole]).regs(0, 2)),
});

/** An aggregate of up to two words travels as integers, as one if it is aligned to its size. A larger one goes by pointer. */
export function inTwoWords({ size, align }: Aggregate, word: LLT): AggregatePassing {
  if (size > 2 * word.bytes) return { kind: 'byPointer' };
  const type = align > word.bytes ? LLT.scalar(2 * word.bits) : word;
  const offsets = size > type.bytes ? [0, type.bytes] : [0];
  return { kind: 'pieces', pieces: offsets.map((offset) => ({ type, isFloat: false, offset })) };
}

export interface ValueRegisters {
  /** As wide as a pointer. A wider value takes several, and may be split between the last ones and the stack. */
  readonly integers: readonly Reg[];
  /** By size in bits; the lists name the same registers. Floats that find none, or are unnamed, travel as integers. */
  readonly floats?: Readonly<Record<number, readonly Reg[] | undefined>>;
  /** A value of more bits than this, and any `byval` object, travels as the address of a copy. For arguments only. */
  readonly byPointerAbove?: number;
}

export interface RegisterConvention extends CallOpcodes {
  readonly arguments: ValueRegisters;
  /** A result that does not fit goes through memory. */
  readonly results: ValueRegisters;
}

/** A whole `calls`, with variadic functions and tail calls, for a target that is free to choose its convention. */
export function registerCalls(convention: RegisterConvention): CallLowering {
  const { integers } = convention.arguments;
  // A callee joins what comes in registers to the rest on the stack, unless a pushed return address is in the way.
  const joins = typeof convention.frame.returnAddress === 'number';
  return conventionCalls<Assignment>({
    ...callInstructions(convention),
    placeArguments: ({ args }, subtarget) => place(args, convention.arguments, subtarget, joins),
    placeResult(result, subtarget) {
      const { placements, stackSize } = place(
        [result],
        { ...convention.results, byPointerAbove: undefined },
        subtarget,
        joins,
      );
      return stackSize === 0 ? placements : undefined;
    },
    classify: (aggregate) => inTwoWords(aggregate, LLT.scalar(convention.frame.pointerClass.bits)),
    receiveVariadic(b, assignment) {
      const unused = joins ? integers.slice(assignment.taken(integers)) : [];
      const { bytes } = b.fn.machine.dataLayout.allocaPointer;
      return storeVariadicRegisters(b, unused, assignment.end - unused.length * bytes);
    },
  });
}

function place(
  values: readonly CallValue[],
  { integers, floats, byPointerAbove }: ValueRegisters,
  subtarget: Subtarget,
  joins: boolean,
): Assignment {
  const { dataLayout } = subtarget.machine;
  const word = LLT.scalar(dataLayout.allocaPointer.bits);
  const assignment = new Assignment(subtarget);
  for (const value of values) {
    for (const part of value.parts) {
      const mayFloat = floats && part.isFloat && part.type.isScalar && !value.variadic;
      if (mayFloat && assignment.inRegisters(floats, { value, part, piece: part.type })) continue;
      if (byPointerAbove !== undefined && (value.byValue || part.type.bits > byPointerAbove)) {
        assignment.split([integers], { value, part, piece: word, byPointer: true });
        continue;
      }
      const own = value.byValue?.align ?? dataLayout.alignOf(part.type).abi;
      const align = Math.min(own, 2 * word.bytes, dataLayout.stackAlign);
      if (!joins && (value.variadic || value.byValue)) {
        assignment.onStack({ value, part, piece: word }, align);
        continue;
      }
      // An unnamed argument is read from where its registers are saved, and must be aligned there.
      const taken = assignment.taken(integers);
      if (value.variadic && align > word.bytes) assignment.skipTo(integers, taken + ((integers.length - taken) % 2));
      assignment.split([integers], { value, part, piece: word }, align);
    }
  }
  return assignment;
}
