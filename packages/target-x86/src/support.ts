// The attributes, conventions and module flags that x86-64 treats otherwise than core's table does.
import { type SupportTable, obeyedIf, refused } from '@gisel/core/target';

export const support: SupportTable = {
  // Code reads the thread pointer from `%fs:0`, and never adds to the segment's base.
  functionAttributes: { 'indirect-tls-seg-refs nocf_check nonlazybind': 'obeyed' },
  callAttributes: {
    nocf_check: refused("no call is marked 'notrack': remove the attribute"),
    nonlazybind: 'obeyed',
  },
  parameterAttributes: { nest: 'obeyed' },
  conventions: {
    'x86_64_sysvcc win64cc coldcc preserve_mostcc tailcc': 'obeyed',
    // LLVM's callers would count on it to preserve the YMM registers.
    preserve_allcc: (_, subtarget) =>
      subtarget.has('avx') ? refused('use preserve_most, or compile without AVX') : 'obeyed',
  },
  clauses: { ifunc: 'obeyed' },
  moduleFlags: {
    'cf-protection-branch cf-protection-return RtLibUseGOT stack-protector-guard-offset': 'obeyed',
    'stack-protector-guard': obeyedIf(['tls', 'global', ''], 'compile with -mstack-protector-guard=tls or =global'),
    'stack-protector-guard-reg': obeyedIf(['fs', 'gs', ''], 'compile with -mstack-protector-guard-reg=fs or =gs'),
    SkipRaxSetup: 'hint',
  },
};
