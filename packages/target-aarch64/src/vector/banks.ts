// Vectors live in the float registers. A scalar that goes into or comes out of a lane may be in either bank.
import { G, type Instr, type Opcode } from '@gisel/core';
import { type BankRowsFor, type OperandBanks, open } from '@gisel/core/target';
import { fprBank, gprBank } from '../registers.js';
import { isVectorIntrinsic, intrinsicBanks } from './intrinsics.js';
import { LANEWISE_INTEGER } from './legalize.js';
import { BIT_SELECT, DUP, GET_LANE, SET_LANE, VECTOR_CONSTANT } from './opcodes.js';

// prettier-ignore
const EITHER: readonly Opcode[] = [
  G.ICMP, G.FCMP, G.ZEXT, G.SEXT, G.ANYEXT, G.TRUNC, G.PTRTOINT, G.INTTOPTR,
  G.SITOFP, G.UITOFP, G.FPTOSI, G.FPTOUI, G.FPTOSI_SAT, G.FPTOUI_SAT,
];

// prettier-ignore
const ALWAYS: readonly Opcode[] = [
  VECTOR_CONSTANT, BIT_SELECT, G.SHUFFLE_VECTOR, G.CONCAT_VECTORS, G.EXTRACT_SUBVECTOR, G.TRUNC_SSAT_S, G.TRUNC_SSAT_U,
  G.TRUNC_USAT_U, G.VECREDUCE_ADD, G.VECREDUCE_SMIN, G.VECREDUCE_SMAX, G.VECREDUCE_UMIN, G.VECREDUCE_UMAX,
  G.VECREDUCE_FADD, G.VECREDUCE_FMAX, G.VECREDUCE_FMIN, G.VECREDUCE_FMAXIMUM, G.VECREDUCE_FMINIMUM,
];

const onVector = { if: (mi: Instr): boolean => mi.type(0).isVector };

const bitcastBanks = (mi: Instr): OperandBanks => [0, 1].map((i) => (mi.type(i).isVector ? fprBank : open));

export function vectorBankRows(on: BankRowsFor): void {
  on(G.LOAD, G.STORE).map([fprBank, gprBank], onVector);
  on(...LANEWISE_INTEGER, ...EITHER).map([fprBank], onVector);
  on(...ALWAYS).map([fprBank]);
  on(G.BITCAST).map(bitcastBanks);
  on(DUP).map([fprBank, open]);
  on(GET_LANE).map([open, fprBank]);
  on(SET_LANE).map([fprBank, fprBank, open]);
  on(G.INTRINSIC, G.INTRINSIC_W_SIDE_EFFECTS).map(intrinsicBanks, { if: isVectorIntrinsic });
}
