import type { Pass } from '../contracts/pass.js';
import type { BankSelector } from '../contracts/services.js';

export const assignBanks = (selector: BankSelector): Pass => ({
  name: 'regbankselect',
  provides: 'regBankSelected',
  run: (fn) => selector.assignBanks(fn),
});
