// The registers that o32 keeps from the allocator, and the instructions that move, spill and reload the others.
import type { Builder, Opcode, Reg, Subtarget } from '@gisel/core';
import { type RegClass, type RegisterUsage, lazy } from '@gisel/core/target';
import { MIPS } from '../instructions/index.js';
import {
  D64,
  F,
  FCR31,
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
  registers,
} from '../registers.js';
import { fpuMode } from '../subtarget.js';

function reservedRegisters(subtarget: Subtarget): Reg[] {
  const reserved = [ZERO, K0, K1, HWR29, FCR31];
  if (subtarget.has('noabicalls')) reserved.push(GP);
  // An odd double is left out too, since conversions work on its lower half.
  if (subtarget.has('nooddspreg')) for (let n = 1; n < F.length; n += 2) reserved.push(F[n], D64[n]);
  return reserved;
}

type Move = (b: Builder, to: Reg, from: Reg) => void;

const plain =
  (opcode: Opcode): Move =>
  (b, to, from) =>
    b.insert(opcode, [to, from]);

const MOVES: readonly (readonly [to: RegClass, from: RegClass, move: Move])[] = [
  [gpr32, gpr32, (b, to, from) => b.insert(MIPS.OR, [to, from, ZERO])],
  [fgr32, fgr32, plain(MIPS.FMOV_S)],
  [afgr64, afgr64, plain(MIPS.FMOV_D32)],
  [fgr64, fgr64, plain(MIPS.FMOV_D64)],
  [msa128.B, msa128.B, plain(MIPS.MOVE_V)],
  [gpr32, fgr32, plain(MIPS.MFC1)],
  [fgr32, gpr32, plain(MIPS.MTC1)],
  [gpr32, hi32, (b, to) => b.insert(MIPS.MFHI, [to])],
  [gpr32, lo32, (b, to) => b.insert(MIPS.MFLO, [to])],
  [hi32, gpr32, (b, _, from) => b.insert(MIPS.MTHI, [from])],
  [lo32, gpr32, (b, _, from) => b.insert(MIPS.MTLO, [from])],
];

const accesses = lazy(
  () =>
    new Map<RegClass, readonly [store: Opcode, load: Opcode]>([
      [gpr32, [MIPS.SW, MIPS.LW]],
      [fgr32, [MIPS.SWC1, MIPS.LWC1]],
      [afgr64, [MIPS.SDC1, MIPS.LDC1]],
      [fgr64, [MIPS.SDC164, MIPS.LDC164]],
      [acc64, [MIPS.STORE_ACC64, MIPS.LOAD_ACC64]],
      [msa128.B, [MIPS.ST_B, MIPS.LD_B]],
      [msa128.H, [MIPS.ST_H, MIPS.LD_H]],
      [msa128.W, [MIPS.ST_W, MIPS.LD_W]],
      [msa128.D, [MIPS.ST_D, MIPS.LD_D]],
    ]),
);

export function accessesOf(b: Builder, regClass: RegClass): readonly [store: Opcode, load: Opcode] {
  const opcodes = accesses().get(regClass);
  if (!opcodes) throw b.fn.error(b.cursor, `cannot spill a register of class ${regClass.name}`);
  return opcodes;
}

export const registerUsage: RegisterUsage = {
  reserved: (fn) => fn.subtarget.get(reservedRegisters),
  constants: [ZERO],
  calleeSaved: (fn) => calleeSaved[fpuMode(fn.subtarget)].preserved,
  copy(b, to, from) {
    const toClass = registers.smallestClassOf(to);
    const fromClass = registers.smallestClassOf(from);
    const row = MOVES.find((each) => each[0] === toClass && each[1] === fromClass);
    row?.[2](b, to, from);
    return row !== undefined;
  },
  spill: (b, reg, regClass, slot) => b.insert(accessesOf(b, regClass)[0], [reg, slot, 0]),
  reload: (b, reg, regClass, slot) => b.insert(accessesOf(b, regClass)[1], [reg, slot, 0]),
};
