// What AMDGPU obeys or refuses, where core's table does not hold.
import type { SupportTable } from '@gisel/core/target';

export const support: SupportTable = {
  functionAttributes: {
    'denormal-fp-math denormal-fp-math-f32': 'obeyed',
  },
  conventions: {
    'amdgpu_* spir_func spir_kernel': 'obeyed',
  },
  moduleFlags: {
    amdhsa_code_object_version: 'obeyed',
    // An address is made from 64 bits of offset.
    '"Code Model"': 'obeyed',
  },
};
