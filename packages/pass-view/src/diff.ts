import library from '@jest/diff-sequences';
import type { Hunk } from './trace.js';

// Its types describe its CommonJS entry point, and not the one that is imported.
const diffSequences = library as unknown as typeof library.default;

/**
 * The fewest changes that turn one list of lines into the other. Myers's algorithm is quadratic in their number, but
 * most lines that a pass changes occur on one side only. Those can match nothing, so it is not shown them.
 */
export function diffLines(before: readonly string[], after: readonly string[]): Hunk[] {
  const ids = new Map(before.map((line, i) => [line, i]));
  const beforeIds = before.map((line) => ids.get(line));
  const afterIds = after.map((line) => ids.get(line));
  const left = placesOfShared(beforeIds, afterIds);
  const right = placesOfShared(afterIds, beforeIds);

  const hunks: Hunk[] = [];
  let [kept, beforeAt, afterAt] = [0, 0, 0];
  const changeUpTo = (beforeEnd: number, afterEnd: number): void => {
    hunks.push({ kept, removed: beforeEnd - beforeAt, added: after.slice(afterAt, afterEnd) });
    kept = 0;
  };
  diffSequences(
    left.length,
    right.length,
    (a, b) => beforeIds[left[a]] === afterIds[right[b]],
    (count, a, b) => {
      for (let i = 0; i < count; i++, kept++) {
        const [from, to] = [left[a + i], right[b + i]];
        if (from > beforeAt || to > afterAt) changeUpTo(from, to);
        [beforeAt, afterAt] = [from + 1, to + 1];
      }
    },
  );
  changeUpTo(before.length, after.length);
  return hunks;
}

function placesOfShared<Item>(items: readonly Item[], others: readonly Item[]): number[] {
  const present = new Set(others);
  return [...items.keys()].filter((i) => present.has(items[i]));
}
