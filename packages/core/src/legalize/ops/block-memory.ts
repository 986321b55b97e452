// Copying and filling runs of bytes.
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { LLT, s8 } from '../../ir/llt.js';
import { MemFlag, MemOperand } from '../../ir/memory.js';
import { IntPredicate } from '../../ir/predicate.js';
import type { Reg } from '../../ir/register.js';
import { log2 } from '../../support/math.js';
import { type Expansion, type Family, needs, recipes } from '../recipe.js';
import type { Rewriter } from '../rewriter.js';
import { repeatedByte } from './bit-order.js';
import { callLibrary } from './library.js';
import { truncated, zeroExtended } from './uniform.js';

/** More accesses than this are not written out. */
const MOST_UNROLLED = 1024;

/** The access that `mi` describes for one direction, or else one that promises nothing. */
function accessOf(mi: Instr, flags: MemFlag): MemOperand {
  const { addressSpace } = mi.type(flags === MemFlag.Store ? 0 : 1);
  return (
    mi.memory.find((access) => access.has(flags)) ?? new MemOperand({ flags, type: s8, baseAlign: 1, addressSpace })
  );
}

/** Accesses of `widest` bytes or fewer that cover `size`. */
function tiles(size: number, widest: number): { offset: number; type: LLT }[] {
  const all = [];
  for (let offset = 0, bytes; offset < size; offset += bytes) {
    bytes = Math.min(widest, 2 ** log2(size - offset));
    all.push({ offset, type: LLT.scalar(8 * bytes) });
  }
  return all;
}

function copyInLoop(b: Rewriter, mi: Instr): void {
  const [store, load] = [MemFlag.Store, MemFlag.Load].map((flag) =>
    accessOf(mi, flag).with({ type: s8, base: undefined, baseAlign: 1 }),
  );
  b.loop(mi, [b.constant(mi.type(2), 0)], ([offset]) => {
    const byte = b.load(s8, b.ptrAdd(mi.type(1), mi.reg(1), offset), load);
    b.store(byte, b.ptrAdd(mi.type(0), mi.reg(0), offset), store);
    const next = b.withConstant(G.ADD, offset, 1);
    return { next: [next], again: b.test(IntPredicate.ne, next, mi.reg(2)) };
  });
}

/** Loads and stores, no wider than a pointer or than the alignment allows. A move loads everything first. */
const lowerKnownSize: Expansion = (b, mi) => {
  const known = b.unsignedConstant(mi.reg(2));
  needs(known !== undefined, 'a constant size');
  const store = accessOf(mi, MemFlag.Store);
  const load = mi.opcode === G.MEMSET ? undefined : accessOf(mi, MemFlag.Load);
  const widest = Math.min(store.align, load?.align ?? Infinity, mi.type(0).bytes);
  if (known > MOST_UNROLLED * widest) {
    needs(load && mi.opcode !== G.MEMMOVE, `at most ${MOST_UNROLLED} accesses`);
    copyInLoop(b, mi);
    return;
  }
  const read = ({ offset, type }: { offset: number; type: LLT }): Reg =>
    load
      ? b.load(type, b.addressWithin(mi.reg(1), offset), load.slice(offset, type))
      : b.withConstant(G.MUL, b.resize(G.ZEXT, type, mi.reg(1)), repeatedByte(1, type.bits));
  const all = tiles(Number(known), widest);
  const early = mi.opcode === G.MEMMOVE ? all.map(read) : [];
  all.forEach((tile, i) =>
    b.store(early.at(i) ?? read(tile), b.addressWithin(mi.reg(0), tile.offset), store.slice(tile.offset, tile.type)),
  );
};

const calling =
  (name: string): Expansion =>
  (b, mi) =>
    callLibrary(b, name, undefined, mi.regs(0, 3));

export const blockMemory: Family = [
  recipes([G.MEMCPY, G.MEMCPY_INLINE, G.MEMMOVE, G.MEMSET], {
    widen: { size: zeroExtended },
    narrow: { size: truncated },
    lower: lowerKnownSize,
  }),
  recipes([G.MEMCPY], { libcall: calling('memcpy') }),
  recipes([G.MEMMOVE], { libcall: calling('memmove') }),
  recipes([G.MEMSET], { libcall: calling('memset') }),
];
