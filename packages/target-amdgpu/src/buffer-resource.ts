// The descriptors that buffer instructions address memory through.
import { Gen, type Gpu } from './gpu.js';

/** The greatest offset in a buffer instruction. */
export const MAX_BUFFER_OFFSET = 4095;

/** The last word of a descriptor of plain 32-bit data. */
export function defaultResourceFormat({ gen, subtarget }: Gpu): number {
  const [floatFormat, resourceLevel, rawBounds] = [22 << 12, 1 << 24, 3 << 28];
  if (gen >= Gen.GFX11) return floatFormat | rawBounds;
  if (gen >= Gen.GFX10) return floatFormat | resourceLevel | rawBounds;
  const [anyFormat, translated, uncached] = [15 << 12, 1 << 24, 2 << 27];
  if (subtarget.machine.triple.system !== 'amdhsa' || gen === Gen.GFX9) return anyFormat;
  return anyFormat | translated | (gen === Gen.GFX8 ? uncached : 0);
}
