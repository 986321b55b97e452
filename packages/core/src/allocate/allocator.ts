import { type RegisterAllocator, Service } from '../contracts/services.js';
import type { MachineFunction } from '../ir/function.js';
import type { Pass } from '../contracts/pass.js';
import { surveyCalls } from '../transform/call-sites.js';
import { fastAllocator } from './fast-allocator.js';

function allocationPass(name: string, allocatorOf: (fn: MachineFunction) => RegisterAllocator): Pass {
  return {
    name,
    run(fn) {
      surveyCalls(fn);
      allocatorOf(fn).allocate(fn);
      fn.regs.clear();
      for (const reg of fn.liveIns.keys()) fn.addLiveIn(reg);
      fn.properties.noVRegs = true;
    },
  };
}

const provided = ({ machine }: MachineFunction): RegisterAllocator => machine.services.get(Service.RegisterAllocator);

/** The pass at -O0. Named at another level, it is still the fast allocator. */
export const allocateQuickly = allocationPass('regallocfast', (fn) =>
  fn.machine.options.optLevel === 0 ? provided(fn) : fastAllocator,
);

/** The pass above -O0. */
export const allocateGlobally = allocationPass('regalloc', provided);
