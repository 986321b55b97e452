// Integers and pointers live in general registers, and floats and vectors in the others.
import { G, type Instr, s128 } from '@gisel/core';
import { type BankRules, open, scalarBanks } from '@gisel/core/target';
import {
  CMPXCHG_PAIR,
  FROM_HALF,
  JOIN_HALVES,
  READ_SYSTEM,
  SPLIT_HALVES,
  TO_HALF,
  WRITE_SYSTEM,
} from './legalize/opcodes.js';
import { fprBank, gprBank } from './registers.js';
import { isOrdered } from './select/atomics.js';
import { vectorBankRows } from './vector/banks.js';

const scalars = scalarBanks(gprBank, fprBank);

export const banks: BankRules = {
  open: {
    precedence: [fprBank, gprBank],
    fallback: (type) => (type.isVector || type.bits > 64 ? fprBank : gprBank),
  },
  rows(on, subtarget) {
    // The first row that applies is taken.
    on(G.UNMERGE_VALUES).map([gprBank, gprBank, fprBank], { types: { source: s128 } });
    vectorBankRows(on);
    // One that is only stored needs no float register.
    on(G.FCONSTANT).map([open]);
    on(G.LOAD, G.STORE).map([gprBank], { if: ({ mem }: Instr) => isOrdered(mem) });
    on(FROM_HALF, TO_HALF).map([fprBank]);
    on(JOIN_HALVES, G.MERGE_VALUES).map([fprBank, gprBank]);
    on(SPLIT_HALVES).map([gprBank, gprBank, fprBank]);
    on(CMPXCHG_PAIR, READ_SYSTEM, WRITE_SYSTEM).map([gprBank]);
    scalars.rows(on, subtarget);
  },
};
