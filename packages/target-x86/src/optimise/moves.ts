// The instructions that core may drop where a value is in its place already.
import type { Moves } from '@gisel/core/target';
import { Address } from '../instructions/row.js';
import { R64, RSP, XMM } from '../registers.js';

/** A spill's register follows its address. */
const STORED = Address.Length;

// prettier-ignore
export const moves: Moves = {
  registers: [...R64.filter((reg) => reg !== RSP), ...XMM],
  moves: {
    MOVL_ri: { kind: 'constant', bits: 32 }, MOVL_ri_64: { kind: 'constant', bits: 32 },
    MOVQ_ri: { kind: 'constant', bits: 64 }, MOVABSQ_ri: { kind: 'long constant', bits: 64 },
    MOVL_rr: { kind: 'copy', bits: 32, source: 1 }, MOVL_rm: { kind: 'reload', bits: 32 }, MOVL_mr: { kind: 'spill', bits: 32, source: STORED },
    MOVQ_rr: { kind: 'copy', bits: 64, source: 1 }, MOVQ_rm: { kind: 'reload', bits: 64 }, MOVQ_mr: { kind: 'spill', bits: 64, source: STORED },
    MOVAPS_xx: { kind: 'copy', bits: 128, source: 1 }, MOVAPS_xm: { kind: 'reload', bits: 128 }, MOVAPS_mx: { kind: 'spill', bits: 128, source: STORED },
  },
  clears: (mi) => mi.opcode.name === 'XORL_rr' && mi.reg(1) === mi.reg(2),
};
