import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mustRun, root } from '../../../test/support/tools.js';

const { fround } = Math;

function shade(column: number, row: number) {
  const [x, y] = [column / 32 - 2, 1 - row / 16];
  let [re, im, count] = [x, y, 0];
  for (; count < 39 && fround(fround(re * re) + fround(im * im)) <= 4; count++) {
    [re, im] = [fround(fround(fround(re * re) - fround(im * im)) + x), fround(2 * fround(re * im) + y)];
  }
  return ' .:-=+*#%@'[count >> 2];
}

const picture = Array.from({ length: 33 }, (_, row) => Array.from({ length: 80 }, (_, i) => shade(i, row)).join(''));

test.each(['gfx803', 'gfx1100'])('`npm run kernel -- %s` draws what the host does', (cpu) => {
  const lines = mustRun([process.execPath, join(root, 'scripts/run.mjs'), 'kernel', cpu]).split('\n');
  expect(lines.slice(0, 33)).toEqual(picture);
  expect(lines[33]).toMatch(new RegExp(`^${cpu}: \\d+ wave instructions$`));
});
