/** The forms of an address that an operand can ask for, by their names in MIR. */
export const Flag = {
  plt: 'x86-plt',
  got: 'x86-gotpcrel',
  tlsGeneralDynamic: 'x86-tlsgd',
  tlsLocalDynamic: 'x86-tlsld',
  moduleOffset: 'x86-dtpoff',
  gotThreadOffset: 'x86-gottpoff',
  threadOffset: 'x86-tpoff',
} as const;
