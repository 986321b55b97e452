const LOWEST = -(2 ** 31);

/** An array of integers that finds the next large one in logarithmic time. */
export class MaxTree {
  /** Node `i` has the greater of nodes `2i` and `2i + 1`. The array itself starts at `base`. */
  private readonly nodes: Int32Array;
  private readonly base: number;

  constructor(length: number) {
    this.base = 2 ** (32 - Math.clz32(length));
    this.nodes = new Int32Array(2 * this.base).fill(LOWEST);
  }

  get(index: number): number {
    return this.nodes[this.base + index];
  }

  set(index: number, value: number): void {
    const { nodes } = this;
    nodes[this.base + index] = value;
    for (let i = (this.base + index) >> 1; i > 0; i >>= 1) nodes[i] = Math.max(nodes[2 * i], nodes[2 * i + 1]);
  }

  /** The first index from `start` on whose value is above `bound`, or else one past the end. */
  firstAbove(start: number, bound: number): number {
    const { nodes, base } = this;
    let i = base + start;
    while (nodes[i] <= bound) {
      while (i & 1) i >>= 1;
      if (i++ === 0) return base;
    }
    while (i < base) i = nodes[2 * i] > bound ? 2 * i : 2 * i + 1;
    return i - base;
  }
}
