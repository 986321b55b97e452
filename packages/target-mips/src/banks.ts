// Integers and pointers live in the general registers, floats and vectors in the FPU. What only moves a value is open.
import { G, type Instr, type LLT, s32, s64 } from '@gisel/core';
import { type BankRules, leaningTo, open, splitInBank } from '@gisel/core/target';
import { accumulating } from './instructions/generic.js';
import { fprBank as fpr, gprBank as gpr, p0 } from './registers.js';
import { isR6 } from './subtarget.js';

const holdsVector = (mi: Instr): boolean => mi.type(0).isVector;

/** A 64-bit integer takes two registers. */
const split = splitInBank(gpr, s32);

export const banks: BankRules = {
  open: {
    precedence: [fpr, gpr],
    // One FPU register moves 64 bits at once.
    fallback: (type: LLT) => (type.bits > 32 ? fpr : gpr),
  },

  rows(on, subtarget) {
    on(G.ADD, G.SUB, G.MUL, G.SDIV, G.UDIV, G.SREM, G.UREM)
      .map([gpr], { types: { value: s32 } })
      .map([fpr], { if: holdsVector });
    on(G.AND, G.OR, G.XOR, G.SHL, G.LSHR, G.ASHR, G.ROTR, G.SMULH, G.UMULH, G.CTLZ, G.BSWAP, G.ICMP).map([gpr]);
    on(G.SDIVREM, G.UDIVREM, ...Object.values(accumulating)).map([gpr]);
    on(G.CONSTANT, G.FRAME_INDEX, G.GLOBAL_VALUE, G.JUMP_TABLE, G.BLOCK_ADDR, G.CONSTANT_POOL).map([gpr]);
    on(G.PTR_ADD, G.INTTOPTR, G.PTRTOINT, G.ZEXTLOAD, G.SEXTLOAD, G.VASTART).map([gpr]);
    on(G.BRCOND, G.BRINDIRECT, G.BRJT).map([gpr]);
    on(G.ATOMIC_CMPXCHG, G.ATOMICRMW_XCHG, G.ATOMICRMW_ADD, G.ATOMICRMW_SUB).map([gpr]);
    on(G.ATOMICRMW_AND, G.ATOMICRMW_NAND, G.ATOMICRMW_OR, G.ATOMICRMW_XOR).map([gpr]);
    on('llvm.frameaddress', 'llvm.returnaddress', 'llvm.thread.pointer').map([gpr]);

    on(G.FCONSTANT, G.FADD, G.FSUB, G.FMUL, G.FDIV, G.FSQRT, G.FABS, G.FNEG, G.FPEXT, G.FPTRUNC).map([fpr]);
    on(G.FCMP, G.FPTOSI).map([gpr, fpr]);
    on(G.SITOFP).map([fpr, gpr]);

    const anyAlignment = isR6(subtarget);
    const fpuCanAccess = ({ mem }: Instr): boolean => mem.bytes === 4 && (anyAlignment || mem.align >= 4);
    on(G.LOAD, G.STORE)
      .map([open, gpr], { types: { value: s32 }, if: fpuCanAccess })
      .map([gpr], { types: { value: [s32, p0] } })
      .map([open, gpr], { types: { value: s64 }, rewrite: split })
      .map([fpr, gpr], { if: holdsVector });
    on(G.SELECT)
      .map([open, gpr, open], { types: { value: s64 }, rewrite: split })
      .map([open, gpr, open]);
    on(G.IMPLICIT_DEF, G.FREEZE, G.ARITH_FENCE, G.PHI).map([open], { types: { value: s64 }, rewrite: split });
    on(G.IMPLICIT_DEF, G.FREEZE, G.ARITH_FENCE).map([open]);
    on(G.MERGE_VALUES).map([leaningTo(gpr), gpr]);
    on(G.UNMERGE_VALUES).map([gpr, gpr, leaningTo(gpr)], { rewrite: split });
  },
};
