import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Build, Toolchain, testPrograms, toolsFor } from '../../../test/support/programs.js';
import { describeWith, root } from '../../../test/support/tools.js';

const BUILDS: Build[] = [
  { arch: 'mipsel', clang: '-O0 -fno-pic', llc: '-O0' },
  { arch: 'mipsel', clang: '-O2 -fno-pic -march=mips32 -mfp32', llc: '-O0', assembler: 'gcc' },
  { arch: 'mipsel', clang: '-O3 -fPIC', llc: '-O2 -relocation-model=pic', dynamic: true },
  { arch: 'mipsel', clang: '-O1 -fno-pic -mfp64', llc: '-O0' },
  { arch: 'mips', clang: '-O2 -fno-pic', llc: '-O0' },
  { arch: 'mips', clang: '-O2 -fno-pic -march=mips32', llc: '-O2' },
  { arch: 'mips', clang: '-O0 -fPIC -march=mips32', llc: '-O0 -relocation-model=pic', assembler: 'gcc' },
];

describeWith(['clang-22', ...toolsFor('mipsel', 'mips')], 'under QEMU', () => {
  const tools = new Toolchain();
  const own = (name) => join(import.meta.dirname, 'programs', name);
  testPrograms(tools, BUILDS);

  test.each(['mipsel', 'mips'])('objects passed by value, and results too large for registers: %s', (arch) => {
    const build = { arch, llc: '-O0' };
    const ours = tools.compileIR(build, readFileSync(own('by-value.ll'), 'utf8'));
    expect(tools.execute(build, ours, tools.withGcc(build, own('by-value.c')))).toBe(
      '7 1 3 7\n1 100 101 -5\n3 2 1 5 11 4\n',
    );
  });

  test('the sample that `npm start` compiles', () => {
    const sample = readFileSync(join(root, 'examples/collatz.ll'), 'utf8');
    expect(tools.execute(BUILDS[0], tools.compileIR(BUILDS[0], sample))).toBe('111 steps\n');
  });
});
