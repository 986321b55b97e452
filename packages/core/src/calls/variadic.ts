// The unnamed arguments of a variadic function: where their registers are saved, and what a `va_list` holds.
import type { VaListField, VaListType } from '../contracts/convention.js';
import type { Builder } from '../ir/builder.js';
import type { FrameObject } from '../ir/frame.js';
import { G } from '../ir/generic-opcodes.js';
import { LLT, s8 } from '../ir/llt.js';
import { MemFlag } from '../ir/memory.js';
import type { Reg } from '../ir/register.js';
import { alignmentAt } from '../support/math.js';
import { accessThrough, copyBytes, frameAccess } from './transfer.js';

/** Stores what `regs` hold on entry, each as a `type`, one after another from `offset` bytes into `area`. */
export function saveRegisters(b: Builder, regs: readonly Reg[], type: LLT, area: FrameObject, offset = 0): void {
  const baseAlign = alignmentAt(area.align, type.bytes);
  regs.forEach((reg, i) => {
    const at = offset + i * type.bytes;
    b.fn.entry.addLiveIn(reg);
    const value = b.copy(type, reg);
    const address = b.addressWithin(b.frameIndex(b.fn.machine.dataLayout.allocaPointer, area), at);
    b.store(value, address, frameAccess(b, MemFlag.Store, type, area, at).with({ baseAlign }));
  });
}

/**
 * For a `va_list` that is a pointer. The unnamed arguments begin at offset `start` of the stack area, which may be
 * below 0, and the first of them are in `regs`: those are stored right below the others.
 */
export function storeVariadicRegisters(b: Builder, regs: readonly Reg[], start: number): VaListField[] {
  const { frame, machine } = b.fn;
  const word = LLT.scalar(machine.dataLayout.allocaPointer.bits);
  const object = frame.createFixedObject(word.bytes, start, 'immutable');
  regs.forEach((reg, i) =>
    saveRegisters(b, [reg], word, frame.createFixedObject(word.bytes, start + i * word.bytes, 'mutable')),
  );
  return [{ offset: 0, object }];
}

export function startList(b: Builder, list: Reg, fields: readonly VaListField[]): void {
  const { dataLayout } = b.fn.machine;
  for (const field of fields) {
    const value =
      'object' in field
        ? b.offsetPointer(b.frameIndex(dataLayout.allocaPointer, field.object), field.plus ?? 0)
        : b.constant(field.type, field.value);
    const access = accessThrough(b, list, MemFlag.Store, b.typeOf(value), dataLayout.pointerAlign().abi, field.offset);
    b.store(value, b.addressWithin(list, field.offset), access);
  }
}

export function copyList(b: Builder, to: Reg, from: Reg, { size, align }: VaListType): void {
  const length = b.constant(b.fn.machine.dataLayout.indexType(), size);
  copyBytes(b, G.MEMCPY_INLINE, to, from, length).setMemory(
    accessThrough(b, to, MemFlag.Store, s8, align),
    accessThrough(b, from, MemFlag.Load, s8, align),
  );
}
