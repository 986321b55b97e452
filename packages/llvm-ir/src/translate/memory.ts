/** Loads, stores and stack allocation. An aggregate is accessed leaf by leaf. */
import {
  type Builder,
  type FrameObject,
  G,
  InstrFlag,
  LLT,
  MemFlag,
  type MemOperand,
  type MemoryShape,
  type Reg,
} from '@gisel/core';
import { alignmentAt } from '@gisel/core/target';
import { uniformInteger } from '../model/constants.js';
import type { IRType } from '../model/types.js';
import type { Instruction, Value } from '../model/values.js';
import { describeAccess } from './access.js';
import { translateAtomic } from './atomics.js';
import type { Leaf } from './layout.js';
import type { ModuleContext } from './module-context.js';
import { noteObject, pointeeOf } from './pointees.js';
import { NOTHING, type Rule, type Translator } from './translator.js';

function leafAccess(whole: MemOperand, { type, offset }: Leaf): MemOperand {
  return whole.with({ type, offset, baseAlign: alignmentAt(whole.baseAlign, offset) });
}

function loadLeaves(t: Translator, { type, operands }: Instruction, whole: MemOperand): Reg[] {
  return t.layouts
    .leaves(type)
    .map((leaf) => t.b.load(leaf.type, leafAddress(t, operands[0], leaf), leafAccess(whole, leaf)));
}

function storeLeaves(t: Translator, { operands: [value, pointer] }: Instruction, whole: MemOperand): void {
  const regs = t.regs(value);
  t.layouts
    .leaves(value.type)
    .forEach((leaf, i) => t.b.store(regs[i], leafAddress(t, pointer, leaf), leafAccess(whole, leaf)));
}

function leafAddress(t: Translator, pointer: Value, { offset }: Leaf): Reg {
  return t.b.addressWithin(t.reg(pointer), offset);
}

const load: Rule = (t, instruction, b) => {
  const { type, atomic } = instruction;
  const pointer = instruction.operands[0];
  const layout = t.layouts.of(type);
  const align = instruction.align || layout.align;
  const pointee = pointeeOf(t, pointer);
  const isSafe = pointee.size >= layout.storeSize && pointee.align >= align;
  const flags = isSafe ? MemFlag.Load | MemFlag.Dereferenceable : MemFlag.Load;
  if (type.isAggregate)
    return loadLeaves(t, instruction, describeAccess(t, instruction, pointer, flags, undefined, align));
  const result = t.fresh(instruction);
  const address = t.reg(pointer);
  const access = describeAccess(t, instruction, pointer, flags, t.typeOf(instruction), align);
  if (atomic === undefined) return b.load(result, address, access);
  return translateAtomic(t, atomic, access, G.LOAD, [result, address]).reg(0);
};

const store: Rule = (t, instruction, b) => {
  const { operands, atomic } = instruction;
  const value = operands[0];
  const pointer = operands[1];
  const align = instruction.align || t.layouts.of(value.type).align;
  if (value.type.isAggregate) {
    storeLeaves(t, instruction, describeAccess(t, instruction, pointer, MemFlag.Store, undefined, align));
    return NOTHING;
  }
  const source = t.reg(value);
  const address = t.reg(pointer);
  const access = describeAccess(t, instruction, pointer, MemFlag.Store, t.typeOf(value), align);
  if (atomic === undefined) b.store(source, address, access);
  else translateAtomic(t, atomic, access, G.STORE, [source, address]);
  return NOTHING;
};

/**
 * Even a packed one starts at a word. C programs take the address of a packed member as if it were aligned, and get away
 * with it under llc, which aligns the objects that it copies into.
 */
function holdsStructs(type: IRType): boolean {
  while (type.kind === 'array') type = type.element;
  return type.kind === 'struct';
}

/** A constant amount in the entry block is part of the frame. Anything else moves the stack pointer. */
export const isInFrame = ({ block, operands }: Instruction): boolean =>
  block?.index === 0 && (operands.length === 0 || operands[0].kind === 'integer');

/** Of the frame object for `count` of what an `alloca` allocates. */
export function variableShape(context: ModuleContext, { elementType, align }: Instruction, count: number): MemoryShape {
  const pointer = context.machine.dataLayout.allocaPointer;
  const layout = context.layouts.of(elementType);
  const size = layout.size * count;
  if (size >= 2 ** (pointer.bits - 1)) throw context.error(`${size} bytes do not fit on the stack`);
  const least = holdsStructs(elementType) && size >= pointer.bytes ? pointer.bytes : 1;
  return { size: Math.max(size, 1), align: Math.max(align || layout.preferredAlign, least) };
}

export function createVariable(t: Translator, instruction: Instruction): FrameObject {
  const { name, operands, elementType } = instruction;
  const count = operands.at(0)?.kind === 'integer' ? Number(uniformInteger(operands[0])) : 1;
  t.context.position = instruction.position;
  const { size, align } = variableShape(t.context, instruction, count);
  const object = t.fn.frame.createObject(size, align);
  object.origin = instruction.id;
  if (typeof name === 'string') object.name = name;
  const layout = t.layouts.of(elementType);
  noteObject(t, instruction, layout.size * count, instruction.align || layout.preferredAlign);
  return object;
}

const alloca: Rule = (t, instruction, b) => {
  const { allocaAddressSpace } = t.fn.machine.dataLayout;
  if (instruction.type.addressSpace !== allocaAddressSpace) {
    throw t.error(`on this target the stack is in address space ${allocaAddressSpace}, and alloca must say so`);
  }
  if (isInFrame(instruction)) {
    return b.frameIndex(t.typeOf(instruction), t.guard?.exposed.get(instruction) ?? createVariable(t, instruction));
  }
  const { size, preferredAlign } = t.layouts.of(instruction.elementType);
  return allocateDynamically(t, instruction, b, size, Math.max(instruction.align, preferredAlign));
};

function allocateDynamically(t: Translator, instruction: Instruction, b: Builder, stride: number, wanted: number): Reg {
  const { frame } = t.fn;
  const word = LLT.scalar(t.typeOf(instruction).bits);
  const given = instruction.operands.at(0);
  let count = given === undefined ? t.integer(32, 1) : t.reg(given);
  if (b.typeOf(count) !== word) count = b.resize(G.ZEXT, word, count);
  const bytes = b.mul(t.fn.regs.create(word), count, t.integer(word.bits, stride));
  const padded = b.add(word, bytes, b.constant(word, frame.stackAlign - 1), InstrFlag.NoUnsignedWrap);
  const size = b.and(word, padded, b.constant(word, -frame.stackAlign));
  const align = wanted > frame.stackAlign ? wanted : 1;
  const object = frame.createObject(0, align, 'variable-sized');
  if (typeof instruction.name === 'string') object.name = instruction.name;
  return b.insert(G.DYN_STACKALLOC, [t.fresh(instruction), size, align]).reg(0);
}

const vaArg: Rule = (t, instruction, b) => {
  const { type, operands } = instruction;
  if (type.isAggregate) throw t.error('va_arg of a struct or an array is not supported');
  const [reg, list] = [t.fresh(instruction), t.reg(operands[0])];
  if (t.fn.calls.lowerVaArg?.(b, list, { ...t.layouts.leaves(type)[0], reg })) return reg;
  return b.insert(G.VAARG, [reg, list, t.layouts.of(type).align]).reg(0);
};

export const MEMORY_RULES: Record<string, Rule> = { load, store, alloca, va_arg: vaArg };
