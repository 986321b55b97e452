/** What is known of the memory behind a pointer: how MIR names it, and how much of it can be read without a fault. */
import type { MemoryBase } from '@gisel/core';
import { alignmentAt } from '@gisel/core/target';
import type { Attributes } from '../model/attributes.js';
import { type MetadataNode, asInteger, findMetadata } from '../model/module.js';
import { showAddress } from '../model/spelling.js';
import type { Constant, Instruction, Value } from '../model/values.js';
import { constantOffset } from './data.js';
import type { ModuleContext } from './module-context.js';
import type { Translator } from './translator.js';

export interface Pointee {
  readonly base: MemoryBase | undefined;
  /** This many bytes from the pointer on are dereferenceable. */
  readonly size: number;
  /** They reach exactly to the end of the object. */
  readonly isExact: boolean;
  readonly align: number;
}

const UNKNOWN: Pointee = { base: undefined, size: 0, isExact: false, align: 1 };

const constantPointees = (): Map<Constant, Pointee> => new Map();

export function pointeeOf(t: Translator, pointer: Value): Pointee {
  if (pointer.kind !== 'local') return ofConstant(t.context, pointer);
  return (t.pointees[pointer.id] ??= ofLocal(t, pointer));
}

/** Records that `pointer` lies `offset` bytes from `origin`. Doing so as we go saves walking chains of them. */
export function noteOffset(t: Translator, pointer: Instruction, origin: Value, offset: number): void {
  if (pointer.id >= 0) t.pointees[pointer.id] = displaced(baseOf(pointer), pointeeOf(t, origin), offset);
}

/** Records that `pointer` is the address of a whole object. */
export function noteObject(t: Translator, pointer: Instruction, size: number, align: number): void {
  t.pointees[pointer.id] = { base: baseOf(pointer), size, isExact: true, align };
}

const baseOf = ({ name }: Instruction): MemoryBase => ({ kind: 'ir-value', name: String(name) });

function displaced(base: MemoryBase | undefined, origin: Pointee, offset: number): Pointee {
  const inside = offset >= 0 && offset <= origin.size;
  const size = inside ? origin.size - offset : 0;
  return { base, size, isExact: inside && origin.isExact, align: alignmentAt(origin.align, offset) };
}

function ofLocal(t: Translator, pointer: Instruction): Pointee {
  const base = baseOf(pointer);
  const { opcode, call, metadata } = pointer;
  if (opcode === 'argument') return promised(t, base, t.owner.parameters[pointer.id].attributes);
  if (call !== undefined) return promised(t, base, call.resultAttributes);
  const size = integerIn(findMetadata(metadata, 'dereferenceable'));
  return { base, size, isExact: false, align: integerIn(findMetadata(metadata, 'align')) || 1 };
}

function promised({ layouts }: Translator, base: MemoryBase, attributes: Attributes): Pointee {
  const object = attributes.type && layouts.of(attributes.type);
  const size = attributes.number('dereferenceable') || (object?.storeSize ?? 0);
  const align = attributes.number('align') || (object && attributes.has('sret') ? object.align : 1);
  return { base, size, isExact: false, align };
}

const integerIn = (node: MetadataNode | undefined): number => Number(asInteger(node?.operands.at(0)) ?? 0);

function ofConstant(context: ModuleContext, pointer: Value): Pointee {
  if (pointer.kind === 'local') return UNKNOWN;
  const known = context.get(constantPointees);
  let pointee = known.get(pointer);
  if (pointee === undefined) known.set(pointer, (pointee = describeConstant(context, pointer)));
  return pointee;
}

function describeConstant(context: ModuleContext, pointer: Constant): Pointee {
  if (pointer.kind === 'global') {
    const base = context.symbolOf(pointer.value);
    if (base.kind !== 'variable' || base.linkage === 'extern_weak') return { ...UNKNOWN, base };
    const isExact = base.data !== undefined && (base.linkage === 'external' || base.hasLocalLinkage);
    return { base, size: base.size, isExact, align: pointer.value.align || base.align };
  }
  const text = showAddress(pointer);
  const base: MemoryBase | undefined = text === undefined ? undefined : { kind: 'other', text: `\`${text}\`` };
  if (pointer.kind !== 'expression') return { ...UNKNOWN, base };
  const { opcode, operands } = pointer.value;
  const offset = opcode === 'getelementptr' ? constantOffset(context, pointer.value) : undefined;
  if (offset === undefined && opcode !== 'addrspacecast') return { ...UNKNOWN, base };
  return displaced(base, ofConstant(context, operands[0]), Number(offset ?? 0));
}
