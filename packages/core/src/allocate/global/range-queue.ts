import type { LiveRange } from './live-range.js';

const precedes = (a: LiveRange, b: LiveRange): boolean =>
  a.priority > b.priority || (a.priority === b.priority && a.id < b.id);

/** A binary heap: highest priority first, and of equals the oldest. */
export class RangeQueue {
  private readonly heap: LiveRange[] = [];

  push(range: LiveRange): void {
    const { heap } = this;
    let at = heap.length;
    for (; at > 0 && precedes(range, heap[(at - 1) >> 1]); at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
    heap[at] = range;
  }

  pop(): LiveRange | undefined {
    const { heap } = this;
    const last = heap.pop();
    if (!last || heap.length === 0) return last;
    const top = heap[0];
    let at = 0;
    for (let child = 1; child < heap.length; child = 2 * at + 1) {
      if (child + 1 < heap.length && precedes(heap[child + 1], heap[child])) child++;
      if (!precedes(heap[child], last)) break;
      heap[at] = heap[child];
      at = child;
    }
    heap[at] = last;
    return top;
  }
}
