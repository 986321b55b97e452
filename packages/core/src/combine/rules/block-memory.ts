// A short copy or fill of a known size becomes loads and stores, which cost less than a call.
import { G } from '../../ir/generic-opcodes.js';
import { LLT, s8 } from '../../ir/llt.js';
import { MemFlag, type MemOperand } from '../../ir/memory.js';
import type { Reg } from '../../ir/register.js';
import { isPowerOf2, repeatedByte } from '../../support/math.js';
import { hintsOf } from '../../contracts/optimize-hints.js';
import { op, reg } from '../../pattern/terms.js';
import { type RewriteSpec, combine, combineGroup } from '../../contracts/combine-rules.js';
import type { Site } from '../../contracts/combine-site.js';
import { address, c, isPointer } from './slots.js';

const MOST_STORES = 8;
/** Where a function asks to be small: no more than it takes to set up a call. */
const FEW_STORES = 2;

/** One end of the copy, with the best alignment that is known of its address. */
function endOf(site: Site, operand: number, flag: MemFlag): MemOperand | undefined {
  const access = site.root.memory.find((each) => each.has(flag));
  const known = 2 ** Math.min(4, site.known.knownBits(site.root.reg(operand)).trailingZeros);
  return access && known > access.align ? access.with({ base: undefined, offset: 0, baseAlign: known }) : access;
}

interface Piece {
  readonly type: LLT;
  readonly offset: number;
}

/** The widest accesses that the processor can make at every end. None if they are too many. */
function pieces(site: Site, ends: readonly MemOperand[]): Piece[] | undefined {
  const { root, fn } = site;
  const { mostInlinedStores: usual = MOST_STORES, blockMoveVector: vector } = hintsOf(fn);
  const most = fn.symbol.attributes.has('optsize') ? Math.min(usual, FEW_STORES) : usual;
  const size = site.int(c);
  const isPossible = ({ type, offset }: Piece): boolean =>
    ends.every((end, i) => {
      const access = end.slice(offset, type);
      const isAligned = !type.isVector && access.align >= type.bytes;
      return isAligned || site.isLegal(i === 0 ? G.STORE : G.LOAD, [type, root.type(i)], access);
    });
  const types = vector ? [vector] : [];
  for (let bytes = root.type(0).bytes; bytes >= 1; bytes /= 2) types.push(LLT.scalar(8 * bytes));

  const all: Piece[] = [];
  for (let done = 0; done < size;) {
    if (all.length === most) return undefined;
    const left = size - done;
    // One access that goes back over the last takes the place of several short ones.
    const covering =
      vector && !isPowerOf2(left) ? types.findLast(({ bytes }) => bytes > left && bytes <= size) : undefined;
    const choices = types.filter(({ bytes }) => bytes <= left).map((type) => ({ type, offset: done }));
    if (covering) choices.unshift({ type: covering, offset: size - covering.bytes });
    const piece = choices.find(isPossible) as Piece;
    all.push(piece);
    done = piece.offset + piece.type.bytes;
  }
  return size < 0 ? undefined : all;
}

function filling(site: Site, type: LLT): Reg {
  const { b, fn, root } = site;
  if (type.isVector) return b.splat(type, filling(site, type.element));
  const byte = root.reg(1);
  const known = fn.regs.constant(byte);
  if (known !== undefined) return b.constant(type, repeatedByte(Number(known) & 0xff, type.bits));
  return type === s8 ? byte : b.mul(type, b.zext(type, byte), b.constant(type, repeatedByte(1, type.bits)));
}

function expand(site: Site): boolean {
  const { root, b } = site;
  const fills = root.opcode === G.MEMSET;
  const written = endOf(site, 0, MemFlag.Store);
  const read = fills ? written : endOf(site, 1, MemFlag.Load);
  if (!written?.isSimple || !read?.isSimple || (fills && root.type(1) !== s8)) return false;
  const all = pieces(site, fills ? [written] : [written, read]);
  if (!all) return false;

  const waiting: [value: Reg, offset: number][] = [];
  const storeWaiting = (): void => {
    for (const [value, at] of waiting.splice(0)) {
      b.store(value, b.offsetPointer(root.reg(0), at), written.slice(at, b.typeOf(value)));
    }
  };
  for (const { type, offset } of all) {
    const value = fills
      ? filling(site, type)
      : b.load(type, b.offsetPointer(root.reg(1), offset), read.slice(offset, type));
    waiting.push([value, offset]);
    // The ends of a move may overlap, so it loads everything first.
    if (root.opcode !== G.MEMMOVE) storeWaiting();
  }
  storeWaiting();
  return site.done();
}

export const blockMemory = combineGroup('block_memory_combines', () => [
  combine(
    'inline_block_memory',
    [G.MEMCPY, G.MEMCPY_INLINE, G.MEMMOVE, G.MEMSET].map((opcode): RewriteSpec => {
      const source = reg('source', { type: opcode === G.MEMSET ? s8 : isPointer });
      const tail = opcode === G.MEMCPY_INLINE ? [] : [0];
      return {
        match: op(opcode, [address, source, c]),
        when: [(site) => site.stage === 'beforeLegalize' && hintsOf(site.fn).mostInlinedStores !== 0],
        apply: expand,
        examples: [
          op(opcode, [address, source, 3, ...tail]),
          op(opcode, [address, source, 15, ...tail], { memory: { align: 8 } }),
        ],
      };
    }),
  ),
]);
