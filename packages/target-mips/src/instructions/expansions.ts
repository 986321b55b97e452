// What MIPS's pseudo-instructions become once they have physical registers.
import { type Opcode, type Reg, RegFlag } from '@gisel/core';
import type { PseudoExpansion, PseudoExpansions } from '@gisel/core/target';
import { MIPS } from './index.js';
import { F, RA, registers } from '../registers.js';
import { isR2 } from '../subtarget.js';

/** The single that a double begins with, or the one after it in a pair. */
const single = (reg: Reg, half = 0): Reg => F[(registers.info(reg).encoding ?? 0) + half];

const returnThroughRa: PseudoExpansion = (b, mi) => {
  const jump = b.insert(MIPS.PseudoReturn, [RA]).setRegFlag(0, RegFlag.Undef);
  for (let i = 0; i < mi.numOperands; i++) jump.addOperandOf(mi, i);
};

const fromAccumulator =
  (move: Opcode): PseudoExpansion =>
  (b, mi) =>
    b.insert(move, [mi.reg(0)]);

const toAccumulator: PseudoExpansion = (b, mi) => {
  b.insert(MIPS.MTLO, [mi.reg(1)]);
  b.insert(MIPS.MTHI, [mi.reg(2)]);
};

/** The integer waits in the register of the result. */
const fromInteger =
  (convert: Opcode): PseudoExpansion =>
  (b, mi) =>
    b.insert(convert, [mi.reg(0), b.insert(MIPS.MTC1, [single(mi.reg(0)), mi.reg(1)]).reg(0)]);

const buildPair =
  (toHighHalf: Opcode): PseudoExpansion =>
  (b, mi) => {
    const pair = mi.reg(0);
    b.insert(MIPS.MTC1, [single(pair), mi.reg(1)]);
    if (isR2(b.fn.subtarget)) b.insert(toHighHalf, [pair, pair, mi.reg(2)]);
    else b.insert(MIPS.MTC1, [single(pair, 1), mi.reg(2)]);
  };

const extractHalf =
  (fromHighHalf: Opcode): PseudoExpansion =>
  (b, mi) =>
    mi.imm(2) === 1 && isR2(b.fn.subtarget)
      ? b.insert(fromHighHalf, [mi.reg(0), mi.reg(1)])
      : b.insert(MIPS.MFC1, [mi.reg(0), single(mi.reg(1), mi.imm(2))]);

const absolute =
  (clearBit: Opcode, sign: number): PseudoExpansion =>
  (b, mi) =>
    b.insert(clearBit, [mi.reg(0), mi.reg(1), sign]);

export const expansions: PseudoExpansions = [
  [MIPS.RetRA, returnThroughRa],
  [MIPS.PseudoMFHI, fromAccumulator(MIPS.MFHI)],
  [MIPS.PseudoMFLO, fromAccumulator(MIPS.MFLO)],
  [MIPS.PseudoMTLOHI, toAccumulator],
  [MIPS.PseudoCVT_S_W, fromInteger(MIPS.CVT_S_W)],
  [MIPS.PseudoCVT_D32_W, fromInteger(MIPS.CVT_D32_W)],
  [MIPS.PseudoCVT_D64_W, fromInteger(MIPS.CVT_D64_W)],
  [MIPS.BuildPairF64, buildPair(MIPS.MTHC1_D32)],
  [MIPS.BuildPairF64_64, buildPair(MIPS.MTHC1_D64)],
  [MIPS.ExtractElementF64, extractHalf(MIPS.MFHC1_D32)],
  [MIPS.ExtractElementF64_64, extractHalf(MIPS.MFHC1_D64)],
  [MIPS.FABS_W, absolute(MIPS.BCLRI_W, 31)],
  [MIPS.FABS_D, absolute(MIPS.BCLRI_D, 63)],
];
