// `fabs` and `fneg` change only the sign bit, even of a NaN. Without ABS2008, abs.s and neg.s are arithmetic: they may
// trap on a NaN, or give another. Where that could show, the sign is changed in a general register, except
// under `matchLLVM`.
import { type Builder, type Instr, InstrFlag, type Opcode, type Reg, isVirtual } from '@gisel/core';
import { MIPS } from '../instructions/index.js';
import { gpr32 } from '../registers.js';

type SignChange = (b: Builder, word: Reg) => Reg;
type Finisher = (b: Builder, mi: Instr) => void;

const cleared: SignChange = (b, word) =>
  b.insert(MIPS.SRL, [gpr32, b.insert(MIPS.SLL, [gpr32, word, 1]).reg(0), 1]).reg(0);

const flipped: SignChange = (b, word) =>
  b.insert(MIPS.XOR, [gpr32, word, b.insert(MIPS.LUi, [gpr32, 0x8000]).reg(0)]).reg(0);

/** These treat all NaNs alike. */
const ARITHMETIC = /^(?:FADD|FSUB|FMUL|FDIV|FSQRT|FCMP|CMP|CVT|TRUNC)_/;

function showsNaN(mi: Instr): boolean {
  const { regs, subtarget } = mi.fn;
  if (subtarget.machine.options.matchLLVM || subtarget.has('abs2008') || mi.has(InstrFlag.NoNaNs)) return false;
  const isBlind = ({ opcode }: Instr): boolean => opcode.isDebug || ARITHMETIC.test(opcode.name);
  return mi.fn.isStrictFloat || !isVirtual(mi.reg(0)) || !regs.users(mi.reg(0)).every(isBlind);
}

const ofSingle =
  (change: SignChange): Finisher =>
  (b, mi) => {
    if (!showsNaN(mi)) return;
    b.insert(MIPS.MTC1, [mi.reg(0), change(b, b.insert(MIPS.MFC1, [gpr32, mi.reg(1)]).reg(0))]);
    mi.erase();
  };

const ofDouble =
  (change: SignChange, extractHalf: Opcode, buildPair: Opcode): Finisher =>
  (b, mi) => {
    if (!showsNaN(mi)) return;
    const [low, high] = [0, 1].map((half) => b.insert(extractHalf, [gpr32, mi.reg(1), half]).reg(0));
    b.insert(buildPair, [mi.reg(0), low, change(b, high)]);
    mi.erase();
  };

export const exactSigns: readonly (readonly [Opcode, Finisher])[] = [
  [MIPS.FABS_S, ofSingle(cleared)],
  [MIPS.FNEG_S, ofSingle(flipped)],
  [MIPS.FABS_D32, ofDouble(cleared, MIPS.ExtractElementF64, MIPS.BuildPairF64)],
  [MIPS.FNEG_D32, ofDouble(flipped, MIPS.ExtractElementF64, MIPS.BuildPairF64)],
  [MIPS.FABS_D64, ofDouble(cleared, MIPS.ExtractElementF64_64, MIPS.BuildPairF64_64)],
  [MIPS.FNEG_D64, ofDouble(flipped, MIPS.ExtractElementF64_64, MIPS.BuildPairF64_64)],
];
