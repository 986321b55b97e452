/**
 * Loads and stores of the lanes that a mask picks. They go lane by lane, without branches: a lane that is off uses a
 * stack slot in place of its address, which may not be valid.
 */
import { type Builder, MemFlag, MemOperand, type Reg } from '@gisel/core';
import { alignmentAt } from '@gisel/core/target';
import type { CallSite, Instruction, Value } from '../model/values.js';
import type { Intrinsic } from './intrinsics.js';
import { NOTHING, type Translator } from './translator.js';

interface Lane {
  readonly isOn: Reg;
  readonly address: Reg;
  readonly access: MemOperand;
  /** What is stored, or what a load gives if the lane is off. */
  readonly value: Reg;
}

function split(b: Builder, vector: Reg): Reg[] {
  const type = b.typeOf(vector);
  return type.isVector ? b.unmerge(type.element, vector) : [vector];
}

/** The pointer is the first argument of a load and the second of a store. Older IR has the alignment after it. */
function lanesOf(t: Translator, call: Instruction, args: readonly Value[], flags: MemFlag): Lane[] {
  const { b, fn } = t;
  const at = flags === MemFlag.Load ? 0 : 1;
  const stated = args.length === 4 ? args[at + 1] : undefined;
  const given = args.filter((_, i) => stated === undefined || i !== at + 1);
  const [pointer, mask, data] = at === 0 ? given : [given[1], given[2], given[0]];
  const fits =
    given.length === 3 &&
    data.type.kind === 'vector' &&
    [pointer, mask].every(({ type }) => type.kind !== 'vector' || type.count === data.type.count) &&
    pointer.type.scalar.kind === 'pointer' &&
    mask.type.kind === 'vector' &&
    mask.type.scalar === t.context.ir.types.bool &&
    (at === 0 ? call.type === data.type : call.type.kind === 'void');
  if (!fits) throw t.error('a masked access takes a pointer, and a vector of values with a mask of as many lanes');

  const type = t.typeOf(data).element;
  const pointerType = fn.machine.dataLayout.allocaPointer;
  if (type.bits % 8 !== 0 || t.typeOf(pointer).element !== pointerType) {
    throw t.error("a masked access is supported only for lanes of whole bytes, in the stack's address space");
  }
  const attribute = (call.call as CallSite).argumentAttributes[at].number('align');
  const baseAlign = alignmentAt((stated?.kind === 'integer' ? Number(stated.value) : attribute) || 1, type.bytes);
  const access = new MemOperand({ flags, type, baseAlign, addressSpace: pointerType.addressSpace });
  const spare = b.frameIndex(pointerType, fn.frame.createObject(type.bytes, baseAlign));
  const [pointers, switches, values] = [pointer, mask, data].map((vector) => split(b, t.reg(vector)));
  return switches.map((isOn, i) => {
    const address = pointers.length > 1 ? pointers[i] : b.offsetPointer(pointers[0], i * type.bytes);
    return { isOn, address: b.select(pointerType, isOn, address, spare), access, value: values[i] };
  });
}

export const maskedLoad: Intrinsic = {
  build(t, call, args, b) {
    const lanes = lanesOf(t, call, args, MemFlag.Load).map(({ isOn, address, access, value }) => {
      const type = b.typeOf(value);
      return b.select(type, isOn, b.load(type, address, access), value);
    });
    return lanes.length === 1 ? lanes[0] : b.merge(t.fresh(call), lanes);
  },
};

export const maskedStore: Intrinsic = {
  build(t, call, args, b) {
    for (const { address, access, value } of lanesOf(t, call, args, MemFlag.Store)) b.store(value, address, access);
    return NOTHING;
  },
};
