// Atomic operations. The hardware has the integer ones on one or two words; the rest loop around a compare-and-exchange.
import { G, type Instr, LLT, s32, s64 } from '@gisel/core';
import { ATOMIC_UPDATES, type Rewriter, type RuleBook, atomicWithin, updateAlone } from '@gisel/core/target';
import { AddressSpace, Pointer } from '../address-spaces.js';
import type { Gpu } from '../gpu.js';
import { AG } from '../instructions/generic.js';
import { isGlobal } from './access.js';

const WORDS = [s32, s64];
const SHARED = [Pointer.local, Pointer.region];

const isVectorMemory = ({ addressSpace }: LLT): boolean => isGlobal(addressSpace) || addressSpace === AddressSpace.Flat;

export function atomicRules({ on }: RuleBook, gpu: Gpu): void {
  on(G.FENCE).legal();
  on(G.ATOMIC_CMPXCHG_WITH_SUCCESS).lower();
  on(G.ATOMIC_CMPXCHG, G.ATOMICRMW_XCHG).bitcast('value', ({ value }) => LLT.scalar(value.bits), {
    value: ({ isScalar }) => !isScalar,
  });
  // No other lane can see private memory.
  on(G.ATOMIC_CMPXCHG, ...ATOMIC_UPDATES).custom(updateAlone, { address: Pointer.private });
  on(G.ATOMIC_CMPXCHG)
    .legal({ value: WORDS, address: SHARED })
    .custom(exchangeWithPair, { value: WORDS, address: isVectorMemory });
  // prettier-ignore
  on(
    G.ATOMICRMW_XCHG, G.ATOMICRMW_ADD, G.ATOMICRMW_SUB, G.ATOMICRMW_AND, G.ATOMICRMW_OR, G.ATOMICRMW_XOR, G.ATOMICRMW_MAX,
    G.ATOMICRMW_MIN, G.ATOMICRMW_UMAX, G.ATOMICRMW_UMIN, G.ATOMICRMW_UINC_WRAP, G.ATOMICRMW_UDEC_WRAP,
  ).legal({ value: WORDS, address: SHARED }, { value: WORDS, address: isVectorMemory });
  on(G.ATOMICRMW_FADD).legal(gpu.hasLdsFloatAdd && { value: s32, address: SHARED });
  on(G.ATOMICRMW_FMIN, G.ATOMICRMW_FMAX).legal({ value: WORDS, address: Pointer.local });
  on(G.ATOMIC_CMPXCHG, ...ATOMIC_UPDATES).custom(atomicWithin(s32), { value: ({ bits }) => bits < 32 });
  on(...ATOMIC_UPDATES).lower({ value: ({ bits }) => bits <= 64 });
}

function exchangeWithPair(b: Rewriter, mi: Instr): void {
  const [result, address, expected, desired] = mi.regs(0);
  const pair = b.merge(mi.type(0).withLanes(2), [desired, expected]);
  b.insert(AG.ATOMIC_CMPXCHG, [result, address, pair]).setMemory(...mi.memory);
}
