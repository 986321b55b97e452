import { expect, test } from 'vitest';
import { describeWith, scratchFolder } from '../../../test/support/tools.js';
import { KINDS } from '../scripts/fuzz/kinds.mjs';
import { Random } from '../scripts/fuzz/mutate.mjs';

const folder = scratchFolder();
const PARSERS = `ir mir checks run-lines loader assembly inline-assembly elf-object elf-library coff-object dll def server bazel`;
const COUNTS = { ...Object.fromEntries(PARSERS.split(' ').map((kind) => [kind, 100])), 'round-trip': 4 };

test.each(Object.keys(COUNTS))('%s: each input gives a result or a diagnostic', async (kind) => {
  const outcomes = new Set();
  for (let seed = 1; seed <= COUNTS[kind]; seed++) {
    outcomes.add(await KINDS[kind].run(KINDS[kind].make(new Random(seed)), folder));
  }
  expect(outcomes).toContain('accepted');
  if (kind !== 'round-trip') expect(outcomes).toContain('refused');
});

describeWith(['llvm-stress-22'], 'modules from llvm-stress', () => {
  test.each(['stress', 'odd-stress'])('%s: all compile', (kind) => {
    for (const seed of [1, 2, 3, 4, 68, 97]) {
      expect(KINDS[kind].run(KINDS[kind].make(new Random(seed), seed))).toBe('accepted');
    }
  });
});
