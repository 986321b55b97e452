/** A register is an integer: 0 is none, small ones are the target's, and the rest are virtual. */
export type Reg = number;

export const NO_REG: Reg = 0;
export const FIRST_VIRTUAL: Reg = 1 << 14;

export const isVirtual = (reg: Reg): boolean => reg >= FIRST_VIRTUAL;
export const isPhysical = (reg: Reg): boolean => reg > NO_REG && reg < FIRST_VIRTUAL;

/** The number after `%` in MIR, and the index of dense side tables. */
export const virtualIndex = (reg: Reg): number => reg - FIRST_VIRTUAL;

/** How an operand treats its register. Combine with `|`. */
export enum RegFlag {
  Def = 0x2,
  Implicit = 0x4,
  Kill = 0x8,
  Dead = 0x10,
  Undef = 0x20,
  EarlyClobber = 0x40,
  Renamable = 0x80,
  /** Reads a value defined inside the same bundle. */
  Internal = 0x100,
}
