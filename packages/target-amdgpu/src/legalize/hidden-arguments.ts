// What the runtime puts after a kernel's own arguments, in code objects of version 5 and later.
import { type LLT, MemFlag, MemOperand, type Reg } from '@gisel/core';
import { type Rewriter, alignmentAt } from '@gisel/core/target';
import { AddressSpace, Pointer } from '../address-spaces.js';
import { infoOf } from '../function-info.js';
import { hiddenArgumentAddress } from '../inputs.js';

/** Offsets, in bytes. */
export enum HiddenArgument {
  PrivateBase = 192,
  SharedBase = 196,
  Queue = 200,
}

export function loadHiddenArgument(b: Rewriter, type: LLT, argument: HiddenArgument): Reg {
  const offset = infoOf(b.fn).hiddenArgumentsOffset + argument;
  const access = new MemOperand({
    flags: MemFlag.Load | MemFlag.Dereferenceable | MemFlag.Invariant,
    type,
    base: { kind: 'other', text: 'constant-pool' },
    offset,
    baseAlign: alignmentAt(16, offset),
    addressSpace: AddressSpace.Constant,
  });
  return b.load(type, hiddenArgumentAddress(b, Pointer.constant, argument), access);
}
