// Decides where a piece that writes its value stores it: after each definition, or wherever the value leaves the piece,
// whichever runs less often. Per-lane values take the first, since elsewhere other lanes may be on.
import { Pseudo } from '../../ir/generic-opcodes.js';
import { Access, type Subrange, firstUseFrom, indexOf } from './live-range.js';
import { firstEndingAfter, overlaps } from './segments.js';
import { type BlockSpan, Phase, type SlotIndexes, indexAt, positionOf } from './slot-indexes.js';

const isLiveAt = ({ segments }: Subrange, position: number): boolean => overlaps(segments, position, position + 1);

/** The cost of an instruction at each of `positions`. */
export function costAt(indexes: SlotIndexes, positions: readonly number[]): number {
  let cost = 0;
  for (const position of positions) cost += indexes.spanAt(indexAt(position)).frequency + indexes.spillSizeCost;
  return cost;
}

/** Where the life of `subrange` that covers `position` ends, or else its block does. */
function endFrom({ segments }: Subrange, position: number, span: BlockSpan): number {
  return Math.min(segments[firstEndingAfter(segments, position) + 1], span.end);
}

/** Positions before or after instructions, or at the starts of blocks. */
export function placeStores(indexes: SlotIndexes, subrange: Subrange, mustFollowDefinitions: boolean): number[] {
  const { uses, whole } = subrange;
  /** For definitions whose lives end in their own blocks, and for the others. */
  const local: number[] = [];
  const early: number[] = [];
  const dirty = new Set<BlockSpan>();
  for (let i = uses.length - 1, covered = 0; i >= 0; i--) {
    if (!(uses[i] & Access.Write)) continue;
    const index = indexOf(uses[i]);
    const span = indexes.spanAt(index);
    const end = endFrom(subrange, positionOf(index, Phase.Write), span);
    if (end === covered) continue;
    covered = end;
    const mi = indexes.instr(index);
    if (mi.opcode === Pseudo.IMPLICIT_DEF && !(uses[i] & Access.Read)) continue;
    if (end === span.end) {
      early.push(positionOf(index, Phase.After));
      dirty.add(span);
    } else if (isLiveAt(whole, end | Phase.After)) local.push(positionOf(index, Phase.After));
  }
  if (early.length === 0) return local;
  const late = findDepartures(indexes, subrange, dirty);
  if (late.length === 0) return local;
  return local.concat(mustFollowDefinitions || costAt(indexes, early) <= costAt(indexes, late) ? early : late);
}

/** Where a value that is unsaved at the ends of the `dirty` blocks leaves the piece, while it is still wanted. */
function findDepartures(indexes: SlotIndexes, subrange: Subrange, dirty: Set<BlockSpan>): number[] {
  const { uses, whole } = subrange;
  const departures = new Set<number>();
  for (const from of dirty) {
    for (const block of from.block.successors) {
      const span = indexes.spanOf(block);
      if (!isLiveAt(whole, span.start)) continue;
      if (!isLiveAt(subrange, span.start)) {
        departures.add(block.predecessors.length === 1 ? span.start : from.exit);
        continue;
      }
      const end = endFrom(subrange, span.start, span);
      if (end === span.end) {
        dirty.add(span);
        continue;
      }
      // A definition in this run has a store of its own.
      let i = firstUseFrom(uses, indexAt(span.start));
      let isRewritten = false;
      for (; !isRewritten && i < uses.length && indexOf(uses[i]) <= indexAt(end); i++) {
        isRewritten = (uses[i] & Access.Write) !== 0;
      }
      if (!isRewritten && isLiveAt(whole, end | Phase.After)) departures.add(span.start);
    }
  }
  return [...departures];
}
