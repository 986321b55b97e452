// The attributes, conventions and module flags that AArch64 treats otherwise than core's table does.
import type { SupportTable } from '@gisel/core/target';

export const support: SupportTable = {
  parameterAttributes: { 'alignstack nest': 'obeyed' },
};
