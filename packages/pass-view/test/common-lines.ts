/** The length of a longest common subsequence, by the textbook's table. */
export function commonLines(before: readonly string[], after: readonly string[]) {
  const ids = new Map(before.map((line, i) => [line, i]));
  const right = after.map((line) => ids.get(line) ?? -1);
  let [above, row] = [new Int32Array(after.length + 1), new Int32Array(after.length + 1)];
  for (const id of before.map((line) => ids.get(line))) {
    for (let j = 0; j < right.length; j++) row[j + 1] = id === right[j] ? above[j] + 1 : Math.max(row[j], above[j + 1]);
    [above, row] = [row, above];
  }
  return above[after.length];
}
