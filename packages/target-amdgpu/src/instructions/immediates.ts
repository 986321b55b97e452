// Immediates that are made of fields.

/** The bits of `word` that `mask` has, packed together. */
export function gatherBits(word: number, mask: number): number {
  let value = 0;
  for (let rest = mask, bit = 1; rest !== 0; rest &= rest - 1, bit <<= 1) if (word & rest & -rest) value |= bit;
  return value;
}

/** The low bits of `value`, spread over those that `mask` has. */
export function scatterBits(value: number, mask: number): number {
  let word = 0;
  for (let rest = mask, bit = 1; rest !== 0; rest &= rest - 1, bit <<= 1) if (value & bit) word |= rest & -rest;
  return word;
}

export enum HardwareRegister {
  Mode = 1,
  FlatScratchLow = 20,
  FlatScratchHigh = 21,
  /** Before GFX12 there is no high half, and this has 20 bits. */
  ShaderCyclesLow = 29,
  ShaderCyclesHigh = 30,
}

/** How S_GETREG and S_SETREG name some bits of a hardware register. */
export const hwreg = (id: number, offset = 0, width = 32): number => id | (offset << 6) | ((width - 1) << 11);

/** The parts of a register that SDWA selects, besides its four bytes. */
export const SdwaSelect = { LowHalf: 4, HighHalf: 5, Whole: 6 } as const;
/** SDWA leaves the rest of the result as it was. */
export const SDWA_PRESERVE = 2;
