// The registers that o32 keeps from the allocator, and the instructions that move, spill and reload the others.
import type { Reg, Subtarget } from '@gisel/core';
import { type MoveTables, type RegisterUsage, scalarMoves } from '@gisel/core/target';
import { MIPS } from './instructions/index.js';
import {
  D64,
  F,
  FCR31,
  A0,
  A1,
  GP,
  HWR29,
  K0,
  K1,
  ZERO,
  acc64,
  afgr64,
  calleeSaved,
  fgr32,
  fgr64,
  gpr32,
  hi32,
  lo32,
  msa128,
} from './registers.js';
import { fpuMode } from './subtarget.js';

function reservedRegisters(subtarget: Subtarget): Reg[] {
  const reserved = [ZERO, K0, K1, HWR29, FCR31];
  if (subtarget.has('noabicalls')) reserved.push(GP);
  // An odd double is left out too, since conversions work on its lower half.
  if (subtarget.has('nooddspreg')) for (let n = 1; n < F.length; n += 2) reserved.push(F[n], D64[n]);
  return reserved;
}

const copies: MoveTables['copies'] = [
  [gpr32, gpr32, (b, to, from) => b.insert(MIPS.OR, [to, from, ZERO])],
  [fgr32, fgr32, MIPS.FMOV_S],
  [afgr64, afgr64, MIPS.FMOV_D32],
  [fgr64, fgr64, MIPS.FMOV_D64],
  [msa128.B, msa128.B, MIPS.MOVE_V],
  [gpr32, fgr32, MIPS.MFC1],
  [fgr32, gpr32, MIPS.MTC1],
  [gpr32, hi32, (b, to) => b.insert(MIPS.MFHI, [to])],
  [gpr32, lo32, (b, to) => b.insert(MIPS.MFLO, [to])],
  [hi32, gpr32, (b, _, from) => b.insert(MIPS.MTHI, [from])],
  [lo32, gpr32, (b, _, from) => b.insert(MIPS.MTLO, [from])],
];

const spills: MoveTables['spills'] = [
  [gpr32, MIPS.SW, MIPS.LW],
  [fgr32, MIPS.SWC1, MIPS.LWC1],
  [afgr64, MIPS.SDC1, MIPS.LDC1],
  [fgr64, MIPS.SDC164, MIPS.LDC164],
  [acc64, MIPS.STORE_ACC64, MIPS.LOAD_ACC64],
  [msa128.B, MIPS.ST_B, MIPS.LD_B],
  [msa128.H, MIPS.ST_H, MIPS.LD_H],
  [msa128.W, MIPS.ST_W, MIPS.LD_W],
  [msa128.D, MIPS.ST_D, MIPS.LD_D],
];

export const registerUsage: RegisterUsage = {
  reserved: (fn) => fn.subtarget.get(reservedRegisters),
  constants: [ZERO],
  exceptionRegisters: [A0, A1],
  calleeSaved: (fn) => calleeSaved[fpuMode(fn.subtarget)].preserved,
  ...scalarMoves({ copies, spills }),
};
