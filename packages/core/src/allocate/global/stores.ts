// Decides where a piece that writes its value stores it: after each definition, or wherever the value leaves the piece,
// whichever runs less often. Per-lane values take the first, since elsewhere other lanes may be on.
import { Pseudo } from '../../ir/generic-opcodes.js';
import { Access, type Strand, firstMentionFrom, indexOf } from './live-range.js';
import { firstEndingAfter, overlaps } from './segments.js';
import { type BlockSpan, Phase, type Timeline, indexAt, positionOf } from './timeline.js';

/** What an instruction's room in the program is worth, against running it once in each call. */
export const SIZE_COST = 0.05;

const isLiveAt = ({ segments }: Strand, position: number): boolean => overlaps(segments, position, position + 1);

/** The cost of an instruction at each of `positions`. */
export function costAt(timeline: Timeline, positions: readonly number[]): number {
  let cost = 0;
  for (const position of positions) cost += timeline.spanAt(indexAt(position)).frequency + SIZE_COST;
  return cost;
}

/** Where the life of `strand` that covers `position` ends, or else its block does. */
function endFrom({ segments }: Strand, position: number, span: BlockSpan): number {
  return Math.min(segments[firstEndingAfter(segments, position) + 1], span.end);
}

/** Positions before or after instructions, or at the starts of blocks. */
export function placeStores(timeline: Timeline, strand: Strand, mustFollowDefinitions: boolean): number[] {
  const { mentions, whole } = strand;
  /** For definitions whose lives end in their own blocks, and for the others. */
  const local: number[] = [];
  const early: number[] = [];
  const dirty = new Set<BlockSpan>();
  for (let i = mentions.length - 1, covered = 0; i >= 0; i--) {
    if (!(mentions[i] & Access.Write)) continue;
    const index = indexOf(mentions[i]);
    const span = timeline.spanAt(index);
    const end = endFrom(strand, positionOf(index, Phase.Write), span);
    if (end === covered) continue;
    covered = end;
    const mi = timeline.instr(index);
    if (mi.opcode === Pseudo.IMPLICIT_DEF && !(mentions[i] & Access.Read)) continue;
    if (end === span.end) {
      early.push(positionOf(index, Phase.After));
      dirty.add(span);
    } else if (isLiveAt(whole, end | Phase.After)) local.push(positionOf(index, Phase.After));
  }
  if (early.length === 0) return local;
  const late = findDepartures(timeline, strand, dirty);
  if (late.length === 0) return local;
  return local.concat(mustFollowDefinitions || costAt(timeline, early) <= costAt(timeline, late) ? early : late);
}

/** Where a value that is unsaved at the ends of the `dirty` blocks leaves the piece, while it is still wanted. */
function findDepartures(timeline: Timeline, strand: Strand, dirty: Set<BlockSpan>): number[] {
  const { mentions, whole } = strand;
  const departures = new Set<number>();
  for (const from of dirty) {
    for (const block of from.block.successors) {
      const span = timeline.spanOf(block);
      if (!isLiveAt(whole, span.start)) continue;
      if (!isLiveAt(strand, span.start)) {
        departures.add(block.predecessors.length === 1 ? span.start : from.exit);
        continue;
      }
      const end = endFrom(strand, span.start, span);
      if (end === span.end) {
        dirty.add(span);
        continue;
      }
      // A definition in this run has a store of its own.
      let i = firstMentionFrom(mentions, indexAt(span.start));
      while (i < mentions.length && indexOf(mentions[i]) <= indexAt(end) && !(mentions[i] & Access.Write)) i++;
      const isRewritten = i < mentions.length && indexOf(mentions[i]) <= indexAt(end);
      if (!isRewritten && isLiveAt(whole, end | Phase.After)) departures.add(span.start);
    }
  }
  return [...departures];
}
