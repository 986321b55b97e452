// Gives a wave the registers that its kernel's descriptor asks for.
import { ADDS_LANE_BIT } from '../decode/memory.js';
import type { Kernel } from '../loader/load.js';
import { IMAGE_BASE, type Memory, PRIVATE_BASE, Region, SCRATCH_BASE } from '../machine/memory.js';
import { EXEC, GROUP_X, GROUP_YZ, vgprOffset } from '../machine/registers.js';
import { Wave } from '../machine/wave.js';
import { TWO_32, bit } from '../numbers.js';
import { Gen, hasArchitectedScratch, isCdna } from '../processors.js';
import { type Grid, coordinatesOf, volumeOf } from './launch.js';
import type { Segments } from './segments.js';

export interface Dispatch {
  readonly gen: Gen;
  readonly kernel: Kernel;
  readonly grid: Grid;
  readonly memory: Memory;
  readonly segments: Segments;
  /** For each lane, with its stack. */
  readonly privateSize: number;
}

/** Between the scratch of one wave and the next. The first is not at zero, so that every wave must add its offset. */
const SCRATCH_SPACING = 1 << 26;

const words = (address: number): number[] => [address % TWO_32, Math.floor(address / TWO_32)];

function userSgprs({ gen, kernel, segments, privateSize }: Dispatch): number[] {
  const scratchDescriptor = [...words(SCRATCH_BASE), -1, 1 << ADDS_LANE_BIT];
  const flatScratch = gen === Gen.GFX8 ? [0, privateSize] : words(SCRATCH_BASE);
  const [packet, queue, args] = [segments.packetAddress, segments.queueAddress, segments.argumentAddress].map(words);
  const dispatchId = [0, 0];
  return [scratchDescriptor, packet, queue, args, dispatchId, flatScratch, [privateSize]]
    .filter((_, kind) => bit(kernel.userSgprKinds, kind))
    .flat();
}

export const waveCountOf = ({ grid, kernel }: Dispatch): number =>
  Math.ceil(volumeOf(grid.groupSize) / kernel.waveSize);

export function startWave(dispatch: Dispatch, group: readonly number[], index: number): Wave {
  const { gen, kernel, grid, memory, privateSize } = dispatch;
  const scratchOffset = (index + 1) * SCRATCH_SPACING;
  const scratch = new Region('private memory', PRIVATE_BASE, privateSize * kernel.waveSize);
  const wave = new Wave(kernel, memory, scratch, SCRATCH_BASE + scratchOffset);
  const { registers } = wave;
  wave.pc = IMAGE_BASE + kernel.offset + kernel.entryOffset;

  const info = waveCountOf(dispatch) | (index === 0 ? 1 << 31 : 0);
  const [x, y, z] = group.map((id, axis) => (bit(kernel.systemSgprKinds, axis) ? id : 0));
  if (gen >= Gen.GFX12) [registers[GROUP_X], registers[GROUP_YZ]] = [x, y | (z << 16)];
  const systemSgprs = gen >= Gen.GFX12 ? [] : [x, y, z, info].filter((_, kind) => bit(kernel.systemSgprKinds, kind));
  if (kernel.hasScratch && !hasArchitectedScratch(gen)) systemSgprs.push(scratchOffset);
  registers.set(userSgprs(dispatch).slice(0, kernel.userSgprCount));
  registers.set(systemSgprs, kernel.userSgprCount);

  wave.setPair(EXEC, 0);
  const firstItem = index * wave.size;
  for (let lane = 0; lane < Math.min(wave.size, volumeOf(grid.groupSize) - firstItem); lane++) {
    registers[EXEC + (lane >> 5)] |= 1 << lane;
    const ids = coordinatesOf(firstItem + lane, grid.groupSize).slice(0, kernel.itemIdCount);
    if (gen >= Gen.GFX11 || isCdna(gen))
      registers[vgprOffset(0) + lane] = ids.reduce((all, id, axis) => all | (id << (10 * axis)));
    else ids.forEach((id, axis) => (registers[vgprOffset(axis) + lane] = id));
  }
  return wave;
}
