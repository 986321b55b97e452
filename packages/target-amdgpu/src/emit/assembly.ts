import type { AssemblyDialect } from '@gisel/core/target';
import { fileHeader } from '../runtime/index.js';
import { parseInstruction } from './parser.js';
import { printInstruction } from './syntaxes.js';

export const assembly: AssemblyDialect = {
  comment: ';',
  omitsUnwindInfo: true,
  symbolForms: {
    'amdgpu-gotprel': '@gotpcrel',
    'amdgpu-gotprel32-lo': '@gotpcrel32@lo',
    'amdgpu-gotprel32-hi': '@gotpcrel32@hi',
    'amdgpu-rel32-lo': '@rel32@lo',
    'amdgpu-rel32-hi': '@rel32@hi',
    'amdgpu-abs32-lo': '@abs32@lo',
    'amdgpu-abs32-hi': '@abs32@hi',
  },
  printInstruction,
  parseInstruction,
  fileHeader,
};
