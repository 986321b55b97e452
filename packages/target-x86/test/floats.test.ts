import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Toolchain, toolsFor } from '../../../test/support/programs.js';
import { describeWith } from '../../../test/support/tools.js';

const [FLOATS, CALLS, ENVIRONMENT] = ['floats.c', 'float-calls.c', 'environment.ll'].map((name) =>
  join(import.meta.dirname, 'programs', name),
);

const SCALAR = '-fno-math-errno -fno-vectorize -fno-slp-vectorize';
const BUILDS = [
  { arch: 'x86_64', clang: '-O0', llc: '-O0' },
  { arch: 'x86_64', clang: `-O2 ${SCALAR}`, llc: '-O2' },
  { arch: 'x86_64', clang: `-O1 ${SCALAR} -msse4.1 -mfma -mf16c`, llc: '-O2', assembler: 'gcc' },
];

describeWith([...toolsFor('x86_64'), 'clang-22'], 'floating point', () => {
  const tools = new Toolchain();

  test.each(BUILDS)("computes what gcc's code does: $clang", (build) => {
    const lines = tools.execute(build, tools.withGisel(build, FLOATS)).split('\n');
    const expected = tools.reference(build, FLOATS, []).split('\n');
    const wrong = expected.flatMap((line, n) => (lines[n] === line ? [] : [[n, line, lines[n]]]));
    expect(wrong.slice(0, 3)).toEqual([]);
  });

  test.each(BUILDS.slice(0, 2))("crosses calls to and from gcc's code: $clang", (build) => {
    const mixed = tools.execute(build, tools.withGisel(build, CALLS, '-DFIRST'), tools.withGcc(build, CALLS));
    expect(mixed).toBe(tools.reference(build, CALLS, ['-DFIRST'], []));
  });

  test("shares the C library's environment", () => {
    const [zero, nearest, up, down] = ['0 c00 aa', '1 0 ab', '2 800 aa', '3 400 ab'];
    const output = tools.execute(BUILDS[1], tools.compileIR(BUILDS[1], readFileSync(ENVIRONMENT, 'utf8')));
    expect(output.trim().split('\n')).toEqual([zero, up, nearest, down, zero, up, nearest, down, zero]);
  });
});
