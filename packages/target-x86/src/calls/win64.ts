// Where Microsoft's convention puts each value. Every argument has a slot of 8 bytes, and the first four travel in the
// integer or the XMM register of their position. What does not fit a slot goes by pointer.
import {
  type Builder,
  type Call,
  type CallValue,
  LLT,
  MemFlag,
  MemOperand,
  type Reg,
  G,
  type Signature,
  type Subtarget,
  type ValuePart,
  s128,
  s64,
} from '@gisel/core';
import {
  Assignment,
  type CallContext,
  type Convention,
  type Passing,
  type Placement,
  type RegisterCopy,
  type Splitting,
  type VaListType,
  asArgument,
  storeVariadicRegisters,
  unsupportedVaArg,
} from '@gisel/core/target';
import { isLongDouble, quadInRegister } from '../float/passing.js';
import { XMM, p0 } from '../registers.js';
import { environmentOf } from '../windows/system.js';
import { RESULTS, STATIC_CHAIN, argumentPassing, classOf, integers, place, resultPassing } from './placement.js';

const SLOT = 8;
const REGISTERS = { integer: integers(1, 2, 8, 9), sse: XMM.slice(0, 4) } as const;
const WORDS = REGISTERS.integer[64];
/** The caller makes the slots of the first four too, for the callee to use. */
const SHADOW_SPACE = SLOT * WORDS.length;

const vectorAccess = (flags: MemFlag, type: LLT): MemOperand => new MemOperand({ flags, type, baseAlign: type.bytes });

/** As in LLVM, a vector of several registers takes a pointer for each. */
const byPointers = ({ piece, splitting }: Passing): Splitting => ({
  count: (type) => splitting?.count(type, piece) ?? type.lanes / piece.lanes,
  split: (b, placement) =>
    (splitting?.split(b, { ...placement, piece }) ?? b.unmerge(piece, placement.part.reg)).map((reg) => {
      const address = b.frameIndex(p0, b.fn.frame.createObject(piece.bytes, piece.bytes));
      b.store(reg, address, vectorAccess(MemFlag.Store, piece));
      return address;
    }),
  join(b, placement, addresses) {
    const pieces = addresses.map((address) => b.load(piece, address, vectorAccess(MemFlag.Load, piece)));
    if (splitting) splitting.join(b, { ...placement, piece }, pieces);
    else b.merge(placement.part.reg, pieces);
  },
});

/** Whether it has copies in the caller's frame, beyond those that core makes. */
export const isByPointers = ({ part, piece }: Passing): boolean => part.type.isVector && piece === p0;

/** Front ends lower C's wide types themselves. Calls of the compiler's runtime come here with them. */
const isRuntimeCall = ({ call }: CallContext): boolean =>
  typeof call?.callee === 'object' && call.callee.symbol.kind === 'external';

/** GCC takes a `_Float16` for an integer, and returns a `__float128` in memory. LLVM has both in XMM registers. */
const isLibgccCall = (context: CallContext): boolean =>
  isRuntimeCall(context) && environmentOf(context.fn.machine) === 'gnu';

const halfAsInteger = (part: ValuePart): ValuePart =>
  part.isFloat && part.type.bits === 16 ? { ...part, isFloat: false } : part;

function passingOf(value: CallValue, part: ValuePart, isRuntime: boolean): Passing {
  if (value.byValue) return { value, part, piece: s64, byPointer: true };
  // No caller need extend a narrow integer.
  const passing = { ...argumentPassing(value, part), untrusted: true };
  const { piece } = passing;
  if (piece.isVector && part.type.lanes > piece.lanes)
    return { value, part, piece: p0, splitting: byPointers(passing) };
  return piece.bits > 64 || (isRuntime && part.type === s128) ? { ...passing, byPointer: true } : passing;
}

const sequenceOf = (passing: Passing): (typeof REGISTERS)['integer' | 'sse'] =>
  REGISTERS[passing.byPointer || isByPointers(passing) ? 'integer' : classOf(passing)];

function placeArguments({ args }: Signature, subtarget: Subtarget, context: CallContext): Assignment {
  const assignment = new Assignment(subtarget, { reserved: SHADOW_SPACE });
  const [isRuntime, isLibgcc] = [isRuntimeCall(context), isLibgccCall(context)];
  for (const value of args) {
    for (const part of value.parts) {
      const passing = passingOf(value, isLibgcc ? halfAsInteger(part) : part, isRuntime);
      const sequence = value.staticChain ? STATIC_CHAIN : sequenceOf(passing);
      assignment.split([sequence], passing);
      if (value.staticChain) continue;
      for (const each of [REGISTERS.integer, REGISTERS.sse]) assignment.skipTo(each, assignment.taken(sequence));
    }
  }
  return assignment;
}

function placeResult(value: CallValue, subtarget: Subtarget, context: CallContext): readonly Placement[] | undefined {
  const assignment = new Assignment(subtarget);
  const isLibgcc = isLibgccCall(context);
  for (const part of value.parts) {
    const passing = resultPassing(value, isLibgcc ? halfAsInteger(part) : part);
    if (isLongDouble(part) || (isLibgcc && part.isFloat && part.type === s128)) return undefined;
    if (part.type === s128 && isRuntimeCall(context)) assignment.split([RESULTS.sse], quadInRegister(passing));
    else place(assignment, passing, RESULTS);
  }
  return assignment.stackSize === 0 ? assignment.placements : undefined;
}

/** A variadic function saves only the integer registers, so a float travels in both of its position. */
function implicitArguments(b: Builder, { variadic }: Call, { placements }: Assignment): RegisterCopy[] {
  if (!variadic) return [];
  return placements.flatMap(({ part: { reg, type }, regs }) => {
    const lanes = type.isVector && XMM.includes(regs[0]) ? b.unmerge(type.element, reg) : [reg];
    return regs.flatMap((to, i) =>
      XMM.includes(to) ? { to: WORDS[XMM.indexOf(to)], from: b.resize(G.ANYEXT, s64, lanes[i]) } : [],
    );
  });
}

function next(b: Builder, list: Reg, part: ValuePart): void {
  const passing = passingOf(asArgument(part), part, false);
  if (passing.splitting) throw unsupportedVaArg(b, part);
  const access = (flags: MemFlag, type: LLT): MemOperand => new MemOperand({ flags, type, baseAlign: SLOT });
  const slot = b.load(p0, list, access(MemFlag.Load, p0));
  const slots = passing.byPointer ? 1 : Math.ceil(part.type.bytes / SLOT);
  b.store(b.offsetPointer(slot, SLOT * slots), list, access(MemFlag.Store, p0));
  b.load(
    part.reg,
    passing.byPointer ? b.load(p0, slot, access(MemFlag.Load, p0)) : slot,
    access(MemFlag.Load, part.type),
  );
}

const vaList: VaListType = { size: SLOT, align: SLOT, next };

export const win64: Pick<
  Convention<Assignment>,
  'placeArguments' | 'placeResult' | 'classify' | 'implicitArguments' | 'receiveVariadic' | 'vaList'
> = {
  placeArguments,
  placeResult,
  classify: ({ size }) =>
    [1, 2, 4, 8].includes(size)
      ? { kind: 'pieces', pieces: [{ type: LLT.scalar(8 * size), isFloat: false, offset: 0 }] }
      : { kind: 'byPointer' },
  implicitArguments,
  receiveVariadic(b, assignment) {
    const named = assignment.taken(REGISTERS.integer);
    return storeVariadicRegisters(b, WORDS.slice(named), assignment.end - SHADOW_SPACE + SLOT * named);
  },
  vaList: () => vaList,
};
