// Debian's C library is hard-float, so the program stands alone. gcc's hard-float build of it is the reference.
import { join } from 'node:path';
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';
import { type Build, Toolchain, toolsFor } from '../../../test/support/programs.js';
import { describeWith, mustRun, scratchFolder } from '../../../test/support/tools.js';

const [PROGRAM, RUNTIME] = ['soft-float.c', 'soft-float-runtime.c'].map((name) =>
  join(import.meta.dirname, 'programs', name),
);

describeWith(['clang-22', 'llvm-objdump-22', 'llvm-readelf-22', ...toolsFor('mipsel', 'mips')], 'soft float', () => {
  const tools = new Toolchain();
  const program = join(scratchFolder(), 'program');
  function execute({ arch }: Build, ...inputs: string[]) {
    const flags = ['-w', '-fno-pic', '-ffp-contract=off', '-static', '-nostdlib', '-Wl,--no-warn-mismatch'];
    mustRun([`${arch}-linux-gnu-gcc`, ...flags, ...inputs, RUNTIME, '-lgcc', '-o', program]);
    return mustRun([`qemu-${arch}`, program]);
  }

  test.each<Build>([
    { arch: 'mipsel', clang: '-O1 -msoft-float -fno-pic', llc: '-O0', assembler: 'gcc' },
    { arch: 'mips', clang: '-O2 -msoft-float -fno-pic', llc: '-O2' },
  ])('$arch at $llc', (build) => {
    const reference = execute(build, PROGRAM, tools.withGcc(build, PROGRAM, '-DPEER'));
    expect(reference).toContain('3ff8000000000000');
    const object = tools.withGisel(build, PROGRAM);
    expect(execute(build, '-DSOFT', object, tools.withGcc(build, PROGRAM, '-DPEER', '-msoft-float'))).toBe(reference);
    expect(mustRun(['llvm-objdump-22', '-d', object])).not.toMatch(/\$f\d/);
    expect(mustRun(['llvm-readelf-22', '-A', object])).toMatch(/CPR1 size: 0[^]*FP ABI: Soft float/);
  });
});

test('a file cannot mix soft and hard float', () => {
  const ir = 'define void @a() "use-soft-float"="true" { ret void }\ndefine void @b() { ret void }';
  expect(() => createPipeline({ target: mips }).emitObject(parseIR(ir))).toThrow('both soft-float and hard-float');
});
