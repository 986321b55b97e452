// Integers and pointers live in general registers, and floats and vectors in XMM registers.
import { type BankRules, scalarBanks } from '@gisel/core/target';
import { floatBankRows } from './float/banks.js';
import { CMPXCHG_PAIR } from './legalize/atomics.js';
import { SMUL_WIDE, UMUL_WIDE } from './legalize/pairs.js';
import { gprBank, vectorBank } from './registers.js';
import { vectorBankRows } from './vector/legalize.js';

const scalars = scalarBanks(gprBank, vectorBank);

export const banks: BankRules = {
  open: {
    precedence: [vectorBank, gprBank],
    fallback: (type) => (type.isVector || type.bits > 64 ? vectorBank : gprBank),
  },
  rows(on, subtarget) {
    // The first row that applies is taken, so those for floats and vectors come first.
    vectorBankRows(on);
    floatBankRows(on);
    on(CMPXCHG_PAIR, UMUL_WIDE, SMUL_WIDE).map([gprBank]);
    scalars.rows(on, subtarget);
  },
};
