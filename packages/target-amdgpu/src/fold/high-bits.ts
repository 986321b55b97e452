// An AND with 0xffff does nothing after a 16-bit instruction that zeroes the high half of its register.
import type { Instr } from '@gisel/core';
import { Op, formOf } from '../instructions/index.js';
import type { Folder } from './folder.js';

export function dropMaskOfLowHalf(f: Folder, mi: Instr): boolean {
  if (mi.opcode !== Op.V_AND_B32_e32 && mi.opcode !== Op.V_AND_B32_e64) return false;
  const def = f.numberAt(mi, 1) === 0xffffn ? f.regs.def(mi.reg(2)) : undefined;
  const form = def && formOf(def.opcode);
  // These forms may leave part of the register, or some of its lanes, as they were.
  if (!form || form.encoding === 'sdwa' || form.encoding === 'dpp') return false;
  const { zeroesHighUntil } = form.row;
  if (zeroesHighUntil === undefined || f.gpu.gen > zeroesHighUntil || !f.canBypass(mi, 2)) return false;
  f.bypass(mi, 2);
  return true;
}
