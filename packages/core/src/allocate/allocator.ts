import type { MachineFunction } from '../ir/function.js';
import type { Pass } from '../pipeline/pass.js';
import { Service } from '../pipeline/services.js';
import { surveyCalls } from './call-sites.js';

export interface RegisterAllocator {
  /**
   * Replaces every virtual register by a physical one, with spills where they run out. The function has no phis, and
   * tied operands already share a register. Blocks must be left with the physical registers that are live into them.
   */
  allocate(fn: MachineFunction): void;
}

export const allocateRegisters: Pass = {
  name: 'regallocfast',
  run(fn) {
    surveyCalls(fn);
    fn.machine.services.get(Service.RegisterAllocator).allocate(fn);
    fn.regs.clear();
    for (const reg of fn.liveIns.keys()) fn.addLiveIn(reg);
    fn.properties.noVRegs = true;
  },
};
