// The instructions that core may drop where a value is in its place already.
import type { Moves } from '@gisel/core/target';
import { D, X } from '../registers.js';

// prettier-ignore
export const moves: Moves = {
  registers: [...X, ...D],
  moves: {
    MOVWi: { kind: 'constant', bits: 32 }, MOVXi: { kind: 'constant', bits: 64 },
    MOVWr: { kind: 'copy', bits: 32, source: 1 }, LDRWui: { kind: 'reload', bits: 32 }, STRWui: { kind: 'spill', bits: 32, source: 0 },
    MOVXr: { kind: 'copy', bits: 64, source: 1 }, LDRXui: { kind: 'reload', bits: 64 }, STRXui: { kind: 'spill', bits: 64, source: 0 },
    FMOVD: { kind: 'copy', bits: 64, source: 1 }, LDRDui: { kind: 'reload', bits: 64 }, STRDui: { kind: 'spill', bits: 64, source: 0 },
  },
};
