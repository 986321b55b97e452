// A `va_list` points to the stack and to the ends of two areas where the argument registers are saved. Into each of
// those it has an offset, which counts up to 0.
import {
  type Builder,
  G,
  IntPredicate,
  LLT,
  MemFlag,
  MemOperand,
  type Reg,
  type ValuePart,
  s1,
  s32,
  s64,
} from '@gisel/core';
import {
  type Assignment,
  type VaListField,
  type VaListType,
  asArgument,
  saveRegisters,
  unsupportedVaArg,
} from '@gisel/core/target';
import { p0 } from '../registers.js';
import { FLOATING, GENERAL, alignmentOf, passingOf, sequenceOf } from './placement.js';

const STACK = 0;
const AREAS = [
  { sequence: GENERAL, type: s64, top: 8, offset: 24 },
  { sequence: FLOATING, type: LLT.vector(2, s64), top: 16, offset: 28 },
];

export function receiveVariadic(b: Builder, assignment: Assignment): VaListField[] {
  const { frame } = b.fn;
  const saved = AREAS.flatMap(({ sequence, type, top, offset }): VaListField[] => {
    const regs = sequence[type.bits].slice(assignment.taken(sequence));
    const size = regs.length * type.bytes;
    const object = frame.createObject(Math.max(size, 1), type.bytes);
    saveRegisters(b, regs, type, object);
    return [
      { offset: top, object, plus: size },
      { offset, type: s32, value: 0 - size },
    ];
  });
  return [{ offset: STACK, object: frame.createFixedObject(8, assignment.end, 'mutable') }, ...saved];
}

/** Chooses between the area and the stack without a branch. */
function next(b: Builder, list: Reg, part: ValuePart): void {
  const align = alignmentOf(passingOf(asArgument(part), part));
  if (part.type.bytes > align || (part.type.isVector && part.type.bits % 64 !== 0)) throw unsupportedVaArg(b, part);
  const area = AREAS[Number(sequenceOf(part) === FLOATING)];
  const access = (flags: MemFlag, type: LLT): MemOperand =>
    new MemOperand({ flags, type, baseAlign: Math.min(8, align, type.bits > 32 ? 8 : 4) });
  const read = (type: LLT, field: number): Reg =>
    b.load(type, b.offsetPointer(list, field), access(MemFlag.Load, type));
  const write = (value: Reg, field: number): unknown =>
    b.store(value, b.offsetPointer(list, field), access(MemFlag.Store, b.typeOf(value)));
  const plus = (reg: Reg, bytes: number): Reg => b.add(s32, reg, b.constant(s32, bytes));

  const stack = read(p0, STACK);
  const onStack = align === 8 ? stack : b.binary(G.PTRMASK, p0, b.offsetPointer(stack, 15), b.constant(s64, -16));
  const stored = read(s32, area.offset);
  const offset = align === 8 ? stored : b.and(s32, plus(stored, 15), b.constant(s32, -16));
  const isSaved = b.compare(IntPredicate.slt, s1, offset, b.constant(s32, 0));
  const address = b.select(p0, isSaved, b.ptrAdd(p0, read(p0, area.top), b.sext(s64, offset)), onStack);
  write(b.select(s32, isSaved, plus(offset, Math.max(align, area.type.bytes)), offset), area.offset);
  write(b.select(p0, isSaved, stack, b.offsetPointer(onStack, align)), STACK);
  b.load(part.reg, address, access(MemFlag.Load, part.type));
}

export const vaList: VaListType = { size: 32, align: 8, next };
