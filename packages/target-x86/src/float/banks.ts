import { G, type Instr, Ordering } from '@gisel/core';
import { type BankRowsFor, open } from '@gisel/core/target';
import { gprBank } from '../registers.js';

const isFenced = ({ mem }: Instr): boolean => mem.ordering === Ordering.SequentiallyConsistent;

export function floatBankRows(on: BankRowsFor): void {
  // One that is only stored is an immediate.
  on(G.FCONSTANT).map([open]);
  on(G.STORE).map([gprBank], { if: isFenced });
}
