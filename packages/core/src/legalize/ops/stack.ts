// The stack pointer and variable arguments. The stack grows downwards.
import { frameAttributes } from '../../contracts/frame-attributes.js';
import type { Expansion, Rewriter } from '../../contracts/rewriter.js';
import { G } from '../../ir/generic-opcodes.js';
import { LLT, s8 } from '../../ir/llt.js';
import { MemFlag, MemOperand } from '../../ir/memory.js';
import { IntPredicate } from '../../ir/predicate.js';
import type { Reg } from '../../ir/register.js';
import { alignUp, alignmentAt } from '../../support/math.js';
import { type Family, recipes } from '../recipe.js';
import { truncated, zeroExtended } from './uniform.js';

/** G_DYN_STACKALLOC, G_STACKSAVE and G_STACKRESTORE, as moves from and to the register. */
export function throughStackPointer(stackPointer: Reg): Expansion {
  return (b, mi) => {
    if (mi.opcode === G.STACKSAVE) b.copy(mi.reg(0), stackPointer);
    else if (mi.opcode === G.STACKRESTORE) b.copy(stackPointer, mi.reg(0));
    else {
      const pointer = mi.type(0);
      const integer = LLT.scalar(pointer.bits);
      const start = b.cast(integer, b.copy(pointer, stackPointer));
      const lowered = b.sub(integer, start, mi.reg(1));
      const end = mi.imm(2) > 1 ? b.withConstant(G.AND, lowered, -mi.imm(2)) : lowered;
      const top = b.cast(pointer, end);
      const { probeInterval } = b.fn.get(frameAttributes);
      if (probeInterval === undefined) b.copy(stackPointer, top);
      else {
        b.loop(mi, [start], ([reached]) => {
          probeAt(b, stackPointer, b.cast(pointer, reached));
          const again = b.test(IntPredicate.ugt, b.sub(integer, reached, end), BigInt(probeInterval));
          return { next: [b.withConstant(G.ADD, reached, -probeInterval)], again };
        });
        probeAt(b, stackPointer, top);
      }
      b.copy(mi.reg(0), top);
    }
  };
}

function probeAt(b: Rewriter, stackPointer: Reg, address: Reg): void {
  b.copy(stackPointer, address);
  b.load(s8, address, plain(MemFlag.Load | MemFlag.Volatile, s8, 1));
}

const plain = (flags: number, type: LLT, baseAlign: number): MemOperand => new MemOperand({ flags, type, baseAlign });

const loadPointer = (b: Rewriter, address: Reg): Reg => {
  const pointer = b.typeOf(address);
  return b.load(pointer, address, plain(MemFlag.Load, pointer, pointer.bytes));
};

/** The expansions here take a `va_list` to be a pointer to the next of some pointer-sized slots. */
export const copyArgumentPointer: Expansion = (b, mi) =>
  b.store(loadPointer(b, mi.reg(2)), mi.reg(1), plain(MemFlag.Store, mi.type(1), mi.type(1).bytes));

const lowerNextArgument: Expansion = (b, mi) => {
  const [result, list] = mi.regs(0, 2);
  const [type, pointer] = [mi.type(0), mi.type(1)];
  const slot = pointer.bytes;
  const align = Math.max(slot, Math.min(mi.imm(2), b.fn.frame.stackAlign));
  let next = loadPointer(b, list);
  if (align > slot)
    next = b.binary(G.PTRMASK, pointer, b.offsetPointer(next, align - 1), b.constant(LLT.scalar(pointer.bits), -align));
  b.store(b.offsetPointer(next, alignUp(type.bytes, slot)), list, plain(MemFlag.Store, pointer, slot));
  const gap = b.isBigEndian ? Math.max(0, slot - type.bytes) : 0;
  b.load(result, b.offsetPointer(next, gap), plain(MemFlag.Load, type, alignmentAt(align, gap)));
};

export const stack: Family = [
  recipes([G.DYN_STACKALLOC], { widen: { size: zeroExtended }, narrow: { size: truncated } }),
  recipes([G.VAARG], { lower: lowerNextArgument }),
];
