// Finds the loads or the stores of a block that go through one base and may be brought together: loads at the first of
// them, and stores at the last. The code may be generic or selected.
import { type AliasRules, type Extent, mayClobber, mayPass } from '../alias/accesses.js';
import type { Block } from '../ir/block.js';
import type { Instr } from '../ir/instr.js';
import { MemFlag } from '../ir/memory.js';

/** How many other accesses one may pass, and how many a chain may have. These keep the time linear. */
const MOST_PASSED = 64;
const LONGEST = 256;

export interface Link extends Extent {
  readonly mi: Instr;
  /** Of any links of a chain, the one with the lowest rank stands where all of them may. */
  readonly rank: number;
}

export interface ChainRules {
  readonly aliasing: AliasRules;
  /** Of any simple access. */
  extentOf(mi: Instr): Extent | undefined;
  /** It is a simple access of a kind that is wanted. */
  isCandidate(mi: Instr): boolean;
}

export const leaderOf = (links: readonly Link[]): Link => links.reduce((a, b) => (a.rank < b.rank ? a : b));

/** Each chain is sorted by offset. Change the loads before asking for the stores, or the other way round. */
export function findChains(block: Block, kind: 'load' | 'store', rules: ChainRules): Link[][] {
  const isStore = kind === 'store';
  const chains: Link[][] = [];
  const open = new Map<string, { readonly links: Link[]; readonly firstPassed: number }>();
  const passed: Instr[] = [];
  const extents = new Map<Instr, Extent | undefined>();
  const extentOf = (mi: Instr): Extent | undefined => {
    if (!extents.has(mi)) extents.set(mi, rules.extentOf(mi));
    return extents.get(mi);
  };
  const mayJoin = (mi: Instr, from: number): boolean =>
    passed.length - from <= MOST_PASSED &&
    passed.slice(from).every((other) => mayPass(rules.aliasing, mi, other, extentOf));

  for (let mi = isStore ? block.last : block.first, rank = 0; mi; mi = isStore ? mi.prev : mi.next, rank++) {
    const { opcode } = mi;
    const isWanted = opcode.mayStore === isStore && opcode.mayLoad !== isStore && rules.isCandidate(mi);
    const extent = isWanted ? extentOf(mi) : undefined;
    if (extent) {
      const key = `${extent.base} ${mi.mem.addressSpace} ${mi.mem.flags & MemFlag.NonTemporal}`;
      let chain = open.get(key);
      if (!chain || chain.links.length === LONGEST || !mayJoin(mi, chain.firstPassed)) {
        open.set(key, (chain = { links: [], firstPassed: passed.length }));
        chains.push(chain.links);
      }
      chain.links.push({ ...extent, mi, rank });
    }
    if (mayClobber(mi) || (isStore && opcode.mayLoad)) passed.push(mi);
  }
  for (const links of chains) links.sort((a, b) => a.offset - b.offset);
  return chains;
}

/** What is true of the bytes of all these accesses. */
export function sharedFacts(links: readonly Link[]): { flags: number; objects: number } {
  return {
    flags: links.reduce((flags, { mi }) => flags & mi.mem.flags, ~0),
    objects: links.reduce((objects, { mi }) => objects | mi.mem.objects, 0),
  };
}
