// The unnamed arguments of a variadic function. Those that came in registers are stored right below those on the stack,
// so that a `va_list` is just a pointer.
import type { Builder } from '../ir/builder.js';
import type { FrameObject } from '../ir/frame.js';
import type { Instr } from '../ir/instr.js';
import { LLT } from '../ir/llt.js';
import { MemFlag, MemOperand } from '../ir/memory.js';
import type { Reg } from '../ir/register.js';
import type { Expansion } from '../contracts/rewriter.js';

/** The unnamed arguments begin `start` bytes from the stack pointer on entry, and the first of them are in `regs`. */
export function storeVariadicRegisters(b: Builder, regs: readonly Reg[], start: number): void {
  const { entry, frame, machine } = b.fn;
  const pointer = machine.dataLayout.allocaPointer;
  const word = LLT.scalar(pointer.bits);
  frame.createFixedObject(word.bytes, start, 'immutable');
  regs.forEach((reg, i) => {
    entry.addLiveIn(reg);
    const value = b.copy(word, reg);
    const home = frame.createFixedObject(word.bytes, start + i * word.bytes, 'mutable');
    const access = new MemOperand({ flags: MemFlag.Store, type: word, baseAlign: word.bytes, base: home });
    b.store(value, b.frameIndex(pointer, home), access);
  });
}

/**
 * Where the unnamed arguments start. MIR does not record it, so it is read off the frame: it is the object that shares
 * its place with a register's home, or else the highest.
 */
export function variadicArea(vaStart: Instr): FrameObject {
  const byOffset = vaStart.fn.frame.fixed
    .filter(({ size }) => size > 0)
    .sort((a, b) => a.offset - b.offset || Number(b.immutable) - Number(a.immutable));
  const area = byOffset.find(({ offset }, i) => byOffset.at(i + 1)?.offset === offset) ?? byOffset.at(-1);
  if (!area) throw vaStart.fn.error(vaStart, 'va_start is used in a function that is not variadic');
  return area;
}

export const startVariadic: Expansion = (b, mi) => {
  const type = mi.type(0);
  const access = new MemOperand({ flags: MemFlag.Store, type, baseAlign: type.bytes });
  b.store(b.frameIndex(type, variadicArea(mi)), mi.reg(0), access);
};
