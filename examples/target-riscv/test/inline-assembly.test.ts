import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Build, Toolchain, toolsFor } from '../../../test/support/programs.js';
import { describeWith, root } from '../../../test/support/tools.js';

describeWith(['clang-22', ...toolsFor('riscv64')], 'RISC-V', () => {
  const tools = new Toolchain();
  test.each<Build>([
    { arch: 'riscv64', clang: '-O0 -fno-pic', llc: '-load=./examples/target-riscv -O0', assembler: 'clang' },
    { arch: 'riscv64', clang: '-O2 -g -fno-pic', llc: '-load=./examples/target-riscv -O2', assembler: 'gcc' },
    { arch: 'riscv64', clang: '-O1 -g -fno-pic', llc: '-load=./examples/target-riscv -O2' },
  ])('inline assembly under QEMU: $clang', (build) => {
    const object = tools.withGisel(build, join(root, 'test/programs/inline-assembly.c'));
    expect(tools.execute(build, object)).toBe('15 checks\n');
  });
});
