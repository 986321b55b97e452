/** A binary heap of the ids of ranges: highest priority first, and of equals the lowest id. */
export class RangeQueue {
  /** Each id follows its priority. Looking into the ranges themselves would miss the cache at every step. */
  private readonly heap: number[] = [];

  get isEmpty(): boolean {
    return this.heap.length === 0;
  }

  push(id: number, priority: number): void {
    const { heap } = this;
    let at = heap.length;
    heap.push(priority, id);
    for (let parent; at > 0 && !this.precedes((parent = ((at - 2) >> 2) << 1), priority, id); at = parent) {
      this.put(at, heap[parent], heap[parent + 1]);
    }
    this.put(at, priority, id);
  }

  pop(): number {
    const { heap } = this;
    const top = heap[1];
    const id = heap.pop() as number;
    const priority = heap.pop() as number;
    let at = 0;
    for (let child = 2; child < heap.length; child = 2 * at + 2) {
      if (child + 2 < heap.length && this.precedes(child + 2, heap[child], heap[child + 1])) child += 2;
      if (!this.precedes(child, priority, id)) break;
      this.put(at, heap[child], heap[child + 1]);
      at = child;
    }
    if (heap.length > 0) this.put(at, priority, id);
    return top;
  }

  private precedes(at: number, priority: number, id: number): boolean {
    return this.heap[at] > priority || (this.heap[at] === priority && this.heap[at + 1] < id);
  }

  private put(at: number, priority: number, id: number): void {
    this.heap[at] = priority;
    this.heap[at + 1] = id;
  }
}
