// What MIPS obeys or refuses, where core's table does not hold.
import { type SupportTable, obeyedIf, refused } from '@gisel/core/target';

const compressed = refused(
  'there is no MIPS16 or microMIPS: compile without -mips16, -mmicromips and their attributes',
);

export const support: SupportTable = {
  functionAttributes: {
    'mips16 micromips': compressed,
    'nomips16 nomicromips': 'obeyed',
  },
  callAttributes: {
    'long-call short-call': 'obeyed',
  },
  // As in LLVM, they are all o32.
  conventions: { 'preserve_mostcc preserve_allcc tailcc': 'obeyed' },
  moduleFlags: {
    'target-abi': obeyedIf(['o32'], 'the only ABI here is o32: compile with -mabi=32'),
  },
};
