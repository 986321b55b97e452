// The strategy for memory: every load is issued as early as the registers allow, with the arithmetic that makes its
// address, so that one wait serves many. Loads that are hoisted together stand together.
import { Constraint } from '../analysis/mobility.js';
import type { Node } from '../schedule/graph.js';
import type { Schedule } from './schedule.js';
import type { Timing } from './timing.js';

/** How far ahead to look, in nodes and in loads. These keep the time linear. */
const FARTHEST = 512;
const MOST_CANDIDATES = 32;
/** The first load of a longer group would wait too long for the addresses of the others. */
const LARGEST_GROUP = 8;

export class LoadHoister {
  private clock = 0;
  /** By node id: when the result of a placed load arrives. Arithmetic is taken to be done at once. */
  private readonly arrivals: Float64Array;
  /** By the id of a load: what it was last found to wait for. */
  private readonly obstacles: (Node | undefined)[];
  /** Hoisted loads that are held back until the addresses of their neighbours are made. */
  private readonly group: Node[] = [];

  constructor(
    private readonly schedule: Schedule,
    private readonly timing: Timing,
  ) {
    this.arrivals = new Float64Array(schedule.order.length);
    this.obstacles = schedule.order.map(() => undefined);
  }

  run(): Node[] {
    const { schedule, timing } = this;
    const loads = schedule.order.filter(({ id, constraint }) => timing.isLoad[id] && constraint === Constraint.None);
    let first = 0;
    for (let next = schedule.next; next; next = schedule.next) {
      while (first < loads.length && loads[first].isPlaced) first++;
      if (!this.hoistSome(loads, first, this.startOf(next))) this.issue(next);
    }
    return schedule.placed;
  }

  /** What would stall for no longer than the next node does anyway, until `horizon`, may go before it. */
  private hoistSome(loads: readonly Node[], first: number, horizon: number): boolean {
    const { schedule, obstacles } = this;
    const before = schedule.placed.length;
    const end = Math.min(schedule.regionEnd, schedule.cursor + FARTHEST);
    for (let i = first; i < loads.length && i < first + MOST_CANDIDATES; i++) {
      const load = loads[i];
      if (schedule.positions[load.id] >= end) break;
      const obstacle = obstacles[load.id];
      if (!load.isPlaced && (!obstacle || this.isDone(obstacle, horizon)))
        obstacles[load.id] = this.hoist(load, horizon);
    }
    this.issueGroup();
    return schedule.placed.length > before;
  }

  /** Returns what is in the way, if anything is. */
  private hoist(load: Node, horizon: number): Node | undefined {
    const { schedule, timing } = this;
    const needed = new Set([load]);
    for (const { sources, clobber } of needed) {
      if (clobber && !clobber.isPlaced) return clobber;
      for (const { producer } of sources) {
        if (!producer || this.isDone(producer, horizon)) continue;
        if (timing.isLoad[producer.id] || producer.constraint !== Constraint.None) return producer;
        needed.add(producer);
      }
    }
    const nodes = [...needed].sort((a, b) => schedule.positions[a.id] - schedule.positions[b.id]);
    const obstacle = schedule.reserve(nodes);
    if (obstacle) return obstacle;
    if (!this.joinsGroup(load)) this.issueGroup();
    for (const node of nodes) if (node !== load) this.issue(node);
    this.group.push(load);
    this.arrivals[load.id] = Infinity;
    return undefined;
  }

  /** The addresses of a whole group are live at once. */
  private joinsGroup(load: Node): boolean {
    const { group, schedule, timing } = this;
    if (group.length === 0) return true;
    if (group.length === LARGEST_GROUP || timing.latencies[group[0].id] !== timing.latencies[load.id]) return false;
    const room = new Map<number, number>();
    for (const { set, size } of new Set([...group, load].flatMap(({ sources }) => sources)))
      room.set(set, (room.get(set) ?? schedule.room(set)) - size);
    return [...room.values()].every((left) => left >= 0);
  }

  private issueGroup(): void {
    for (const load of this.group) this.issue(load);
    this.group.length = 0;
  }

  private issue(node: Node): void {
    const { timing } = this;
    const start = this.startOf(node);
    this.arrivals[node.id] = timing.isLoad[node.id] ? start + timing.latencies[node.id] : 0;
    this.clock = start + timing.durations[node.id];
    this.schedule.place(node);
  }

  private startOf({ sources }: Node): number {
    let start = this.clock;
    for (const { producer } of sources) if (producer) start = Math.max(start, this.arrivals[producer.id]);
    return start;
  }

  private isDone(node: Node, horizon: number): boolean {
    return node.isPlaced && this.arrivals[node.id] <= horizon;
  }
}
