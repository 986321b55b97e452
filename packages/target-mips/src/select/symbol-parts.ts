// The steps that addresses are put together from.
import { type Builder, type Dst, MemFlag, MemOperand, type Reg, SymbolRef, s32 } from '@gisel/core';
import { globalBase } from '../global-base.js';
import { MIPS } from '../instructions/index.js';
import { Flag } from '../operand-flags.js';
import { gpr32 } from '../registers.js';
import { isPic } from '../subtarget.js';

const GOT_ENTRY = new MemOperand({
  flags: MemFlag.Load,
  type: s32,
  baseAlign: 4,
  base: { kind: 'other', text: 'got' },
});

export function loadHigh(b: Builder, dst: Dst, ref: SymbolRef, flag: string = Flag.high): Reg {
  return b.insert(MIPS.LUi, [dst, ref.withFlag(flag)]).reg(0);
}

export function addLow(b: Builder, dst: Dst, upper: Reg, ref: SymbolRef, flag: string = Flag.low): Reg {
  return b.insert(MIPS.ADDiu, [dst, upper, ref.withFlag(flag)]).reg(0);
}

export function loadFromGot(b: Builder, dst: Dst, entry: SymbolRef): Reg {
  return b
    .insert(MIPS.LW, [dst, gotBase(b), entry])
    .setMemory(GOT_ENTRY)
    .reg(0);
}

/** Static code has the base's absolute address from the linker. */
function gotBase(b: Builder): Reg {
  if (isPic(b.fn.subtarget)) return b.fn.get(globalBase);
  const base = new SymbolRef(b.fn.module.external('__gnu_local_gp'));
  return addLow(b, gpr32, loadHigh(b, gpr32, base), base);
}
