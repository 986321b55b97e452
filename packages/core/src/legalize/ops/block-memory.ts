// Copying and filling runs of bytes.
import { callLibrary, libraryOf, unsignedValue } from '../../calls/library.js';
import type { Expansion, Rewriter } from '../../contracts/rewriter.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { LLT, s8, s32 } from '../../ir/llt.js';
import { MemFlag, MemOperand } from '../../ir/memory.js';
import { IntPredicate } from '../../ir/predicate.js';
import type { Reg } from '../../ir/register.js';
import { alignmentAt, log2, repeatedByte } from '../../support/math.js';
import { type Family, recipes } from '../recipe.js';
import { truncated, zeroExtended } from './uniform.js';

export interface InliningLimits {
  /** In bytes. Alignment may allow less. */
  readonly widest: number;
  /** More accesses than this are made by a loop. */
  readonly mostUnrolled: number;
}

const isFill = ({ opcode }: Instr): boolean => !opcode.mayLoad;

/** The access that `mi` describes for one direction, or else one that promises nothing. */
function accessOf(mi: Instr, flags: MemFlag): MemOperand {
  const { addressSpace } = mi.type(flags === MemFlag.Store ? 0 : 1);
  return (
    mi.memory.find((access) => access.has(flags)) ?? new MemOperand({ flags, type: s8, baseAlign: 1, addressSpace })
  );
}

interface Tile {
  readonly offset: number;
  readonly type: LLT;
}

/** Accesses of `widest` bytes or fewer that cover `size`. */
function tiles(size: number, widest: number): Tile[] {
  const all = [];
  for (let offset = 0, bytes; offset < size; offset += bytes) {
    bytes = Math.min(widest, 2 ** log2(size - offset));
    all.push({ offset, type: LLT.scalar(8 * bytes) });
  }
  return all;
}

/** What a fill stores in a `type`. */
function filling(b: Rewriter, mi: Instr, type: LLT): Reg {
  if (type.bits > 32) return b.merge(type, new Array<Reg>(type.bits / 32).fill(filling(b, mi, s32)));
  const known = b.unsignedConstant(mi.reg(1));
  if (known !== undefined) return b.constant(type, repeatedByte(Number(known), type.bits));
  const byte = b.resize(G.ZEXT, type, mi.reg(1));
  return type === s8 ? byte : b.withConstant(G.MUL, byte, repeatedByte(1, type.bits));
}

/** A move loads everything first. */
function unroll(b: Rewriter, mi: Instr, all: readonly Tile[]): void {
  const [store, load] = [accessOf(mi, MemFlag.Store), accessOf(mi, MemFlag.Load)];
  const read = ({ offset, type }: Tile): Reg =>
    isFill(mi) ? filling(b, mi, type) : b.load(type, b.addressWithin(mi.reg(1), offset), load.slice(offset, type));
  const early = mi.opcode === G.MEMMOVE ? all.map(read) : [];
  all.forEach((tile, i) =>
    b.store(early.at(i) ?? read(tile), b.addressWithin(mi.reg(0), tile.offset), store.slice(tile.offset, tile.type)),
  );
}

/** Whether a move must start at the end. Pointers of two spaces are compared in the first space, which holds the others. */
function movesUpwards(b: Rewriter, mi: Instr): Reg {
  const common = mi.type(0) === mi.type(1) ? mi.type(0) : b.fn.machine.dataLayout.pointerType(0);
  const [to, from] = [0, 1].map((i) =>
    mi.type(i) === common ? mi.reg(i) : b.unary(G.ADDRSPACE_CAST, common, mi.reg(i)),
  );
  return b.test(IntPredicate.ugt, to, from);
}

/** `unit` bytes in each iteration. The size is a multiple of that, and not 0. */
function repeatInLoop(b: Rewriter, mi: Instr, unit: number): void {
  const [type, size] = [LLT.scalar(8 * unit), mi.reg(2)];
  const access = (flags: MemFlag): MemOperand =>
    accessOf(mi, flags).with({ type, base: undefined, offset: 0, baseAlign: unit });
  const fill = isFill(mi) ? filling(b, mi, type) : undefined;
  const backwards = mi.opcode === G.MEMMOVE ? movesUpwards(b, mi) : undefined;
  b.loop(mi, [b.constant(mi.type(2), 0)], ([done]) => {
    const next = b.withConstant(G.ADD, done, unit);
    const offset =
      backwards === undefined ? done : b.select(mi.type(2), backwards, b.sub(mi.type(2), size, next), done);
    const address = (i: number): Reg =>
      b.ptrAdd(mi.type(i), mi.reg(i), b.resize(G.ZEXT, LLT.scalar(mi.type(i).bits), offset));
    b.store(fill ?? b.load(type, address(1), access(MemFlag.Load)), address(0), access(MemFlag.Store));
    return { next: [next], again: b.test(IntPredicate.ne, next, size) };
  });
}

/** Copies, moves and fills of any size, with no call. */
export function inlineBlockMemory({ widest, mostUnrolled }: InliningLimits): Expansion {
  return (b, mi) => {
    const sourceAlign = isFill(mi) ? widest : accessOf(mi, MemFlag.Load).align;
    const unit = Math.min(widest, accessOf(mi, MemFlag.Store).align, sourceAlign);
    const known = b.unsignedConstant(mi.reg(2));
    if (known === undefined) b.onlyIf(mi, b.test(IntPredicate.ne, mi.reg(2), 0n), () => repeatInLoop(b, mi, 1));
    else if (known <= mostUnrolled * unit) unroll(b, mi, tiles(Number(known), unit));
    else repeatInLoop(b, mi, alignmentAt(unit, Number(known % BigInt(unit))));
  };
}

/** The copy of an argument that is passed by value. */
const fillsArguments = ({ mem: { base } }: Instr): boolean => base?.kind === 'other' && base.text === 'stack';

const calling =
  (name: string): Expansion =>
  (b, mi) => {
    const source = isFill(mi) ? b.resize(G.ANYEXT, libraryOf(b.fn.subtarget).int, mi.reg(1)) : mi.reg(1);
    callLibrary(b, name, undefined, [mi.reg(0), source, unsignedValue(mi.reg(2))], { nested: fillsArguments(mi) });
  };

export const blockMemory: Family = [
  recipes([G.MEMCPY, G.MEMCPY_INLINE, G.MEMMOVE, G.MEMSET, G.MEMSET_INLINE], {
    widen: { size: zeroExtended },
    narrow: { size: truncated },
    lower: (b, mi) => inlineBlockMemory({ widest: mi.type(0).bytes, mostUnrolled: 1024 })(b, mi),
  }),
  recipes([G.MEMCPY], { libcall: calling('memcpy') }),
  recipes([G.MEMMOVE], { libcall: calling('memmove') }),
  recipes([G.MEMSET], { libcall: calling('memset') }),
];
