import { G, type Instr, Ordering } from '@gisel/core';
import { type BankRowsFor, open } from '@gisel/core/target';
import { gprBank, vectorBank } from '../registers.js';
import { JOIN_HALVES, SPLIT_HALVES } from './passing.js';

const isFenced = ({ mem }: Instr): boolean => mem.ordering === Ordering.SequentiallyConsistent;

export function floatBankRows(on: BankRowsFor): void {
  // One that is only stored is an immediate.
  on(G.FCONSTANT).map([open]);
  on(G.STORE).map([gprBank], { if: isFenced });
  on(JOIN_HALVES).map([vectorBank, gprBank]);
  on(SPLIT_HALVES).map([gprBank, gprBank, vectorBank]);
}
