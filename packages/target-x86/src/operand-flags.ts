/** The forms of an address that an operand can ask for, by their names in MIR. */
export const Flag = {
  plt: 'x86-plt',
  /** On Windows: the symbol's entry in the import table, or a pointer to it. */
  got: 'x86-gotpcrel',
  tlsGeneralDynamic: 'x86-tlsgd',
  tlsLocalDynamic: 'x86-tlsld',
  moduleOffset: 'x86-dtpoff',
  gotThreadOffset: 'x86-gottpoff',
  threadOffset: 'x86-tpoff',
  sectionOffset: 'secrel32',
} as const;
