// The strategy for arithmetic: where the next node would wait for a source, a later one that is ready goes first.
import { Constraint } from '../analysis/mobility.js';
import type { Node } from '../schedule/graph.js';
import type { Schedule } from './schedule.js';
import type { Timing } from './timing.js';

/** How many nodes ahead to look. */
const FARTHEST = 48;

export function fillStalls(schedule: Schedule, { durations, latencies, isLoad }: Timing): Node[] {
  const { order } = schedule;
  /** By node id: when those of its sources that are made will be ready. */
  const earliest = new Int32Array(order.length);
  /** By node id: the position that the cursor must pass before there are registers for it. */
  const blockedUntil = new Int32Array(order.length).fill(-1);
  let clock = 0;
  for (const node of order) {
    node.missing = 0;
    for (const { producer } of node.sources) if (producer) node.missing++;
  }

  /** The first node that can start now, or else the one that can start soonest, if that is before `stallEnd`. */
  const findFiller = (stallEnd: number): Node | undefined => {
    const { cursor } = schedule;
    const end = Math.min(schedule.regionEnd, cursor + FARTHEST);
    let best: Node | undefined;
    for (let at = cursor + 1; at < end && stallEnd > clock; at++) {
      const node = order[at];
      const { id } = node;
      if (node.missing > 0 || node.isPlaced || earliest[id] >= stallEnd || blockedUntil[id] >= cursor) continue;
      if (node.constraint !== Constraint.None || isLoad[id] || node.clobber) continue;
      best = node;
      stallEnd = earliest[id];
    }
    return best;
  };

  for (let next = schedule.next; next; next = schedule.next) {
    const continuesGroup = isLoad[next.id] && isLoad[schedule.placed.at(-1)?.id ?? next.id];
    const node = (continuesGroup ? undefined : findFiller(earliest[next.id])) ?? next;
    const obstacle = node === next ? undefined : schedule.reserve([node]);
    if (obstacle) {
      blockedUntil[node.id] = schedule.positions[obstacle.id];
      continue;
    }
    schedule.place(node);
    const start = Math.max(clock, earliest[node.id]);
    clock = start + durations[node.id];
    for (const { readers } of node.results) {
      for (const reader of readers) {
        reader.missing--;
        earliest[reader.id] = Math.max(earliest[reader.id], start + latencies[node.id]);
      }
    }
  }
  return schedule.placed;
}
