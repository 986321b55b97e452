/** The forms of an address that an operand can ask for, by their names in assembly and in MIR. */
export const Flag = {
  low: 'lo12',
  gotPage: 'got',
  gotLow: 'got_lo12',
  threadHigh: 'tprel_hi12',
  threadLow: 'tprel_lo12_nc',
  gotThreadPage: 'gottprel',
  gotThreadLow: 'gottprel_lo12',
  descriptorPage: 'tlsdesc',
  descriptorLow: 'tlsdesc_lo12',
} as const;
