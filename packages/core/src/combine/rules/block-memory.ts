// A short copy or fill of a known size becomes loads and stores, which cost less than a call.
import { G } from '../../ir/generic-opcodes.js';
import { LLT, s8 } from '../../ir/llt.js';
import { MemFlag, type MemOperand } from '../../ir/memory.js';
import type { Reg } from '../../ir/register.js';
import { log2, repeatedByte } from '../../support/math.js';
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

/** The widest accesses, up to a pointer's width, that the processor can make at every end. None if too many. */
function pieces(site: Site, ends: readonly MemOperand[]): LLT[] | undefined {
  const { root, fn } = site;
  const usual = hintsOf(fn).mostInlinedStores ?? MOST_STORES;
  const most = fn.symbol.attributes.has('optsize') ? Math.min(usual, FEW_STORES) : usual;
  const size = site.int(c);
  const types: LLT[] = [];
  for (let offset = 0; offset < size; offset += types[types.length - 1].bytes) {
    if (types.length === most) return undefined;
    const isPossible = (type: LLT): boolean =>
      ends.every((end, i) => {
        const access = end.slice(offset, type);
        return access.align >= type.bytes || site.isLegal(i === 0 ? G.STORE : G.LOAD, [type, root.type(i)], access);
      });
    let type = LLT.scalar(8 * Math.min(root.type(0).bytes, 2 ** log2(size - offset)));
    while (!isPossible(type)) type = LLT.scalar(type.bits / 2);
    types.push(type);
  }
  return size < 0 ? undefined : types;
}

function filling({ b, fn, root }: Site, type: LLT): Reg {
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
  const types = pieces(site, fills ? [written] : [written, read]);
  if (!types) return false;

  const waiting: [value: Reg, offset: number][] = [];
  const storeWaiting = (): void => {
    for (const [value, at] of waiting.splice(0)) {
      b.store(value, b.offsetPointer(root.reg(0), at), written.slice(at, b.typeOf(value)));
    }
  };
  let offset = 0;
  for (const type of types) {
    const value = fills
      ? filling(site, type)
      : b.load(type, b.offsetPointer(root.reg(1), offset), read.slice(offset, type));
    waiting.push([value, offset]);
    offset += type.bytes;
    // The ends of a move may overlap, so it loads everything first.
    if (root.opcode !== G.MEMMOVE) storeWaiting();
  }
  storeWaiting();
  return site.done();
}

export const blockMemory = combineGroup('block_memory_combines', () => [
  combine(
    'inline_block_memory',
    [G.MEMCPY, G.MEMMOVE, G.MEMSET].map((opcode): RewriteSpec => {
      const source = reg('source', { type: opcode === G.MEMSET ? s8 : isPointer });
      return {
        match: op(opcode, [address, source, c]),
        when: [(site) => site.stage === 'beforeLegalize' && hintsOf(site.fn).mostInlinedStores !== 0],
        apply: expand,
        examples: [op(opcode, [address, source, 3, 0]), op(opcode, [address, source, 15, 0], { memory: { align: 8 } })],
      };
    }),
  ),
]);
