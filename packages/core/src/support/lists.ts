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

export const times = <T>(count: number, make: (i: number) => T): T[] =>
  Array.from({ length: count }, (_, i) => make(i));
