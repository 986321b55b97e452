// How many registers a wave can have, given how many waves must share one SIMD.
import type { GlobalFunction } from '@gisel/core';
import { Gen, type Gpu } from './gpu.js';
import { SGPRS, VGPRS } from './registers.js';

/** In work-items. A function that does not say otherwise may run in a group of this size. */
export const LARGEST_GROUP = 1024;

/** The most work-items in a group, if the function says. */
export function statedGroupSize({ attributes }: GlobalFunction): number | undefined {
  const most = Number(attributes.get('amdgpu-flat-work-group-size')?.split(',').at(1));
  return Number.isInteger(most) && most >= 1 && most <= LARGEST_GROUP ? most : undefined;
}

const roundDown = (count: number, granule: number): number => Math.floor(count / granule) * granule;

/** A whole work-group must fit in one compute unit, or in a pair of them. */
export function wavesPerSimd({ gen, waveSize, groupSpansUnits }: Gpu, groupSize: number): number {
  const simds = gen >= Gen.GFX10 && !groupSpansUnits ? 2 : 4;
  return Math.ceil(groupSize / waveSize / simds);
}

/** How many waves one SIMD can hold. */
export const mostWaves = ({ gen, cdna, isGfx10_3 }: Gpu): number =>
  gen >= Gen.GFX10 ? (isGfx10_3 ? 16 : 20) : cdna >= 2 ? 8 : 10;

export function vgprLimit({ gen, cdna, waveSize, isGfx10_3, subtarget }: Gpu, waves: number): number {
  // One file holds both the VGPRs and the AGPRs.
  if (cdna >= 2) return Math.min(VGPRS.count, roundDown(512 / waves, 8));
  if (gen < Gen.GFX10) return roundDown(VGPRS.count / waves, 4);
  // The file and the blocks that it is handed out in, for a wave of 32 lanes.
  const [total, granule] = subtarget.has('allocate1_5xvgprs') ? [1536, 24] : [1024, isGfx10_3 ? 16 : 8];
  const scale = 32 / waveSize;
  return Math.min(VGPRS.count, roundDown((total * scale) / waves, granule * scale));
}

/** Before GFX10 a wave's share also holds VCC, FLAT_SCRATCH and XNACK_MASK, and the trap handler's registers. */
export function sgprLimit({ gen, subtarget }: Gpu, waves: number, asked = Infinity): number {
  if (gen >= Gen.GFX10) return Math.min(SGPRS.count, asked - 2);
  const forTraps = subtarget.has('trap-handler') ? 16 : 0;
  if (gen < Gen.GFX8) return Math.min(104, asked, roundDown(512 / waves - forTraps, 8)) - 4;
  const most = subtarget.has('sgpr-init-bug') ? 96 : 108;
  return Math.min(most, asked, roundDown(800 / waves - forTraps, 16)) - 6;
}
