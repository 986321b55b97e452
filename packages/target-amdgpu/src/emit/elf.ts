import type { ElfFormat } from '@gisel/core/target';
import { writeDescription } from '../runtime/index.js';
import { headerFlags, osAbi } from '../runtime/target-id.js';
import { writeCodeEnd } from './code-end.js';
import { encodeInstruction } from './encoder.js';

const S_NOP = 0xbf800000;

export const elf: ElfFormat = {
  machine: 224,
  flags: headerFlags,
  osAbi,
  encode: encodeInstruction,
  codeFill: S_NOP,
  explicitAddends: ({ triple }) => triple.system === 'amdhsa',
  relocations: {
    'amdgpu-abs32-lo': { type: 1 },
    'amdgpu-abs32-hi': { type: 2 },
    'amdgpu-gotprel': { type: 7 },
    'amdgpu-gotprel32-lo': { type: 8 },
    'amdgpu-gotprel32-hi': { type: 9 },
    'amdgpu-rel32-lo': { type: 10 },
    'amdgpu-rel32-hi': { type: 11 },
    // In words, from the next instruction.
    branch: { type: 14, pcRelative: true, field: (distance) => (distance - 4) >> 2 },
  },
  absolute: { 4: 6, 8: 3 },
  relative: { 4: 4, 8: 5 },
  supplements: (module, out) => [writeCodeEnd(module, out), writeDescription(module, out)],
};
