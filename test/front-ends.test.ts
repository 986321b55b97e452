// IR as other versions of clang write it, with the flags that projects use, and from C++.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { type Build, Toolchain, toolsFor } from './support/programs.js';
import { describeWith, root } from './support/tools.js';

const program = (name) => join(root, 'test/programs', name);

/** Each flag meets each version, and both of our levels and byte orders. */
const VERSIONS = [14, 16, 19, 22];
const FLAGS = ['-O0 -g', '-Os -g -fstack-protector-strong', '-O2 -ffunction-sections -fdata-sections'];
const WHOLE = ['arithmetic.c', 'control.c', 'linkage.c'].map(program);

describeWith([...VERSIONS.map((version) => `clang-${version}`), ...toolsFor('mipsel', 'mips')], 'front ends', () => {
  const tools = new Toolchain();

  describe.each(VERSIONS)('clang %i', (version) => {
    const turn = VERSIONS.indexOf(version);
    const build = (clang: string, i: number): Build => ({
      version,
      arch: turn < 2 ? 'mipsel' : 'mips',
      clang: `${clang} -fno-pic`,
      llc: `${(turn + i) % 2 ? '-O0' : '-O2'} ${
        clang
          .match(/-f\w+-sections/g)
          ?.join(' ')
          .replaceAll('-f', '-') ?? ''
      }`.trim(),
    });

    test.each(FLAGS)('%s', (flags) => {
      const index = FLAGS.indexOf(flags);
      const [own, source] = [build(flags, index), WHOLE[(turn + index) % WHOLE.length]];
      expect(tools.execute(own, tools.withGisel(own, source))).toBe(tools.reference(own, source, []));
    });

    test('-ffast-math', () => {
      const [own, source] = [build('-O2 -ffast-math', 0), program('front-ends/numbers.c')];
      expect(tools.execute(own, tools.withGisel(own, source))).toBe(tools.reference(own, source, []));
    });

    test('-fstack-protector-strong stops every overrun, and nothing else', () => {
      const own = build(`-O${turn % 3} -fstack-protector-strong`, 1);
      expect(tools.execute(own, tools.withGisel(own, program('front-ends/overrun.c')))).toBe('.......!!!!!!!');
    });

    test.each(['-O0 -g', '-O2'])('C++ without exceptions, %s', (level) => {
      const own = build(`${level} -std=c++17 -fno-exceptions -fno-rtti`, level.length);
      const sources = ['shapes.cpp', 'use-shapes.cpp'].map((name) => program(`front-ends/${name}`));
      const byClang = (source) =>
        tools.make('.o', [`clang-${version}`, `--target=${own.arch}-linux-gnu`, ...own.clang.split(' '), '-c', source]);
      const reference = tools.execute(own, ...sources.map(byClang));
      expect(reference).toMatch(/^\+early\n[^]*square[^]*-early\n$/);
      expect(tools.execute(own, ...sources.map((source) => tools.withGisel(own, source)))).toBe(reference);
    });
  });
});
