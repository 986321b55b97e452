// The 64 bytes that tell the hardware how to start a kernel's waves.
import { bit, field } from '../numbers.js';
import { Gen, isCdna } from '../processors.js';
import type { Bytes } from './elf.js';

export interface Descriptor {
  /** Where the first instruction is, from the start of the descriptor. */
  readonly entryOffset: number;
  readonly localSize: number;
  readonly privateSize: number;
  readonly hasDynamicStack: boolean;
  readonly hasScratch: boolean;
  readonly waveSize: number;
  /** With the AGPRs, which are the part of the same file from `firstAgpr` on. */
  readonly vgprCount: number;
  readonly firstAgpr: number;
  readonly sgprCount: number;
  /** The first value of the MODE register. */
  readonly mode: number;
  /** A bit for each kind of user SGPR that is wanted, in the order in which they are set up. */
  readonly userSgprKinds: number;
  readonly userSgprCount: number;
  /** A bit for each of the group's three ids, then one for its info word. */
  readonly systemSgprKinds: number;
  readonly itemIdCount: number;
}

export const DESCRIPTOR_SIZE = 64;

export function readDescriptor(bytes: Bytes, gen: Gen): Descriptor {
  const [resources1, resources2, properties] = [bytes.u32(48), bytes.u32(52), bytes.u16(56)];
  const waveSize = gen >= Gen.GFX10 && bit(properties, 10) ? 32 : 64;
  const blocks = field(resources1, 5, 0) + 1;
  const vgprCount = isCdna(gen) ? 8 * blocks : Math.min(256, blocks * (waveSize === 32 ? 8 : 4));
  // GFX12 always clamps a NaN to 0, and has no IEEE mode.
  const modes = gen >= Gen.GFX12 ? 1 : field(resources1, 21) | (field(resources1, 23) << 1);
  return {
    entryOffset: Number(bytes.i64(16)),
    localSize: bytes.u32(0),
    privateSize: bytes.u32(4),
    hasDynamicStack: bit(properties, 11),
    hasScratch: bit(resources2, 0),
    waveSize,
    vgprCount,
    firstAgpr: isCdna(gen) ? Math.min(vgprCount, 4 * (field(bytes.u32(44), 5, 0) + 1)) : vgprCount,
    sgprCount: gen >= Gen.GFX10 ? 106 : Math.min(102, (field(resources1, 9, 6) + 1) * 8),
    mode: field(resources1, 19, 12) | (modes << 8),
    userSgprKinds: field(properties, 6, 0),
    userSgprCount: field(resources2, 5, 1),
    systemSgprKinds: field(resources2, 10, 7),
    itemIdCount: field(resources2, 12, 11) + 1,
  };
}
