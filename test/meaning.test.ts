// What front ends ask for beside instructions has its effect when the program runs.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Build, Toolchain, toolsFor } from './support/programs.js';
import { describeWith, mustRun, root } from './support/tools.js';

const program = (name) => join(root, 'test/programs/meaning', name);
const riscv = (clang, llc): Build => ({
  arch: 'riscv64',
  clang,
  llc: `-load=./examples/target-riscv ${llc}`,
  assembler: 'clang',
});
const mips = (clang, llc): Build => ({ arch: 'mipsel', clang, llc });

describeWith(['clang-22', 'llvm-readelf-22', ...toolsFor('mipsel', 'riscv64')], 'under QEMU', () => {
  const tools = new Toolchain();

  const STRICT = '-O2 -fno-pic -fno-math-errno -Xclang -fexperimental-strict-floating-point';
  test.each([mips(STRICT, '-O0'), mips(STRICT, '-O2'), riscv(STRICT, '-O0'), riscv(STRICT, '-O2')])(
    'strict floats round and raise as they should: $arch $llc',
    (build) => {
      const source = program('strict-float.c');
      const reference = tools.reference(build, source, ['-O0', '-frounding-math', '-fsignaling-nans']);
      expect(tools.execute(build, tools.withGisel(build, source))).toBe(reference);
    },
  );

  test.each([
    mips('-O2 -fPIC', '-O2 -relocation-model=pic'),
    riscv('-O2 -fPIC -ffixed-x18', '-O2 -relocation-model=pic'),
    riscv('-O1 -fPIC -ffixed-x18', '-O0 -relocation-model=pic'),
  ])('sections, relative tables and named registers: $arch $llc', (build) => {
    const object = tools.withGisel(build, program('placement.c'));
    expect(tools.execute(build, object)).toBe('111111111');
    expect(mustRun(['llvm-readelf-22', '-S', object])).toMatch(/own_bss +NOBITS/);
  });
});
