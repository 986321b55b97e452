import type { ElfFormat } from '@gisel/core/target';
import { headerFlags, osAbi } from '../runtime/target-id.js';

export const elf: ElfFormat = {
  machine: 224,
  flags: headerFlags,
  osAbi,
  implicitAddends: ({ triple }) => triple.system !== 'amdhsa',
  relocations: {
    literal: {
      // Only for the words of the scratch descriptor, which the driver fills in.
      plain: 1,
      'amdgpu-abs32-lo': 1,
      'amdgpu-abs32-hi': 2,
      'amdgpu-gotprel': 7,
      'amdgpu-gotprel32-lo': 8,
      'amdgpu-gotprel32-hi': 9,
      'amdgpu-rel32-lo': 10,
      'amdgpu-rel32-hi': 11,
    },
    branch: { plain: 14 },
    data4: { plain: 6 },
    data8: { plain: 3 },
    relative4: { plain: 4 },
    relative8: { plain: 5 },
  },
};
