// Atomic operations. Every locked instruction orders all memory, so only stores and fences look at their ordering.
import { G, type LLT, s32, s64 } from '@gisel/core';
import {
  ATOMIC_UPDATES,
  type Access,
  type Expansion,
  type LegalityRules,
  generic,
  loadByExchange,
  storeByExchange,
  updateInLoop,
} from '@gisel/core/target';
import { instructions } from '../instructions/index.js';
import { isOneAccess } from './memory.js';
import { isAddress, isWord } from './types.js';

/** The halves that it found and whether it stored, from the halves that it expects and those that it stores. */
export const CMPXCHG_PAIR = instructions.addRow(
  'G_X86_CMPXCHG_PAIR',
  generic('value value success = address value value value value', 'load', 'store'),
);

const isNarrow = (type: LLT): boolean => type.isScalar && type.bits < 32;
const isPair = ({ bits, isAtomic, isAligned }: Access): boolean => bits === 128 && isAtomic && isAligned;

/** The access keeps its size. */
const inWiderRegister: Expansion = (b, mi) => {
  for (let i = mi.numDefs + 1; i < mi.numOperands; i++) b.convertSource(mi, i, s32, G.ANYEXT);
  if (b.fn.regs.useCount(mi.reg(0)) === 0) mi.setReg(0, b.regOf(s32));
  else b.convertResult(mi, 0, s32, G.TRUNC);
};

const withWiderSuccess: Expansion = (b, mi) => b.convertResult(mi, 1, s32, G.TRUNC);

/** Locked logic does not tell what it found. */
const lockedLogic: Expansion = (b, mi) => {
  if (b.fn.regs.useCount(mi.reg(0)) > 0) updateInLoop(b, mi);
  else if (isNarrow(mi.type(0))) inWiderRegister(b, mi);
  else b.keep();
};

const compareExchangePair: Expansion = (b, mi) => {
  const [address, ...values] = mi.regs(mi.numDefs);
  const halves = values.flatMap((reg) => b.unmerge(s64, reg));
  const exchange = b.insert(CMPXCHG_PAIR, [s64, s64, s32, address, ...halves]).setMemory(mi.mem);
  b.merge(mi.reg(0), exchange.regs(0, 2));
  if (mi.numDefs === 2) b.resize(G.ZEXT, mi.reg(1), exchange.reg(2));
};

export const atomicLegality: LegalityRules = ({ on }, subtarget) => {
  const whole = { value: isWord, address: isAddress, memory: isOneAccess };
  const narrow = { value: isNarrow, address: isAddress, memory: isOneAccess };
  const pair = subtarget.has('cx16') && { address: isAddress, memory: isPair };

  on(G.LOAD).custom(loadByExchange, pair);
  on(G.STORE).custom(storeByExchange, pair);
  on(G.ATOMIC_CMPXCHG_WITH_SUCCESS)
    .legal({ ...whole, success: s32 })
    .custom(withWiderSuccess, whole);
  on(G.ATOMIC_CMPXCHG, G.ATOMICRMW_XCHG, G.ATOMICRMW_ADD, G.ATOMICRMW_SUB).legal(whole).custom(inWiderRegister, narrow);
  on(G.ATOMIC_CMPXCHG_WITH_SUCCESS).custom(inWiderRegister, narrow).custom(compareExchangePair, pair);
  on(G.ATOMIC_CMPXCHG).custom(compareExchangePair, pair);
  on(G.ATOMICRMW_AND, G.ATOMICRMW_OR, G.ATOMICRMW_XOR).custom(lockedLogic, whole, narrow);
  on(...ATOMIC_UPDATES).lower(narrow, pair);
};
