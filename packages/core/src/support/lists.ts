/** An empty list with room for two. V8 gives `[]` room for seventeen at its first push, and most lists stay short. */
export function shortList<T>(): T[] {
  const list = [undefined, undefined];
  list.pop();
  list.pop();
  return list as T[];
}
