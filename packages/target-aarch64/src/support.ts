// The attributes, conventions and module flags that AArch64 treats otherwise than core's table does.
import { type SupportTable, obeyedIf } from '@gisel/core/target';

const STANDARD = 'compile with -mbranch-protection=standard, without +leaf, +b-key or +pc';

export const support: SupportTable = {
  functionAttributes: {
    'branch-target-enforcement guarded-control-stack': 'obeyed',
    'sign-return-address': obeyedIf(['none', 'non-leaf'], STANDARD),
    'sign-return-address-key': obeyedIf(['a_key'], STANDARD),
  },
  parameterAttributes: { 'alignstack nest': 'obeyed' },
  conventions: { 'preserve_mostcc preserve_allcc tailcc': 'obeyed' },
  clauses: { ifunc: 'obeyed' },
  moduleFlags: {
    'branch-target-enforcement guarded-control-stack sign-return-address': 'obeyed',
    'branch-protection-pauth-lr sign-return-address-all sign-return-address-with-bkey': obeyedIf(['0'], STANDARD),
  },
};
