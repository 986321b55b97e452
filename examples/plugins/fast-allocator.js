// Replaces a service: the allocator of -O0 serves at every level, for a quicker compile and slower code.
import { Service } from '@gisel/core';
import { fastAllocator } from '@gisel/core/target';

export default {
  name: 'fast-allocator',
  services: (wiring) => wiring.provide(Service.RegisterAllocator, { useValue: fastAllocator }),
};
