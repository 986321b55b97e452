// The usual calling convention of a processor with many registers: each value takes the next free ones, then the stack.
import type { CallLowering, CallValue } from '../contracts/call-lowering.js';
import { type ArgumentLayout, conventionCalls } from '../calls/convention.js';
import type { Placement } from '../calls/placement.js';
import type { FrameLowering } from '../contracts/frame-lowering.js';
import type { Instr } from '../ir/instr.js';
import { LLT } from '../ir/llt.js';
import type { Opcode } from '../ir/opcode.js';
import { type Reg, RegFlag } from '../ir/register.js';
import { alignUp } from '../support/math.js';
import type { Subtarget } from '../ir/machine.js';
import type { RegisterMask } from '../ir/register-file.js';
import { storeVariadicRegisters } from './varargs.js';

export interface ValueRegisters {
  /** As wide as a pointer. A wider value takes several, and may be split between the last ones and the stack. */
  readonly integers: readonly Reg[];
  /** By size in bits; the lists name the same registers. Floats that find none, or are unnamed, travel as integers. */
  readonly floats?: Readonly<Record<number, readonly Reg[] | undefined>>;
}

export interface RegisterConvention {
  readonly frame: FrameLowering;
  readonly arguments: ValueRegisters;
  /** A result that does not fit goes through memory. */
  readonly results: ValueRegisters;
  readonly preserved: RegisterMask;
  /** The one operand of these is the callee: a symbol, or a register. */
  readonly call: Opcode;
  readonly callIndirect: Opcode;
  readonly return: Opcode;
  /** Jumps that are both a call and a return. The indirect one goes `through` a register that is free at any call. */
  readonly tailCall?: { readonly direct: Opcode; readonly indirect: Opcode; readonly through: Reg };
}

export function registerCalls(convention: RegisterConvention): CallLowering {
  const { frame, preserved, tailCall } = convention;
  return conventionCalls({
    stackPointer: frame.stackPointer,
    callSetup: frame.callSetup,
    callTeardown: frame.callTeardown,
    placeArguments: ({ args }, subtarget) => place(args, convention.arguments, subtarget),
    placeResult(result, subtarget) {
      const { placements, stackSize } = place([result], convention.results, subtarget);
      return stackSize === 0 ? placements : undefined;
    },
    prepareCall(b, { callee }) {
      const isDirect = typeof callee !== 'number';
      const target = isDirect ? callee : b.copy(b.typeOf(callee), callee);
      if (typeof target === 'number') b.fn.regs.setClass(target, frame.pointerClass);
      return (regs) =>
        reading(regs, b.insert(isDirect ? convention.call : convention.callIndirect, [target, preserved]));
    },
    prepareTailCall:
      tailCall &&
      ((b, { callee }) =>
        (regs) => {
          const isDirect = typeof callee !== 'number';
          const target = isDirect ? callee : b.copy(tailCall.through, callee);
          return reading(regs, b.insert(isDirect ? tailCall.direct : tailCall.indirect, [target]));
        }),
    buildReturn: (b) => b.insert(convention.return, []),
    receiveVariadic(b, { end }) {
      const unused = end < 0 ? convention.arguments.integers.slice((8 * end) / frame.pointerClass.bits) : [];
      storeVariadicRegisters(b, unused, end);
    },
  });
}

function reading(regs: readonly Reg[], mi: Instr): Instr {
  for (const reg of regs) mi.addReg(reg, RegFlag.Implicit);
  return mi;
}

/** Integer registers count as words just below the stack area, so their offsets are negative. */
function place(values: readonly CallValue[], registers: ValueRegisters, { machine }: Subtarget): ArgumentLayout {
  const { dataLayout } = machine;
  const { integers, floats } = registers;
  const word = LLT.scalar(dataLayout.allocaPointer.bits);
  const start = -integers.length * word.bytes;
  const placements: Placement[] = [];
  let end = start;
  let floatsTaken = 0;
  for (const value of values) {
    for (const part of value.parts) {
      const mayFloat = part.isFloat && part.type.isScalar && !value.variadic;
      const float = mayFloat ? floats?.[part.type.bits]?.at(floatsTaken) : undefined;
      if (float !== undefined) {
        placements.push({ value, part, piece: part.type, regs: [float], offset: 0 });
        floatsTaken++;
        continue;
      }
      // Only what is read from memory is aligned.
      const align = Math.min(2 * word.bytes, value.byValue?.align ?? dataLayout.alignOf(part.type).abi);
      const offset = value.variadic || end >= 0 ? alignUp(end, align) : end;
      end = offset + alignUp(value.byValue?.size ?? part.type.bytes, word.bytes);
      const regs = integers.slice((offset - start) / word.bytes, (end - start) / word.bytes);
      placements.push({ value, part, piece: word, regs, offset });
    }
  }
  return { placements, end, stackSize: Math.max(0, end) };
}
