// Loads, stores and atomics. Before release 6 only words can be unaligned, by way of lwl, lwr, swl and swr.
import { G, type Instr, LLT, type MemOperand, type Reg, s1, s32, s64 } from '@gisel/core';
import { type Access, type Query, type Rewriter, type RuleBook, ceilPowerOf2, isPowerOf2 } from '@gisel/core/target';
import { p0 } from '../registers.js';

export function memoryRules({ on }: RuleBook, anyAlignment: boolean, hasFpu: boolean): void {
  const fitsHardware = ({ bits, isAligned, isAtomic }: Access): boolean => {
    if (isAtomic) return isAligned && bits <= 32;
    return bits >= 8 && isPowerOf2(bits) && (isAligned || anyAlignment || bits === 32);
  };
  const isOdd = ({ value, memory }: Query<'value'>): boolean =>
    value.isScalar && value !== s1 && value.bits <= 64 && memory.bits > 8 && !memory.isAtomic && !fitsHardware(memory);

  on(G.LOAD, G.STORE, G.SEXTLOAD, G.ZEXTLOAD).legal({ value: [s32, p0], address: p0, memory: fitsHardware });
  on(G.LOAD, G.STORE).legal(
    hasFpu && {
      value: s64,
      address: p0,
      memory: (access) => access.bits === 64 && fitsHardware(access),
    },
  );
  // Loads of up to a word rely on zeros filling the last byte. `loadInTwo` does not, so as in llc longer stores skip them.
  const needsFilling = ({ bits }: Access): boolean => bits % 8 !== 0 && bits < 32;
  on(G.STORE).custom(storeInTwo, (query) => isOdd(query) && !needsFilling(query.memory));
  on(G.LOAD)
    .custom(loadInTwo, (query) => isOdd(query) && query.memory.bits > 32)
    .custom(loadWholeWord, (query) => isOdd(query) && query.memory.align >= 2 && query.memory.bits > 16);
  // prettier-ignore
  on(G.ATOMIC_CMPXCHG, G.ATOMICRMW_XCHG, G.ATOMICRMW_ADD, G.ATOMICRMW_SUB, G.ATOMICRMW_AND, G.ATOMICRMW_NAND, G.ATOMICRMW_OR, G.ATOMICRMW_XOR)
    .legal({ value: s32, address: p0, memory: ({ isAligned }) => isAligned });
}

/** The accesses and addresses of the low and the high bits. The low ones are the larger part in either byte order. */
function placesOf(b: Rewriter, mi: Instr): { address: Reg; access: MemOperand }[] {
  const { mem } = mi;
  const low = LLT.scalar(ceilPowerOf2(mem.bits) / 2);
  const high = LLT.scalar(8 * mem.bytes - low.bits);
  const offsets = b.isBigEndian ? [high.bytes, 0] : [0, low.bytes];
  return [low, high].map((type, i) => ({
    address: b.offsetPointer(mi.reg(1), offsets[i]),
    access: mem.slice(offsets[i], type),
  }));
}

function storeInTwo(b: Rewriter, mi: Instr): void {
  const type = mi.mem.bits <= 32 ? s32 : s64;
  const value = mi.type(0) === type ? mi.reg(0) : b.resize(G.ANYEXT, type, mi.reg(0));
  const [low, high] = placesOf(b, mi);
  const words = type === s64 ? b.unmerge(s32, value) : undefined;
  b.store(words?.[0] ?? value, low.address, low.access);
  b.store(words?.[1] ?? b.withConstant(G.LSHR, value, low.access.bits), high.address, high.access);
}

function loadInTwo(b: Rewriter, mi: Instr): void {
  const words = placesOf(b, mi).map(({ address, access }) => b.load(s32, address, access));
  if (mi.type(0) === s64) b.merge(mi.reg(0), words);
  else b.trunc(mi.reg(0), b.merge(s64, words));
}

/** Three bytes at an even address: the fourth is on the same page as the third, so reading it cannot fault. */
function loadWholeWord(b: Rewriter, mi: Instr): void {
  const word = b.load(s32, mi.reg(1), mi.mem.slice(0, s32));
  b.resize(G.ANYEXT, mi.reg(0), b.isBigEndian ? b.withConstant(G.LSHR, word, 32 - 8 * mi.mem.bytes) : word);
}
