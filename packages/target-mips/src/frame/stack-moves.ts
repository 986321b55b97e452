// Moves that have no instruction of their own and go through the frame. They are expanded just before its layout.
import {
  Builder,
  type FrameObject,
  type Instr,
  LLT,
  type MachineFunction,
  MemFlag,
  MemOperand,
  type Opcode,
  type Reg,
} from '@gisel/core';
import { MIPS } from '../instructions/index.js';
import { gpr32 } from '../registers.js';
import { fpuMode, isFp64, isR2 } from '../subtarget.js';

const WORD = 4;
const DOUBLE_MOVES = [MIPS.BuildPairF64, MIPS.BuildPairF64_64, MIPS.ExtractElementF64, MIPS.ExtractElementF64_64];

/** Without mthc1, fpxx code cannot name the upper half of a double. The fp64a ABI avoids it too. */
function doublesGoThroughMemory({ subtarget }: MachineFunction): boolean {
  const mode = fpuMode(subtarget);
  return mode === 'fpxx' ? !isR2(subtarget) : mode === 'fp64' && subtarget.has('nooddspreg');
}

const transferSlot = (fn: MachineFunction): FrameObject => fn.frame.createObject(2 * WORD, 2 * WORD);

export function expandStackMoves(fn: MachineFunction): void {
  const b = new Builder(fn);
  const withDoubles = doublesGoThroughMemory(fn) && fn.mayContainAny(DOUBLE_MOVES);
  if (!withDoubles && !fn.mayContain(MIPS.STORE_ACC64) && !fn.mayContain(MIPS.LOAD_ACC64)) return;
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let mi = block.first; mi; mi = mi.next) {
      if (expandAccumulator(b, mi) || (withDoubles && expandDouble(b, mi))) mi.erase();
    }
  }
}

function expandAccumulator(b: Builder, mi: Instr): boolean {
  if (mi.opcode !== MIPS.STORE_ACC64 && mi.opcode !== MIPS.LOAD_ACC64) return false;
  const slot = mi.object(1, 'frame-object');
  b.before(mi);
  for (const [offset, read, write] of [
    [0, MIPS.MFLO, MIPS.MTLO],
    [WORD, MIPS.MFHI, MIPS.MTHI],
  ] as const) {
    if (mi.opcode === MIPS.STORE_ACC64) access(b, MIPS.SW, b.insert(read, [gpr32]).reg(0), slot, offset, WORD);
    else b.insert(write, [access(b, MIPS.LW, b.regOf(gpr32), slot, offset, WORD)]);
  }
  return true;
}

function expandDouble(b: Builder, mi: Instr): boolean {
  const builds = mi.opcode === MIPS.BuildPairF64 || mi.opcode === MIPS.BuildPairF64_64;
  if (!builds && mi.opcode !== MIPS.ExtractElementF64 && mi.opcode !== MIPS.ExtractElementF64_64) return false;
  const { fn } = b.before(mi);
  const slot = fn.get(transferSlot);
  const [store, load] = isFp64(fn.subtarget) ? [MIPS.SDC164, MIPS.LDC164] : [MIPS.SDC1, MIPS.LDC1];
  // Big-endian memory holds the high half first.
  const swap = Number(fn.machine.dataLayout.isBigEndian);
  if (builds) {
    for (const word of [0, 1]) access(b, MIPS.SW, mi.reg(1 + (word ^ swap)), slot, word * WORD, WORD);
    access(b, load, mi.reg(0), slot, 0, 2 * WORD);
  } else {
    access(b, store, mi.reg(1), slot, 0, 2 * WORD);
    access(b, MIPS.LW, mi.reg(0), slot, (mi.imm(2) ^ swap) * WORD, WORD);
  }
  return true;
}

function access(b: Builder, opcode: Opcode, reg: Reg, base: FrameObject, offset: number, bytes: number): Reg {
  const flags = opcode.mayLoad ? MemFlag.Load : MemFlag.Store;
  const memory = new MemOperand({ flags, type: LLT.scalar(8 * bytes), baseAlign: base.align, base, offset });
  return b.insert(opcode, [reg, base, offset]).setMemory(memory).reg(0);
}
