// For a target that splits and pads vectors to registers of 128 bits in a pass of its own.
import type { MachineFunction } from '../ir/function.js';
import type { LLT } from '../ir/llt.js';
import { FIRST_VIRTUAL } from '../ir/register.js';
import { ceilPowerOf2 } from '../support/math.js';

const REGISTER_BITS = 128;

export function hasVectors({ regs }: MachineFunction): boolean {
  for (let i = 0; i < regs.count; i++) if (regs.typeIf(FIRST_VIRTUAL + i)?.isVector) return true;
  return false;
}

/** In a register, each lane of a mask is all ones or all zeros, at any width. */
export const isMask = ({ elementBits }: LLT): boolean => elementBits === 1;

/** A mask that nothing else gives a width fills one register. */
export const laneBitsOf = (type: LLT): number =>
  isMask(type) ? Math.max(8, Math.min(64, REGISTER_BITS / ceilPowerOf2(type.lanes))) : type.elementBits;

/** How many registers hold so many lanes of `bits`. */
export const partCount = (lanes: number, bits: number): number => Math.ceil((lanes * bits) / REGISTER_BITS);
