import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeWith, scratchFolder } from '../../../../test/support/tools.js';
import { BUILDS, TOOLS, execute } from './harness.js';

const EXPECTED = {
  math: [15.625, -14, 0.625, 2, -1, -0.801144, 2, 3],
  withNaN: [7, 7, 1, 0],
  variadic: [0.25, -9],
  atomics: [3.5, 4, 1],
  copies: [3],
  rounding: [1],
};

describeWith(TOOLS, 'library calls, NaNs and the stack', () => {
  const folder = scratchFolder();
  test.each(BUILDS)('$arch $flags', (build) => {
    const output = execute(folder, build, readFileSync(join(import.meta.dirname, 'library.ll'), 'utf8'));
    expect(output.trim().split('\n').map(Number)).toEqual(Object.values(EXPECTED).flat());
  });
});
