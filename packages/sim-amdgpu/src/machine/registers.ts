// How registers are numbered. A wave keeps them all in one array: the scalar ones at their operand codes, then each
// VGPR's 64 lanes. The scoreboard tracks "slots": a scalar register, or half of a VGPR.
import { fail } from '../errors.js';

export const FLAT_SCRATCH = 102;
export const VCC = 106;
/** The trap temporaries in which GFX12 keeps the ids of a wave's group. */
export const [GROUP_YZ, GROUP_X] = [115, 117];
export const M0 = 124;
export const EXEC = 126;
/** Takes what is written to `null`. */
export const SINK = 128;
/** From GFX10 on, FLAT_SCRATCH has no operand code. */
export const HIDDEN_FLAT_SCRATCH = 130;
export const SCC = 253;
export const FIRST_VGPR = 256;

/** Where a vector register is named by its index, the AGPRs follow the VGPRs. */
export const FIRST_AGPR = 256;
export const MAX_LANES = 64;
export const SLOT_COUNT = FIRST_VGPR + 2 * 512;

export const vgprOffset = (index: number): number => FIRST_VGPR + index * MAX_LANES;
export const vgprSlot = (index: number, half: number): number => FIRST_VGPR + 2 * index + half;

export function nameOfSlot(slot: number): string {
  if (slot >= FIRST_VGPR) return `v${(slot - FIRST_VGPR) >> 1}`;
  return slot === VCC || slot === VCC + 1 ? 'vcc' : `s${slot}`;
}

export function requireRegisters(file: 's' | 'v' | 'a', end: number, count: number): void {
  if (end > count) fail(`${file}${end - 1} is beyond the ${count} ${file.toUpperCase()}GPRs of the kernel descriptor`);
}
