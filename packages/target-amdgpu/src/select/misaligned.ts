// A pair of SGPRs starts at an even register, and a longer tuple at a multiple of four. A part of a tuple that starts
// elsewhere, such as the second three of six words, is no register, and is moved word by word.
import { type Builder, type Instr, Pseudo, type Reg, RegFlag } from '@gisel/core';
import type { SubRegIndex } from '@gisel/core/target';
import { RC } from '../register-classes.js';
import { SGPRS, sub } from '../registers.js';
import { copyPart, isSgpr, join } from './common.js';

export const isMisaligned = (b: Builder, whole: Reg, { offset, bits }: SubRegIndex): boolean =>
  bits > 32 && (offset / 32) % SGPRS.alignment(bits / 32) !== 0 && isSgpr(b.fn, whole);

export function copyByWords(b: Builder, dst: Reg, whole: Reg, { offset, bits }: SubRegIndex): void {
  const word = (_: unknown, i: number): Reg => copyPart(b, RC.sreg_32, whole, sub(offset / 32 + i));
  join(b, dst, Array.from({ length: bits / 32 }, word));
}

/** Selection makes a REG_SEQUENCE of such parts, as in llc. This mends it afterwards. */
export function joinByWords(b: Builder, mi: Instr): void {
  const whole = mi.reg(0);
  let isSound = true;
  for (let i = 2; i < mi.numOperands; i += 2) isSound &&= !isMisaligned(b, whole, mi.object(i, 'sub-register'));
  if (isSound) return;
  const operands: (Reg | SubRegIndex)[] = [whole];
  for (let i = 1; i < mi.numOperands; i += 2) {
    if (mi.hasRegFlag(i, RegFlag.Undef)) continue;
    const { offset, bits } = mi.object(i + 1, 'sub-register');
    for (let k = 0; k < bits / 32; k++) {
      operands.push(bits === 32 ? mi.reg(i) : copyPart(b, RC.sreg_32, mi.reg(i), sub(k)), sub(offset / 32 + k));
    }
  }
  b.insert(Pseudo.REG_SEQUENCE, operands);
  mi.erase();
}
