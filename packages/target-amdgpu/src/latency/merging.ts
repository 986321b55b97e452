// Which neighbouring accesses are better made as one.
import { type MachineFunction, MemFlag, type MemOperand } from '@gisel/core';
import type { MergeRules } from '@gisel/core/latency';
import { isPowerOf2 } from '@gisel/core/target';
import { AddressSpace } from '../address-spaces.js';
import { gpuOf } from '../gpu.js';
import { allowsMisaligned, widestAccess } from '../legalize/access.js';
import { aliasing } from './aliasing.js';

/** The others check bounds, or are too rare to matter. */
const SPACES: readonly number[] = [
  AddressSpace.Flat,
  AddressSpace.Global,
  AddressSpace.Local,
  AddressSpace.Constant,
  AddressSpace.Private,
];

function hasAccess(fn: MachineFunction, access: MemOperand, bytes: number, align: number): boolean {
  const gpu = gpuOf(fn.subtarget);
  const [space, bits] = [access.addressSpace, 8 * bytes];
  if (!SPACES.includes(space) || !(bits === 96 ? gpu.hasDwordx3 : isPowerOf2(bits))) return false;
  // Only the scalar unit loads more than four words.
  if (bits > widestAccess(gpu, space, space === AddressSpace.Constant, false)) return false;
  if (align >= bytes) return true;
  // LDS is quick only at aligned addresses. What is left becomes pairs after selection.
  return space !== AddressSpace.Local && align >= 4 && allowsMisaligned(gpu, space, bits, align);
}

export const mergeRules: MergeRules = {
  aliasing,
  hasAccess,
  // The scalar unit loads only whole words, and a kernel's arguments are padded.
  widestGap: (load) => (load.addressSpace !== AddressSpace.Constant ? 0 : load.has(MemFlag.Dereferenceable) ? 8 : 2),
};
