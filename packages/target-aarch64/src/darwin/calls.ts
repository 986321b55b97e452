// Where Apple's ABI differs from AAPCS64. Named arguments on the stack are packed, and unnamed ones all go there, in
// slots of eight bytes. Narrow integers come extended to 32 bits, and a pair of registers may start at any.
import { type Builder, type CallValue, G, LLT, type Reg, type Subtarget, type ValuePart, s64, s8 } from '@gisel/core';
import { Assignment, type Convention, type Passing, type Splitting, alignUp, asArgument } from '@gisel/core/target';
import { classify } from '../calls/aggregates.js';
import {
  ARGUMENT_COUNT,
  GENERAL,
  alignmentOf,
  isHomogeneous,
  passingOf,
  placePieces,
  placeSpecial,
  sequenceOf,
} from '../calls/placement.js';
import { X } from '../registers.js';
import { TLS_WRAPPER, isTlsWrapper } from './tls-wrappers.js';

const SLOT = 8;

function named(value: CallValue, part: ValuePart): Passing {
  return { ...passingOf(value, part), untrusted: value.extension === undefined };
}

/** A byte, a halfword or a boolean takes no more of the stack than of memory. */
function packed(passing: Passing): Passing {
  const { type } = passing.part;
  return passing.splitting || ![1, 8, 16].includes(type.bits) || type.isVector
    ? passing
    : { ...passing, piece: type.bits === 1 ? s8 : type };
}

const naturalAlignment = (passing: Passing): number => (alignmentOf(passing) === 16 ? 16 : passing.piece.bytes);

function pack(assignment: Assignment, group: readonly Passing[], least: number): void {
  for (const passing of group.map(packed)) {
    assignment.onStack(passing, Math.max(least, naturalAlignment(passing)), 1);
    least = 1;
  }
}

/** They take registers all or none, and after none nothing else of their kind gets one. */
function placeTogether(assignment: Assignment, group: readonly Passing[]): void {
  const [{ part, value }] = group;
  if (assignment.inRegisters(sequenceOf(part), ...group)) return;
  assignment.skipTo(sequenceOf(part), ARGUMENT_COUNT);
  pack(assignment, group, Math.min(16, value.stackAlign ?? 1));
}

/** A wide integer needs two registers to start in. As in LLVM, what is wider than the ABI knows continues on the stack. */
function placeOne(assignment: Assignment, passing: Passing): void {
  const sequence = sequenceOf(passing.part);
  const count = assignment.count(passing);
  const isWideInteger = sequence === GENERAL && count > 1;
  if (isWideInteger && assignment.taken(GENERAL) === ARGUMENT_COUNT - 1) assignment.skipTo(GENERAL, ARGUMENT_COUNT);
  if (count > 1) placePieces(assignment, passing, isWideInteger ? 16 : alignmentOf(passing));
  else placeTogether(assignment, [passing]);
}

function placeNamed(assignment: Assignment, value: CallValue): void {
  const passings = value.parts.map((part) => named(value, part));
  if (isHomogeneous(value)) placeTogether(assignment, passings);
  else for (const passing of passings) placeOne(assignment, passing);
}

/** Even the floats that C does not promote, such as `_Float16`, travel as doubles. */
const isPromoted = ({ isFloat, type }: ValuePart): boolean => isFloat && type.isScalar && type.bits < 64;

const asDouble: Splitting = {
  count: () => 1,
  split: (b, { part }) => [b.unary(G.FPEXT, s64, part.reg)],
  join: (b, { part }, [double]) => void b.unary(G.FPTRUNC, part.reg, double),
};

function unnamed(value: CallValue, part: ValuePart): Passing {
  if (isPromoted(part)) return { value, part, piece: s64, splitting: asDouble };
  return part.type.isScalar && part.type.bits < 64 ? { value, part, piece: s64 } : passingOf(value, part);
}

function placeUnnamed(assignment: Assignment, value: CallValue): void {
  const groups = isHomogeneous(value)
    ? [value.parts.map((part) => passingOf(value, part))]
    : value.parts.map((part) => [unnamed(value, part)]);
  for (const group of groups) pack(assignment, group, SLOT);
}

function placeArguments(args: readonly CallValue[], subtarget: Subtarget): Assignment {
  const assignment = new Assignment(subtarget);
  for (const value of args) {
    if (!placeSpecial(assignment, value)) (value.variadic ? placeUnnamed : placeNamed)(assignment, value);
  }
  assignment.end = alignUp(assignment.end, SLOT);
  return assignment;
}

function next(b: Builder, list: Reg, part: ValuePart): void {
  const read = (result: Reg | LLT, align: number): Reg => b.insert(G.VAARG, [result, list, align]).reg(0);
  if (isPromoted(part)) b.unary(G.FPTRUNC, part.reg, read(s64, SLOT));
  else read(part.reg, alignmentOf(passingOf(asArgument(part), part)));
}

export const darwinConvention: Partial<Convention<Assignment>> = {
  placeArguments: ({ args }, subtarget) => placeArguments(args, subtarget),
  placeResult(value, subtarget, { fn, callingConvention }) {
    const { stackSize, placements } = placeArguments([value], subtarget);
    if (callingConvention === TLS_WRAPPER && placements.some(({ regs }) => regs.some((reg) => reg !== X[0])))
      throw fn.error(undefined, `a ${TLS_WRAPPER} function can return only a pointer`);
    return stackSize === 0 ? placements : undefined;
  },
  // A struct of one float is not promoted as a float is.
  classify(aggregate, role) {
    const passing = classify(aggregate);
    return role === 'variadic' && passing.kind === 'pieces' ? { ...passing, asArray: true } : passing;
  },
  refusesTailCall: ({ fn }) => (isTlsWrapper(fn) ? `in a ${TLS_WRAPPER} function` : undefined),
  receiveVariadic: (b, { end }) => [{ offset: 0, object: b.fn.frame.createFixedObject(SLOT, end, 'mutable') }],
  vaList: () => ({ size: SLOT, align: SLOT, next }),
};
