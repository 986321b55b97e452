/** The forms of an address that an operand can ask for, by their names in MIR. */
export const Flag = {
  high: 'mips-abs-hi',
  low: 'mips-abs-lo',
  got: 'mips-got',
  call: 'mips-got-call',
  gpRelative: 'mips-gprel',
  tlsGeneralDynamic: 'mips-tlsgd',
  tlsLocalDynamic: 'mips-tlsldm',
  dtpHigh: 'mips-dtprel-hi',
  dtpLow: 'mips-dtprel-lo',
  gotThreadOffset: 'mips-gottprel',
  threadHigh: 'mips-tprel-hi',
  threadLow: 'mips-tprel-lo',
} as const;
