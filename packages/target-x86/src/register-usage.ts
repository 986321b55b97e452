// What allocators may use.
import type { Reg } from '@gisel/core';
import type { RegisterUsage } from '@gisel/core/target';
import { moves } from './moves.js';
import { R64, RBP, RBX, RIP, registers } from './registers.js';

const RESERVED = [RIP];
export const CALLEE_SAVED: readonly Reg[] = [RBP, R64[15], R64[14], R64[13], R64[12], RBX];

export const preserved = registers.addMask('csr_64', CALLEE_SAVED);

export const registerUsage: RegisterUsage = {
  reserved: () => RESERVED,
  reservesOverlaps: true,
  // What is computed from it is an address that the linker fills in.
  constants: RESERVED,
  calleeSaved: () => CALLEE_SAVED,
  spillSize: 4,
  favoursLongRanges: true,
  ...moves,
};
