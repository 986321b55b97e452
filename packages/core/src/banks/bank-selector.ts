import type { BankSelector } from '../contracts/services.js';
import type { Pass } from '../contracts/pass.js';

export const assignBanks = (selector: BankSelector): Pass => ({
  name: 'regbankselect',
  provides: 'regBankSelected',
  run: (fn) => selector.assignBanks(fn),
});
