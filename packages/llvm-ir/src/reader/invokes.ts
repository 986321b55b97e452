/** Checks that landing pads are entered by unwinding alone, and that the result of an invoke is read only after it returns. */
import { type Records, Tag, numberIn, tagOf } from '../model/records.js';
import { showName } from '../model/spelling.js';
import type { Block } from '../model/values.js';
import type { ReaderContext } from './context.js';
import { Dominance, type Walk } from './dominance.js';

export function checkInvokes({ lexer }: ReaderContext, records: Records, walk: Walk): void {
  const { blocks, forms, starts, fields, positions } = records;
  const is = (opcode: string, id: number): boolean => forms[id].pattern.opcode === opcode;
  const invoking = new Map(blocks.filter(({ end }) => is('invoke', end - 1)).map((block) => [block.end - 1, block]));

  for (const block of blocks) {
    const name = showName('%', block.name);
    let first = block.start;
    while (forms[first].isPhi) first++;
    for (let id = block.index === 0 ? first : first + 1; id < block.end; id++)
      if (is('landingpad', id))
        throw lexer.error('a landingpad must start a block that an invoke unwinds to', positions[id]);
    for (const { end, successors } of block.predecessors) {
      const unwinds = invoking.has(end - 1) && successors[1] === block;
      if (unwinds && !is('landingpad', first))
        throw lexer.error(`${name} must start with a landingpad`, positions[end - 1]);
      if (is('landingpad', first) && (!unwinds || successors[0] === block))
        throw lexer.error(`${name} is a landing pad, so only unwinding may lead to it`, positions[end - 1]);
    }
  }

  if (invoking.size === 0) return;
  const dominance = new Dominance(walk, blocks.length);
  const isOnlyWayIn = (from: Block, to: Block): boolean =>
    to.predecessors.every((other) => other === from || !other.reachable || dominance.dominates(to, other));
  for (const block of blocks.filter(({ reachable }) => reachable)) {
    for (let user = block.start; user < block.end; user++) {
      const { firstTarget: count, isPhi } = forms[user];
      for (let at = starts[user]; at < starts[user] + count; at++) {
        const from = tagOf(fields[at]) === Tag.Local ? invoking.get(numberIn(fields[at])) : undefined;
        const place = isPhi ? blocks[fields[at + count]] : block;
        if (!from || !place.reachable) continue;
        const [normal] = from.successors;
        const isOnItsEdge = isPhi && place === from;
        const hasReturned = isOnItsEdge
          ? block === normal
          : dominance.dominates(normal, place) && isOnlyWayIn(from, normal);
        if (hasReturned) continue;
        const name = showName('%', records.names()[from.end - 1] ?? '');
        throw lexer.error(`${name} is used here, but its invoke may not have returned`, positions[user]);
      }
    }
  }
}
