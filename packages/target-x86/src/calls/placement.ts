// Where the System V ABI puts each value. Front ends take structs apart, so here a field is an argument like any other.
import { type CallValue, G, type Reg, type Subtarget, type ValuePart, s128, s32, s64 } from '@gisel/core';
import {
  Assignment,
  type Passing,
  type Placement,
  type RegisterSequence,
  type Splitting,
  ceilPowerOf2,
  isPowerOf2,
  laneByLane,
} from '@gisel/core/target';
import { floatPiece, isLongDouble, onX87Stack, quadInRegister, x87Depth } from '../float/passing.js';
import { R16, R32, R64, R8, XMM } from '../registers.js';

export const integers = (...numbers: number[]): Readonly<Record<number, readonly Reg[]>> => {
  const of = (file: readonly Reg[]): Reg[] => numbers.map((n) => file[n]);
  return { 8: of(R8), 16: of(R16), 32: of(R32), 64: of(R64) };
};

/** By the ABI's classes. */
type Sequences = Readonly<Record<'integer' | 'sse', RegisterSequence>>;

export const ARGUMENTS = { integer: integers(7, 6, 2, 1, 8, 9), sse: XMM.slice(0, 8) } as const;
/** C needs two of each. LLVM returns larger aggregates in the others. */
export const RESULTS: Sequences = { integer: integers(0, 2, 1), sse: XMM.slice(0, 4) };
export const STATIC_CHAIN = integers(10);

const VECTOR_BITS = 128;

/** Lanes of an odd width, such as `i1`, are extended until they fill whole registers. */
const withWiderLanes: Splitting = {
  count: (type, piece) => type.lanes / piece.lanes,
  split(b, { part: { reg, type }, piece }) {
    const wide = b.unary(G.ANYEXT, piece.withLanes(type.lanes), reg);
    return type.lanes === piece.lanes ? [wide] : b.unmerge(piece, wide);
  },
  join(b, { part: { reg, type }, piece }, pieces) {
    b.trunc(reg, pieces.length === 1 ? pieces[0] : b.merge(piece.withLanes(type.lanes), pieces));
  },
};

/** The ABI knows vectors of 64 bits and of whole registers. The others travel as they do in LLVM. */
function vectorPassing(value: CallValue, part: ValuePart): Passing {
  const { element, elementBits, lanes, bits } = part.type;
  const isUsual = elementBits >= 8 && isPowerOf2(elementBits);
  const fitsLanes = elementBits <= 64 && (elementBits > 1 || lanes <= 16);
  const fitsRegisters = isPowerOf2(lanes) || (isUsual && bits < VECTOR_BITS);
  if (!fitsLanes || !fitsRegisters) {
    // On the stack, each lane takes a whole slot.
    return { value, part, piece: part.isFloat && elementBits > 64 ? floatPiece(element) : s64, splitting: laneByLane };
  }
  if (isUsual) return { value, part, piece: part.type.withLanes(VECTOR_BITS / elementBits) };
  const wider = Math.max(8, ceilPowerOf2(elementBits), VECTOR_BITS / lanes);
  const piece = part.type.withElementBits(wider).withLanes(VECTOR_BITS / wider);
  return { value, part, piece, splitting: withWiderLanes };
}

/** An argument is extended to 32 bits. A result is not, but for a `_Bool`, which fills a byte. */
function passingOf(value: CallValue, part: ValuePart, isResult: boolean): Passing {
  const { type, isFloat } = part;
  if (type.isVector) return vectorPassing(value, part);
  if (isFloat) return { value, part, piece: floatPiece(type) };
  const extension = isResult && type.bits >= 8 ? 'any' : undefined;
  return { value, part, piece: type.bits > 32 ? s64 : s32, extension, untrusted: isResult };
}

export const classOf = ({ part, piece }: Passing): keyof Sequences =>
  part.isFloat || piece.isVector ? 'sse' : 'integer';

export const argumentPassing = (value: CallValue, part: ValuePart): Passing => passingOf(value, part, false);
export const resultPassing = (value: CallValue, part: ValuePart): Passing => passingOf(value, part, true);

/** On the stack, which has slots of 8 bytes. */
export const alignmentOf = ({ part, piece }: Passing): number => (piece.bits > 64 || part.type === s128 ? 16 : 8);

export function place(assignment: Assignment, passing: Passing, sequences: Sequences): void {
  const sequence = sequences[classOf(passing)];
  if (isLongDouble(passing.part)) assignment.onStack(passing, 16);
  else if (passing.part.isFloat && passing.piece === s128) {
    if (passing.splitting || !assignment.inRegisters(sequence, quadInRegister(passing)))
      assignment.onStack(passing, 16);
  }
  // An `i128` takes two registers or none, and leaves the last one for what follows.
  else if (passing.part.type !== s128) assignment.split([sequence], passing, alignmentOf(passing));
  else if (!assignment.inRegisters(sequence, passing)) assignment.onStack(passing, 16);
}

export function placeArguments(args: readonly CallValue[], subtarget: Subtarget): Assignment {
  const assignment = new Assignment(subtarget);
  for (const value of args) {
    for (const part of value.parts) {
      const passing = argumentPassing(value, part);
      if (value.byValue) assignment.onStack(passing);
      else if (value.staticChain) assignment.split([STATIC_CHAIN], passing);
      else place(assignment, passing, ARGUMENTS);
    }
  }
  return assignment;
}

export function placeResult(value: CallValue, subtarget: Subtarget): readonly Placement[] | undefined {
  const assignment = new Assignment(subtarget);
  let depth = 0;
  for (const part of value.parts) {
    const passing = resultPassing(value, part);
    if (isLongDouble(part) && x87Depth(value) > 0) assignment.split([], onX87Stack(passing, depth++));
    else place(assignment, passing, RESULTS);
  }
  return assignment.stackSize === 0 ? assignment.placements : undefined;
}
