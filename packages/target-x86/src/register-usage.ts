// What allocators may use.
import type { RegisterUsage } from '@gisel/core/target';
import { moves } from './moves.js';
import { R64, RBP, RBX, RIP, registers } from './registers.js';

const RESERVED = [RIP];
const CALLEE_SAVED = [RBP, R64[15], R64[14], R64[13], R64[12], RBX];

export const preserved = registers.addMask('csr_64', CALLEE_SAVED);

export const registerUsage: RegisterUsage = {
  reserved: () => RESERVED,
  reservesOverlaps: true,
  // What is computed from it is an address that the linker fills in.
  constants: RESERVED,
  calleeSaved: () => CALLEE_SAVED,
  spillSize: Number((globalThis as any).process.env.SS ?? 4),
  ...moves,
};
