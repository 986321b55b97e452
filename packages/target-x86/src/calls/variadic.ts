// A `va_list` has two offsets into an area where the argument registers are saved, and a pointer to those on the stack.
import {
  type Builder,
  G,
  IntPredicate,
  type LLT,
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
import { op } from '../instructions/index.js';
import { at } from '../instructions/row.js';
import { p0 } from '../registers.js';
import { ARGUMENTS, alignmentOf, argumentPassing, classOf } from './placement.js';

enum Field {
  IntegerOffset = 0,
  SseOffset = 4,
  StackArea = 8,
  SaveArea = 16,
}

const INTEGERS = ARGUMENTS.integer[64];
const SSE_START = 8 * INTEGERS.length;
const SSE_END = SSE_START + 16 * ARGUMENTS.sse.length;

export function receiveVariadic(b: Builder, assignment: Assignment): VaListField[] {
  const { frame, entry } = b.fn;
  const [integers, vectors] = [assignment.taken(ARGUMENTS.integer), assignment.taken(ARGUMENTS.sse)];
  const area = frame.createObject(SSE_END, 16);
  saveRegisters(b, INTEGERS.slice(integers), s64, area, 8 * integers);
  for (let n = vectors; n < ARGUMENTS.sse.length; n++) {
    entry.addLiveIn(ARGUMENTS.sse[n]);
    b.insert(op('MOVAPS_mx'), [...at(area, SSE_START + 16 * n), ARGUMENTS.sse[n]]);
  }
  return [
    { offset: Field.IntegerOffset, type: s32, value: 8 * integers },
    { offset: Field.SseOffset, type: s32, value: SSE_START + 16 * vectors },
    { offset: Field.StackArea, object: frame.createFixedObject(8, assignment.end, 'mutable') },
    { offset: Field.SaveArea, object: area },
  ];
}

/** Chooses between the two areas without a branch. */
function next(b: Builder, list: Reg, part: ValuePart): void {
  const passing = argumentPassing(asArgument(part), part);
  const [kind, align] = [classOf(passing), alignmentOf(passing)];
  const isOddInteger = kind === 'integer' && part.type.bits > 64 && align < 16;
  if (passing.splitting || part.type.bits > 128 || isOddInteger) throw unsupportedVaArg(b, part);
  const access = (flags: MemFlag, type: LLT): MemOperand => new MemOperand({ flags, type, baseAlign: 4 });
  const read = (type: LLT, field: Field): Reg => b.load(type, b.offsetPointer(list, field), access(MemFlag.Load, type));
  const write = (value: Reg, field: Field): unknown =>
    b.store(value, b.offsetPointer(list, field), access(MemFlag.Store, b.typeOf(value)));

  const stack = read(p0, Field.StackArea);
  let address = align === 8 ? stack : b.binary(G.PTRMASK, p0, b.offsetPointer(stack, 15), b.constant(s64, -16));
  let rest = b.offsetPointer(address, align);
  if (part.type.bits !== 80) {
    const [field, step, end] =
      kind === 'sse' ? [Field.SseOffset, 16, SSE_END] : [Field.IntegerOffset, align, SSE_START];
    const offset = read(s32, field);
    const isSaved = b.compare(IntPredicate.ule, s1, offset, b.constant(s32, end - step));
    const saved = b.ptrAdd(p0, read(p0, Field.SaveArea), b.unary(G.ZEXT, s64, offset));
    write(b.select(s32, isSaved, b.add(s32, offset, b.constant(s32, step)), offset), field);
    [address, rest] = [b.select(p0, isSaved, saved, address), b.select(p0, isSaved, stack, rest)];
  }
  write(rest, Field.StackArea);
  b.load(part.reg, address, access(MemFlag.Load, part.type));
}

export const vaList: VaListType = { size: 24, align: 8, next };
