// Merges loads or stores of neighbouring bytes into one of a vector of words. Requires generic code in SSA form, before
// the legalizer, and a little-endian target.
import { type AliasRules, type Extent, isSimpleAccess } from '../alias/accesses.js';
import { Addresses } from '../alias/addresses.js';
import { ValueTracker } from '../analysis/value-tracker.js';
import type { Pass } from '../contracts/pass.js';
import { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import { G } from '../ir/generic-opcodes.js';
import { type Instr, InstrFlag } from '../ir/instr.js';
import { MemOperand } from '../ir/memory.js';
import type { Reg } from '../ir/register.js';
import { alignmentAt } from '../support/math.js';
import { type ChainRules, type Link, findChains, leaderOf, sharedFacts } from './chains.js';
import { WORD, extractLoaded, isWords, packStored, typeOfBytes } from './words.js';

export interface MergeRules {
  readonly aliasing: AliasRules;
  /** Whether one quick instruction can do what `access` does to that many bytes, so aligned. */
  hasAccess(fn: MachineFunction, access: MemOperand, bytes: number, align: number): boolean;
  /** How many unwanted bytes a load may span between two such as this one. If any, it also takes whole words. */
  widestGap(load: MemOperand): number;
}

/** In bytes. */
const WIDEST = 64;

/** Neighbouring links, and the bytes that one access for them all would touch. */
interface Run {
  readonly links: readonly Link[];
  readonly start: number;
  readonly bytes: number;
  readonly align: number;
}

const isLoadOrStore = ({ opcode }: Instr): boolean =>
  opcode === G.LOAD || opcode === G.STORE || opcode === G.ZEXTLOAD || opcode === G.SEXTLOAD;

class Merger implements ChainRules {
  readonly aliasing: AliasRules;
  private readonly addresses: Addresses;
  private readonly b: Builder;

  constructor(
    private readonly fn: MachineFunction,
    private readonly rules: MergeRules,
  ) {
    this.aliasing = rules.aliasing;
    this.addresses = new Addresses(fn);
    this.b = new Builder(fn);
  }

  extentOf(mi: Instr): Extent | undefined {
    if (!isLoadOrStore(mi) || mi.mem.bytes === 0) return undefined;
    const { base, offset } = this.addresses.of(mi.reg(1));
    return { base, offset, size: mi.mem.bytes };
  }

  /** Its value is a part of a word, or whole words. */
  isCandidate(mi: Instr): boolean {
    if (!isLoadOrStore(mi) || !isSimpleAccess(mi)) return false;
    const [type, { bits }] = [mi.type(0), mi.mem];
    if (type.bits !== bits && (type.isVector || mi.opcode === G.LOAD || mi.opcode === G.STORE)) return false;
    if (bits === 8 || bits === 16) return type.isScalar;
    return type.bits === bits && isWords(this.fn, type);
  }

  mergeChains(chains: readonly Link[][]): void {
    for (const run of chains.flatMap((chain) => this.findRuns(chain))) this.merge(run);
  }

  private findRuns(chain: readonly Link[]): Run[] {
    if (chain.length === 1 && chain[0].size >= WORD) return [];
    const alignAt = this.alignments(chain);
    const runs: Run[] = [];
    for (let first = 0; first < chain.length;) {
      const run = this.longestRun(chain, first, alignAt);
      if (run && (run.links.length > 1 || run.start < chain[first].offset)) runs.push(run);
      first += run?.links.length ?? 1;
    }
    return runs;
  }

  /** The best aligned link, or else the base itself, tells how the others are aligned. */
  private alignments(chain: readonly Link[]): (offset: number) => number {
    const { trailingZeros } = ValueTracker.of(this.fn).knownBits(chain[0].base as Reg);
    let [align, origin] = [Math.min(WIDEST, 2 ** trailingZeros), 0];
    for (const { mi, offset } of chain) if (mi.mem.align > align) [align, origin] = [mi.mem.align, offset];
    return (offset) => alignmentAt(align, Math.abs(offset - origin));
  }

  private longestRun(chain: readonly Link[], first: number, alignAt: (offset: number) => number): Run | undefined {
    const { mi, offset } = chain[first];
    const gap = mi.opcode.mayLoad ? this.rules.widestGap(mi.mem) : 0;
    const wordStart = gap > 0 ? [0, 1, 2, 3].find((back) => alignAt(offset - back) >= WORD) : undefined;
    const start = offset - (wordStart ?? 0);
    const align = alignAt(start);
    let best: Run | undefined;
    for (let last = first, end = offset; last < chain.length && chain[last].offset <= end + gap; last++) {
      const link = chain[last];
      end = Math.max(end, link.offset + link.size);
      if (end - start > WIDEST || (link.offset - start) % Math.min(link.size, WORD) !== 0) break;
      const bytes = wordStart === undefined ? end - start : Math.ceil((end - start) / WORD) * WORD;
      if ((bytes === 2 || bytes % WORD === 0) && this.rules.hasAccess(this.fn, mi.mem, bytes, align))
        best = { links: chain.slice(first, last + 1), start, bytes, align };
    }
    return best;
  }

  private merge({ links, start, bytes, align }: Run): void {
    const { b } = this;
    const [lowest, leader] = [links[0], leaderOf(links)];
    const { mem } = lowest.mi;
    const type = typeOfBytes(bytes);
    const isNamed = start === lowest.offset && align === mem.align;
    const place = isNamed ? { base: mem.base, offset: mem.offset, baseAlign: mem.baseAlign } : { baseAlign: align };
    const access = new MemOperand({ ...sharedFacts(links), ...place, type, addressSpace: mem.addressSpace });
    b.before(leader.mi);
    const address = start === leader.offset ? leader.mi.reg(1) : this.addressOf(lowest, start);
    if (leader.mi.opcode.mayStore) b.store(packStored(b, links, type), address, access);
    else extractLoaded(b, links, start, b.load(type, address, access));
    for (const { mi } of links) mi.erase();
  }

  /** What was promised of a link's own sum holds for the same sum elsewhere. */
  private addressOf({ mi, base, offset }: Link, start: number): Reg {
    const sum = this.fn.regs.def(mi.reg(1));
    const isSame = start === offset && sum?.opcode === G.PTR_ADD && sum.reg(1) === base;
    return this.b.offsetPointer(
      base as Reg,
      start,
      isSame ? sum.flags & (InstrFlag.InBounds | InstrFlag.NoUnsignedWrap) : 0,
    );
  }
}

export const mergeAccesses = (rules: MergeRules): Pass => ({
  name: 'merge-accesses',
  run(fn) {
    if (!fn.properties.isSSA) return;
    const merger = new Merger(fn, rules);
    for (let block = fn.firstBlock; block; block = block.next) {
      if (fn.mayContainAny([G.LOAD, G.ZEXTLOAD, G.SEXTLOAD])) merger.mergeChains(findChains(block, 'load', merger));
      if (fn.mayContain(G.STORE)) merger.mergeChains(findChains(block, 'store', merger));
    }
  },
});
