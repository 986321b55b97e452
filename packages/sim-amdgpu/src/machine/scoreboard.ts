// Memory instructions take effect at once, but their results count as missing until an s_waitcnt proves that they
// have arrived. Each takes a ticket in a queue; a wait for "at most n" retires all but the last n of an ordered queue.
import { fail } from '../errors.js';
import { nameOfSlot, SLOT_COUNT } from './registers.js';

export enum Queue {
  Vector,
  Local,
  /** Until GFX12 it shares a counter with Local. It returns in any order. */
  Scalar,
}

const QUEUES = [Queue.Vector, Queue.Local, Queue.Scalar];
const COUNTER_NAMES = ['vmcnt', 'lgkmcnt', 'lgkmcnt'];

export class Scoreboard {
  private readonly issued = [0, 0, 0];
  private readonly retired = [0, 0, 0];
  private readonly tickets = new Float64Array(QUEUES.length * SLOT_COUNT);

  issue(queue: Queue, results: readonly number[]): void {
    const ticket = ++this.issued[queue];
    for (const slot of results) this.tickets[queue * SLOT_COUNT + slot] = ticket;
  }

  wait(vectorCount: number, localCount: number, scalarCount = localCount): void {
    this.retire(Queue.Vector, vectorCount);
    this.retire(Queue.Local, localCount);
    if (scalarCount === 0) this.retire(Queue.Scalar, 0);
  }

  private retire(queue: Queue, outstanding: number): void {
    this.retired[queue] = Math.max(this.retired[queue], this.issued[queue] - outstanding);
  }

  /** A load may overwrite the result of an earlier one in its own ordered queue: `behind` has a bit for those. */
  check(reads: readonly number[], writes: readonly number[], behind = 0): void {
    for (const queue of QUEUES) {
      if (this.retired[queue] === this.issued[queue]) continue;
      this.requireArrived(queue, reads, 'read');
      if (((behind >> queue) & 1) === 0) this.requireArrived(queue, writes, 'written');
    }
  }

  private requireArrived(queue: Queue, slots: readonly number[], use: string): void {
    for (const slot of slots) {
      if (this.tickets[queue * SLOT_COUNT + slot] <= this.retired[queue]) continue;
      fail(`${nameOfSlot(slot)} is ${use} before its load has been waited for (s_waitcnt ${COUNTER_NAMES[queue]})`);
    }
  }
}
