// Atomic operations of up to 128 bits. None calls a library.
import { G, type LLT, s32, s64 } from '@gisel/core';
import {
  ATOMIC_UPDATES,
  type Access,
  type Expansion,
  type LegalityRules,
  loadByExchange,
  storeByExchange,
} from '@gisel/core/target';
import { fitsRegister } from './memory.js';
import { CMPXCHG_PAIR } from './opcodes.js';
import { isAddress, isWord } from './types.js';

const isNarrow = (type: LLT): boolean => type.isScalar && type.bits < 32;
const isOneAccess = (access: Access): boolean => fitsRegister(access) && access.isAligned;
const isPair = ({ bits, isAtomic, isAligned }: Access): boolean => bits === 128 && isAtomic && isAligned;

/** The access keeps its size. */
const inWiderRegister: Expansion = (b, mi) => {
  for (let i = 2; i < mi.numOperands; i++) b.convertSource(mi, i, s32, G.ANYEXT);
  b.convertResult(mi, 0, s32, G.TRUNC);
};

const compareExchangePair: Expansion = (b, mi) => {
  const halves = mi.regs(2).flatMap((reg) => b.unmerge(s64, reg));
  const exchange = b.insert(CMPXCHG_PAIR, [s64, s64, mi.reg(1), ...halves]).setMemory(mi.mem);
  b.merge(mi.reg(0), exchange.regs(0, 2));
};

export const atomicLegality: LegalityRules = ({ on }, subtarget) => {
  const whole = { value: isWord, address: isAddress, memory: isOneAccess };
  const narrow = { value: isNarrow, address: isAddress, memory: isOneAccess };
  const pair = { address: isAddress, memory: isPair };
  const bounds = subtarget.has('lse') ? [G.ATOMICRMW_MAX, G.ATOMICRMW_MIN, G.ATOMICRMW_UMAX, G.ATOMICRMW_UMIN] : [];
  const logic = [G.ATOMICRMW_AND, G.ATOMICRMW_OR, G.ATOMICRMW_XOR];

  on(G.LOAD).custom(loadByExchange, pair);
  on(G.STORE).custom(storeByExchange, pair);
  on(G.ATOMIC_CMPXCHG, G.ATOMICRMW_XCHG, G.ATOMICRMW_ADD, G.ATOMICRMW_SUB, ...logic, ...bounds)
    .legal(whole)
    .custom(inWiderRegister, narrow);
  on(G.ATOMIC_CMPXCHG).custom(compareExchangePair, pair);
  on(...ATOMIC_UPDATES).lower(narrow, pair);
};
