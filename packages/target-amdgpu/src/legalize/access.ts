// How many bits one instruction can move in each address space, and how well aligned they must be.
import { ceilPowerOf2 } from '@gisel/core/target';
import { AddressSpace, GLOBAL_SPACES } from '../address-spaces.js';
import type { Gpu } from '../gpu.js';

/** Spaces that the target does not know are global memory too. */
export const isGlobal = (space: number): boolean =>
  GLOBAL_SPACES.includes(space) || space > AddressSpace.BufferStridedPointer;

/** Global loads count as scalar ones: bank selection splits those that turn out to be divergent. */
export function widestAccess(gpu: Gpu, space: number, isLoad: boolean, isAtomic: boolean): number {
  if (space === AddressSpace.Private) return gpu.usesFlatScratch ? 128 : 32;
  if (space === AddressSpace.Local) return gpu.usesDs128 ? 128 : 64;
  if (space === AddressSpace.BufferFatPointer) return 128;
  if (GLOBAL_SPACES.includes(space) || space === AddressSpace.BufferResource) return isLoad ? 512 : 128;
  // A flat address may be one of scratch, whose words lie apart.
  return gpu.hasFlatSegments || isAtomic ? 128 : 32;
}

/** Whether `bits` can be moved at an alignment of `align` bytes, which is less than their own. */
export function allowsMisaligned(gpu: Gpu, space: number, bits: number, align: number): boolean {
  if (space === AddressSpace.Local || space === AddressSpace.Region) return ldsAllows(gpu, bits, align);
  if (align >= 4) return true;
  if (space === AddressSpace.Private || space === AddressSpace.Flat) return gpu.unalignedScratchAccess;
  return isGlobal(space) && gpu.unalignedBufferAccess;
}

function ldsAllows(gpu: Gpu, bits: number, align: number): boolean {
  if (bits > 32 && gpu.hasLdsMisalignedBug) return align >= ceilPowerOf2(bits / 8);
  const alignedTo = (needed: number): boolean => align >= needed || gpu.unalignedDsAccess;
  // Two halves can be moved by one instruction that has an offset for each.
  if (bits === 64) return gpu.hasUsableDsOffset && alignedTo(4);
  if (bits === 96) return gpu.hasDs96And128 && alignedTo(16);
  if (bits === 128) return gpu.usesDs128 && alignedTo(8);
  return bits <= 32 && gpu.unalignedDsAccess;
}
