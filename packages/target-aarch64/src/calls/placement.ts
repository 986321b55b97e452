// Where AAPCS64 puts each value. Front ends make an array of a small struct, and its elements stay together.
import { type CallValue, LLT, type Reg, type Subtarget, type ValuePart, s128, s32, s64 } from '@gisel/core';
import { Assignment, type Passing, type Placement, alignUp, byHalves } from '@gisel/core/target';
import { JOIN_HALVES, SPLIT_HALVES } from '../legalize/opcodes.js';
import { D, Q, S, W, X } from '../registers.js';
import { isInFloatRegisters, isPassedAsVector, vectorPassing } from './vectors.js';

/** By the size of a piece. */
type Sequence = Readonly<Record<number, readonly Reg[]>>;

export const ARGUMENT_COUNT = 8;
const first = (file: readonly Reg[]): Reg[] => file.slice(0, ARGUMENT_COUNT);

export const GENERAL: Sequence = { 32: first(W), 64: first(X) };
export const FLOATING: Sequence = { 32: first(S), 64: first(D), 128: first(Q) };
const [STRUCT_RETURN, STATIC_CHAIN] = [[X[8]], [X[15]]];

/** An fp128 is two words within a function. */
const asTwoWords = byHalves(JOIN_HALVES, SPLIT_HALVES);

export const sequenceOf = (part: ValuePart): Sequence => (isInFloatRegisters(part) ? FLOATING : GENERAL);

/** The bits above a narrow integer may be anything, but for those that make an `i1` a byte. */
export function passingOf(value: CallValue, part: ValuePart): Passing {
  const { type, isFloat } = part;
  if (isPassedAsVector(part)) return vectorPassing(value, part);
  if (isFloat && type === s128) return { value, part, piece: LLT.vector(2, s64), splitting: asTwoWords };
  const extension = type.bits === 1 ? (value.extension ?? 'zero') : undefined;
  return { value, part, piece: type.bits > 32 ? s64 : s32, extension, untrusted: true };
}

export const alignmentOf = ({ part: { type }, piece }: Passing): number =>
  piece.bits > 64 || type.elementBits > 64 ? 16 : 8;

/** They take registers all or none, and after none nothing else of their kind gets one. */
function placeTogether(assignment: Assignment, group: readonly Passing[]): void {
  const [head] = group;
  const sequence = sequenceOf(head.part);
  const align = Math.max(alignmentOf(head), Math.min(16, head.value.stackAlign ?? 0));
  if (assignment.inRegisters(sequence, ...group)) return;
  assignment.skipTo(sequence, ARGUMENT_COUNT);
  for (const passing of group) {
    const { type } = passing.part;
    const isPacked = !passing.splitting && (type.bits === 8 || type.bits === 16);
    assignment.onStack(isPacked ? { ...passing, piece: type } : passing, passing === head ? align : 1, 1);
  }
  assignment.end = alignUp(assignment.end, 8);
}

export const isHomogeneous = ({ isArray, parts }: CallValue): boolean =>
  isArray === true &&
  parts.length > 0 &&
  // As in LLVM, integers of other sizes are arguments of their own.
  (sequenceOf(parts[0]) === FLOATING || parts[0].type.bits === 64) &&
  parts.every(({ type, isFloat }) => type === parts[0].type && isFloat === parts[0].isFloat);

/** Whether it is a pointer whose attribute says where it goes. */
export function placeSpecial(assignment: Assignment, value: CallValue): boolean {
  const own = value.structReturn ? STRUCT_RETURN : value.staticChain ? STATIC_CHAIN : undefined;
  if (value.byValue) assignment.onStack(passingOf(value, value.parts[0]));
  else if (own) assignment.split([own], passingOf(value, value.parts[0]));
  return value.byValue !== undefined || own !== undefined;
}

function place(assignment: Assignment, value: CallValue): void {
  if (placeSpecial(assignment, value)) return;
  const passings = value.parts.map((part) => passingOf(value, part));
  if (isHomogeneous(value)) placeTogether(assignment, passings);
  else for (const passing of passings) placeOne(assignment, passing);
}

/** They take what registers are left. A Q register's worth is aligned on the stack, even if it is not the first piece. */
export function placePieces(assignment: Assignment, passing: Passing, align: number): void {
  const sequence = sequenceOf(passing.part);
  if (passing.piece.bits === 128 && assignment.taken(sequence) + assignment.count(passing) > ARGUMENT_COUNT)
    assignment.end = alignUp(assignment.end, 16);
  assignment.split([sequence], passing, align);
}

/** A pair starts at an even register. The ABI has no longer value, and as in LLVM one may continue on the stack. */
function placeOne(assignment: Assignment, passing: Passing): void {
  const isPair = sequenceOf(passing.part) === GENERAL && alignmentOf(passing) === 16;
  if (isPair) assignment.skipTo(GENERAL, alignUp(assignment.taken(GENERAL), 2));
  if (assignment.count(passing) > 1) placePieces(assignment, passing, alignmentOf(passing));
  else placeTogether(assignment, [passing]);
}

export function placeArguments(args: readonly CallValue[], subtarget: Subtarget): Assignment {
  const assignment = new Assignment(subtarget);
  for (const value of args) place(assignment, value);
  return assignment;
}

export function placeResult(value: CallValue, subtarget: Subtarget): readonly Placement[] | undefined {
  const { stackSize, placements } = placeArguments([value], subtarget);
  return stackSize === 0 ? placements : undefined;
}
