import { type GlobalVariable, LLT, MemFlag } from '@gisel/core';

export const AddressSpace = {
  /** Any of global, local and private memory, told apart by the address. */
  Flat: 0,
  Global: 1,
  /** The global data share, GDS. */
  Region: 2,
  /** The work-group's local data share, LDS. */
  Local: 3,
  Constant: 4,
  /** One lane's scratch memory. */
  Private: 5,
  Constant32Bit: 6,
  BufferFatPointer: 7,
  BufferResource: 8,
  BufferStridedPointer: 9,
} as const;

/** It is in LDS or GDS, and so has no bytes in the code object. */
export const isShared = ({ addressSpace }: GlobalVariable): boolean =>
  addressSpace === AddressSpace.Local || addressSpace === AddressSpace.Region;

/** Each of these is a memory of its own. */
export const isSegment = (space: number): boolean =>
  space === AddressSpace.Region || space === AddressSpace.Local || space === AddressSpace.Private;

/** These are views of global memory. */
export const GLOBAL_SPACES: readonly number[] = [
  AddressSpace.Global,
  AddressSpace.Constant,
  AddressSpace.Constant32Bit,
];

export const isConstantSpace = (space: number): boolean =>
  space === AddressSpace.Constant || space === AddressSpace.Constant32Bit;

/** The flags of a load of what is always there and never changes. */
export const INVARIANT_LOAD = MemFlag.Load | MemFlag.Dereferenceable | MemFlag.Invariant;

/** Address 0 is a place in the segments. */
export const nullPointer = (addressSpace: number): bigint => (isSegment(addressSpace) ? -1n : 0n);

export const Pointer = {
  flat: LLT.pointer(AddressSpace.Flat, 64),
  global: LLT.pointer(AddressSpace.Global, 64),
  region: LLT.pointer(AddressSpace.Region, 32),
  local: LLT.pointer(AddressSpace.Local, 32),
  constant: LLT.pointer(AddressSpace.Constant, 64),
  private: LLT.pointer(AddressSpace.Private, 32),
  constant32Bit: LLT.pointer(AddressSpace.Constant32Bit, 32),
  bufferFat: LLT.pointer(AddressSpace.BufferFatPointer, 160),
  bufferResource: LLT.pointer(AddressSpace.BufferResource, 128),
};

export const DATA_LAYOUT =
  'e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-' +
  'p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-' +
  'n32:64-S32-A5-G1-ni:7:8:9';
