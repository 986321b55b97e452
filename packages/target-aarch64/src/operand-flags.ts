/** The forms of an address that an operand can ask for, by their names in assembly and in MIR. */
export const Flag = {
  low: 'lo12',
  gotPage: 'got',
  gotLow: 'got_lo12',
  threadHigh: 'tprel_hi12',
  threadLow: 'tprel_lo12_nc',
  /** Only inline assembly has it. The linker checks that it is the whole offset. */
  threadLowChecked: 'tprel_lo12',
  gotThreadPage: 'gottprel',
  gotThreadLow: 'gottprel_lo12',
  descriptorPage: 'tlsdesc',
  descriptorLow: 'tlsdesc_lo12',
} as const;
