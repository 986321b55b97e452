import type { MachineFunction } from '../ir/function.js';
import type { Pass } from '../pipeline/pass.js';
import { Service } from '../pipeline/services.js';

export interface BankSelector {
  /** Requires legal instructions. Afterwards every generic register has a bank that all its operands accept. */
  assignBanks(fn: MachineFunction): void;
}

export const assignBanks: Pass = {
  name: 'regbankselect',
  provides: 'regBankSelected',
  run: (fn) => fn.machine.services.get(Service.BankSelector).assignBanks(fn),
};
