// Banks for a processor that keeps integers and pointers in one set of registers, and floats in another or in the same.
import { type BankRowsFor, type BankRules, open } from '../contracts/bank-rules.js';
import { G, sharedOpcodes } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { RegBank } from '../ir/register-file.js';

/** What only moves a value goes where the floats are, if it meets any. */
export function scalarBanks(integer: RegBank, float: RegBank = integer): BankRules {
  return {
    open: { precedence: [float, integer], fallback: () => integer },
    rows: (on) => scalarBankRows(on, integer, float),
  };
}

const movesWholeScalar = (mi: Instr): boolean => mi.type(0).isScalar && mi.mem.bits === mi.type(0).bits;

function scalarBankRows(on: BankRowsFor, integer: RegBank, float: RegBank): void {
  on(G.LOAD, G.STORE).map([open, integer], { if: movesWholeScalar });
  on(G.SELECT).map([open, integer, open]);
  on(G.IMPLICIT_DEF, G.FREEZE, G.ARITH_FENCE, G.PHI).map([open]);
  on(G.FCMP, G.IS_FPCLASS, G.FPTOSI, G.FPTOUI, G.FPTOSI_SAT, G.FPTOUI_SAT).map([integer, float]);
  on(G.LROUND, G.LLROUND, G.INTRINSIC_LRINT, G.INTRINSIC_LLRINT).map([integer, float]);
  on(G.SITOFP, G.UITOFP).map([float, integer]);
  on(G.FPOWI, G.FLDEXP, G.STRICT_FLDEXP).map([float, float, integer]);
  on(G.FFREXP).map([float, integer, float]);
  on(G.FCONSTANT, G.FPEXT, G.FPTRUNC, ...sharedOpcodes.slice(G.FADD.id, G.STRICT_FLDEXP.id)).map([float]);
  // Hints come before G_SELECT, and stay where their sources are.
  on(...sharedOpcodes.slice(G.CONSTANT.id, G.PHI.id), ...sharedOpcodes.slice(G.SELECT.id)).map([integer]);
}
