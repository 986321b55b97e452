// What the runtime puts after a kernel's own arguments. Before version 5 of code objects, it is in the queue.
import { type LLT, type MachineFunction, MemOperand, type Reg } from '@gisel/core';
import { type Rewriter, alignmentAt } from '@gisel/core/target';
import { AddressSpace, INVARIANT_LOAD, Pointer } from '../address-spaces.js';
import { infoOf } from '../function-info.js';
import { hiddenArgumentAddress, readInput } from '../inputs.js';
import { codeObjectVersion } from '../runtime/target-id.js';

/** Offsets, in bytes. */
export enum HiddenArgument {
  PrivateBase = 192,
  SharedBase = 196,
  Queue = 200,
}

/** A function that can be called may have waived them. */
export const hasHiddenArguments = (fn: MachineFunction): boolean =>
  infoOf(fn).inputs.has(codeObjectVersion(fn.module) === 4 ? 'queuePtr' : 'implicitArgPtr');

export function loadHiddenArgument(b: Rewriter, type: LLT, argument: HiddenArgument): Reg {
  const isInQueue = codeObjectVersion(b.fn.module) === 4;
  if (isInQueue && argument === HiddenArgument.Queue) return readInput(b, type, 'queuePtr');
  const inQueue = argument === HiddenArgument.SharedBase ? 64 : 68;
  const offset = isInQueue ? inQueue : infoOf(b.fn).hiddenArgumentsOffset + argument;
  const access = new MemOperand({
    flags: INVARIANT_LOAD,
    type,
    base: { kind: 'other', text: 'constant-pool' },
    offset,
    baseAlign: alignmentAt(16, offset),
    addressSpace: AddressSpace.Constant,
  });
  const address = isInQueue
    ? b.offsetPointer(readInput(b, Pointer.constant, 'queuePtr'), offset)
    : hiddenArgumentAddress(b, Pointer.constant, argument);
  return b.load(type, address, access);
}
