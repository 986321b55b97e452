// The lp64d calling convention.
import { type CallValue, type Subtarget, type ValuePart, s32, s64 } from '@gisel/core';
import { Assignment, alignUp, callInstructions, conventionCalls, laneByLane } from '@gisel/core/target';
import { inTwoWords, splitVectorArguments, storeVariadicRegisters } from '@gisel/core/target';
import { frame } from './abi.js';
import { CALL as call, JALR as callIndirect, RET, TAIL, TAIL_INDIRECT } from './instructions/control.js';
import { ARGUMENT_REGISTERS, T1, calleeSaved as preserved, fastccRegisters } from './registers.js';

/** Up to two words travel as they are, and more by pointer. LLVM's `fastcc` has more registers, and no such limit. */
function place(values: readonly CallValue[], subtarget: Subtarget, isFast = false): Assignment {
  const { integers, floats } = isFast ? fastccRegisters(subtarget) : ARGUMENT_REGISTERS;
  const assignment = new Assignment(subtarget);
  const placePart = (value: CallValue, part: ValuePart): void => {
    const { bits, isScalar } = part.type;
    const extension = part.isFloat && isScalar && bits === 16 ? 'ones' : undefined;
    if (part.isFloat && isScalar && bits <= 64 && !value.variadic) {
      const float = { value, part, piece: bits === 64 ? s64 : s32, extension } as const;
      const fits = assignment.inRegisters(floats, float);
      if (isFast && !fits) assignment.onStack(float, 1, float.piece.bytes);
      if (isFast || fits) return;
    }
    const words = { value, part, piece: s64, extension, splitting: laneByLane } as const;
    const byPointer = value.byValue !== undefined || (!isFast && assignment.count(words) > 2);
    const isAligned = !isFast && !byPointer && subtarget.machine.dataLayout.alignOf(part.type).abi === 16;
    if (isAligned && value.variadic) assignment.skipTo(integers, alignUp(assignment.taken(integers), 2));
    assignment.split([integers], { ...words, byPointer }, isAligned ? 16 : 8);
  };
  for (const value of values) for (const part of value.parts) placePart(value, part);
  return assignment;
}

const tailCall = { direct: TAIL, indirect: TAIL_INDIRECT, through: T1 };
const USUAL = new Set([ARGUMENT_REGISTERS.integers, ...Object.values(ARGUMENT_REGISTERS.floats)].flat());

const lp64d = conventionCalls<Assignment>({
  ...callInstructions({ frame, preserved, call, callIndirect, return: RET, tailCall }),
  placeArguments: ({ args, callingConvention }, subtarget) => place(args, subtarget, callingConvention === 'fastcc'),
  survivesStubs: (reg) => USUAL.has(reg),
  /** A struct of a float and at most one other number travels as its fields, while both kinds of register last. */
  classify(aggregate, role, place) {
    const { fields: pieces, hasUnion } = aggregate;
    const isFlat = !hasUnion && pieces.length <= 2 && pieces.every(({ type }) => type.isScalar && type.bits <= 64);
    const fits = isFlat && role !== 'variadic' && pieces.some(({ isFloat }) => isFloat);
    const hasRoom =
      fits &&
      place(pieces).every(
        ({ part, regs }) => regs.length > 0 && part.isFloat !== ARGUMENT_REGISTERS.integers.includes(regs[0]),
      );
    return hasRoom ? { kind: 'pieces', pieces } : inTwoWords(aggregate, s64);
  },
  placeResult(result, subtarget) {
    const { placements } = place([result], subtarget);
    const count = placements.reduce((sum, { regs, byPointer }) => sum + (byPointer ? Infinity : regs.length), 0);
    return count <= 2 ? placements : undefined;
  },
  receiveVariadic(b, assignment) {
    const unused = ARGUMENT_REGISTERS.integers.slice(assignment.taken(ARGUMENT_REGISTERS.integers));
    return storeVariadicRegisters(b, unused, assignment.end - 8 * unused.length);
  },
});

export const calls = splitVectorArguments(lp64d, ({ isFloat, type }) => isFloat && [32, 64].includes(type.elementBits));
