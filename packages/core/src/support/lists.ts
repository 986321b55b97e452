/** An empty list with room for two. V8 gives `[]` room for seventeen at its first push, and most lists stay short. */
export function shortList<T>(): T[] {
  const list = [undefined, undefined];
  list.pop();
  list.pop();
  return list as T[];
}

/** Likewise with room for three small integers, which V8 stores more plainly than other values. */
export function shortNumberList(): number[] {
  const list = [0, 0, 0];
  list.pop();
  list.pop();
  list.pop();
  return list;
}

/** Several times quicker than `Array.from`. */
export function times<T>(count: number, make: (i: number) => T): T[] {
  const items: T[] = [];
  for (let i = 0; i < count; i++) items.push(make(i));
  return items;
}

/** `items` in runs of `size`. The last may be shorter. */
export const chunks = <T>(items: readonly T[], size: number): T[][] =>
  times(Math.ceil(items.length / size), (i) => items.slice(i * size, (i + 1) * size));

/** In a rising list that starts at or below `value`: the index of the last number that is not above it. */
export function lastAtMost(sorted: readonly number[], value: number): number {
  let [low, high] = [0, sorted.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= value) low = middle;
    else high = middle;
  }
  return low;
}
