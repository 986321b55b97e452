const CHUNK = 1 << 14;

/** Builds one list of integers after another. They share chunks of memory, so a list leaves no garbage as it grows. */
export class NumberList {
  items: Int32Array = new Int32Array(0);
  length = 0;

  push(value: number): void {
    const at = this.extend(1);
    this.items[at] = value;
  }

  /** Adds zeros, and returns where they start. */
  extend(count: number): number {
    const start = this.length;
    if ((this.length += count) > this.items.length) this.grow(start);
    return start;
  }

  /** Ends this list, and starts the next. */
  take(): Int32Array {
    const { items, length } = this;
    this.items = items.subarray(length);
    this.length = 0;
    return items.subarray(0, length);
  }

  private grow(filled: number): void {
    const larger = new Int32Array(Math.max(CHUNK, 2 * this.length));
    larger.set(this.items.subarray(0, filled));
    this.items = larger;
  }
}
