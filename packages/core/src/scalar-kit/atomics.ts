// Atomic loads and stores of a size that only an exchange accesses at once, such as two words.
import type { Expansion } from '../contracts/rewriter.js';
import { G } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import { LLT } from '../ir/llt.js';
import { MemFlag, type MemOperand } from '../ir/memory.js';

const asUpdate = ({ mem }: Instr): MemOperand => mem.with({ flags: mem.flags | MemFlag.Load | MemFlag.Store });

/** It stores what it expects, so it changes nothing. */
export const loadByExchange: Expansion = (b, mi) => {
  const type = LLT.scalar(mi.mem.bits);
  const zero = b.constant(type, 0);
  const exchange = b.insert(G.ATOMIC_CMPXCHG, [type, mi.reg(1), zero, zero]).setMemory(asUpdate(mi));
  b.cast(mi.reg(0), exchange.reg(0));
};

export const storeByExchange: Expansion = (b, mi) => {
  const type = LLT.scalar(mi.mem.bits);
  b.insert(G.ATOMICRMW_XCHG, [type, mi.reg(1), b.cast(type, mi.reg(0))]).setMemory(asUpdate(mi));
};
