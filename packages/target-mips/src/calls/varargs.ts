// The unnamed arguments of a variadic function. Those that came in registers are stored in their homes, right below
// those on the stack, so that a `va_list` is just a pointer.
import { type Builder, type FrameObject, type Instr, MemFlag, MemOperand, s32 } from '@gisel/core';
import type { ArgumentLayout } from '@gisel/core/target';
import { A0, A1, A2, A3, p0 } from '../registers.js';

export const WORD = 4;
export const ARGUMENT_REGS = [A0, A1, A2, A3];
/** The caller leaves room for the argument registers, whether they are used or not. */
export const HOME_SIZE = WORD * ARGUMENT_REGS.length;

export function receiveVariadic(b: Builder, { end }: ArgumentLayout): void {
  const { fn } = b;
  fn.frame.createFixedObject(WORD, end, true);
  for (let offset = end; offset < HOME_SIZE; offset += WORD) {
    const reg = ARGUMENT_REGS[offset / WORD];
    fn.entry.addLiveIn(reg);
    const value = b.copy(s32, reg);
    const home = fn.frame.createFixedObject(WORD, offset, false);
    b.store(
      value,
      b.frameIndex(p0, home),
      new MemOperand({ flags: MemFlag.Store, type: s32, baseAlign: WORD, base: home }),
    );
  }
}

/**
 * Where the unnamed arguments start. MIR does not record it, so it is read off the frame: it is the object that shares
 * its place with a register's home, or else the highest.
 */
export function varargsArea(vaStart: Instr): FrameObject {
  const byOffset = vaStart.fn.frame.fixed.toSorted((a, b) => a.offset - b.offset);
  const area = byOffset.find(({ offset }, i) => byOffset.at(i + 1)?.offset === offset) ?? byOffset.at(-1);
  if (!area) throw vaStart.fn.error(vaStart, 'va_start is used in a function that is not variadic');
  return area;
}
