// Variadic arguments: what a convention's `va_arg` needs, and G_VASTART for a `va_list` that is a pointer.
import type { CallValue, ValuePart } from '../contracts/call-lowering.js';
import type { Expansion } from '../contracts/rewriter.js';
import type { Builder } from '../ir/builder.js';
import type { FrameObject } from '../ir/frame.js';
import type { Instr } from '../ir/instr.js';
import { MemFlag, MemOperand } from '../ir/memory.js';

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

/** What `va_arg` reads, as the argument that a caller passed. */
export const asArgument = (part: ValuePart): CallValue => ({ parts: [part], size: part.type.bytes, align: 1 });

export const unsupportedVaArg = ({ fn, position }: Builder, { type }: ValuePart): Error =>
  fn.module.source.error(position, `'va_arg' of ${type.toString()} is not supported: the ABI has no such type`);
