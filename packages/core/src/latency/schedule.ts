// A schedule in the making, from the top down. The nodes have an order already, whose need for registers is known at
// every point. A strategy places the next of them, which is always allowed, or hoists later ones, which is allowed only
// if all that they pass stays within the limits. So no choice can lead to a dead end.
import { Constraint } from '../analysis/mobility.js';
import type { Node, Value } from '../schedule/graph.js';

/** What a block has to spare. The lists are by pressure set. */
export interface Registers {
  readonly limits: readonly number[];
  readonly liveOut: readonly number[];
  outlivesBlock(value: Value): boolean;
}

export class Schedule {
  readonly placed: Node[] = [];
  /** The position of the first node that is not placed. */
  cursor = 0;
  /** By node id. */
  readonly positions: Int32Array;
  /** The position of the next barrier. */
  private barrier = -1;
  /** By set, and then by position: the registers that are live before that node. */
  private readonly live: Int32Array[];
  /** Likewise: by how much a hoist changes that count more than the one before. */
  private readonly steps: Int32Array[];

  constructor(
    readonly order: readonly Node[],
    private readonly registers: Registers,
  ) {
    this.positions = new Int32Array(order.length);
    for (const node of order) for (const { readers } of node.sources) readers.length = 0;
    order.forEach((node, position) => {
      this.positions[node.id] = position;
      node.isPlaced = false;
      for (const { readers } of node.sources) readers.push(node);
    });
    this.live = registers.limits.map(() => new Int32Array(order.length + 1));
    this.steps = registers.limits.map(() => new Int32Array(order.length + 1));
    this.countLive();
  }

  /** None once all are placed. */
  get next(): Node | undefined {
    while (this.cursor < this.order.length && this.order[this.cursor].isPlaced) this.cursor++;
    return this.cursor < this.order.length ? this.order[this.cursor] : undefined;
  }

  /** Nothing is hoisted from this position or beyond. */
  get regionEnd(): number {
    const { order, cursor } = this;
    if (this.barrier >= cursor) return this.barrier;
    let end = cursor;
    while (end < order.length && order[end].constraint !== Constraint.Barrier) end++;
    return (this.barrier = end);
  }

  /** How many more registers of a set could be live here. */
  room(set: number): number {
    return this.registers.limits[set] - this.live[set][this.cursor];
  }

  place(node: Node): void {
    node.isPlaced = true;
    this.placed.push(node);
  }

  /**
   * Marks `nodes`, which are in order, as placed, and leaves it to the caller to list them. If the registers do not allow
   * that, it changes nothing and returns the last node that they cannot pass.
   */
  reserve(nodes: readonly Node[]): Node | undefined {
    const { cursor, steps, live } = this;
    const last = this.positions[nodes[nodes.length - 1].id];
    for (const node of nodes) this.lift(node);
    let obstacle = -1;
    for (let set = 0; set < steps.length; set++) {
      const limit = this.registers.limits[set];
      for (let at = cursor, change = 0; at <= last; at++) {
        change += steps[set][at];
        if (change > 0 && live[set][at] + change > limit && at > obstacle) obstacle = at;
      }
    }
    for (let set = 0; set < steps.length; set++) {
      for (let at = cursor, change = 0; at <= last && obstacle < 0; at++) live[set][at] += change += steps[set][at];
      steps[set].fill(0, cursor, last + 2);
    }
    if (obstacle < 0) return undefined;
    for (const node of nodes) node.isPlaced = false;
    while (obstacle > cursor && this.order[--obstacle].isPlaced);
    return this.order[obstacle];
  }

  /** Its results are now live from the cursor on, and a source that it read last ends at the reader before. */
  private lift(node: Node): void {
    const { cursor, positions, registers } = this;
    const end = positions[node.id] + 1;
    node.isPlaced = true;
    for (const value of node.results) if (this.isRead(value)) this.change(value, cursor, end, 1);
    for (const value of node.sources) {
      if (registers.outlivesBlock(value)) continue;
      const { readers } = value;
      let last = readers.length - 1;
      while (last >= 0 && readers[last].isPlaced && positions[readers[last].id] >= cursor) last--;
      const from = last < 0 ? cursor : Math.max(cursor, positions[readers[last].id] + 1);
      if (from < end) this.change(value, from, end, -1);
    }
  }

  private change({ set, size }: Value, from: number, end: number, sign: number): void {
    this.steps[set][from] += sign * size;
    this.steps[set][end] -= sign * size;
  }

  private isRead(value: Value): boolean {
    return value.readers.length > 0 || this.registers.outlivesBlock(value);
  }

  private countLive(): void {
    const { order, live, registers } = this;
    const counts = [...registers.liveOut];
    for (let at = order.length - 1; at >= 0; at--) {
      const node = order[at];
      for (const value of node.results) if (this.isRead(value)) counts[value.set] -= value.size;
      for (const value of node.sources) {
        if (value.readers[value.readers.length - 1] === node && !registers.outlivesBlock(value))
          counts[value.set] += value.size;
      }
      for (let set = 0; set < counts.length; set++) live[set][at] = counts[set];
    }
  }
}
