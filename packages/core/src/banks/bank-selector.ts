import { Service } from '../contracts/services.js';
import type { Pass } from '../contracts/pass.js';

export const assignBanks: Pass = {
  name: 'regbankselect',
  provides: 'regBankSelected',
  run: (fn) => fn.machine.services.get(Service.BankSelector).assignBanks(fn),
};
