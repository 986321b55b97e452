import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeWith } from '../../../../test/support/tools.js';
import { Toolchain } from '../../../../test/support/programs.js';
import { BUILDS, TOOLS } from './builds.js';

const EXPECTED = {
  math: [15.625, -14, 0.625, 2, -1, -0.801144, 2, 3],
  withNaN: [7, 7, 1, 0],
  variadic: [0.25, -9],
  atomics: [3.5, 4, 1],
  copies: [3],
  rounding: [1],
};

describeWith(TOOLS, 'library calls, NaNs and the stack', () => {
  const tools = new Toolchain();
  test.each(BUILDS)('$arch $llc', (build) => {
    const ir = readFileSync(join(import.meta.dirname, 'library.ll'), 'utf8');
    const output = tools.execute(build, tools.compileIR(build, ir));
    expect(output.trim().split('\n').map(Number)).toEqual(Object.values(EXPECTED).flat());
  });
});
