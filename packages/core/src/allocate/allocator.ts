import type { Pass } from '../contracts/pass.js';
import type { RegisterAllocator } from '../contracts/services.js';
import { surveyCalls } from '../transform/call-sites.js';

export function allocationPass(name: string, allocator: RegisterAllocator): Pass {
  return {
    name,
    run(fn) {
      surveyCalls(fn);
      allocator.allocate(fn);
      fn.regs.clear();
      for (const reg of fn.liveIns.keys()) fn.addLiveIn(reg);
      fn.properties.noVRegs = true;
    },
  };
}
