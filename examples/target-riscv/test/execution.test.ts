import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testOperations } from '../../../test/support/operations.js';
import { type Build, Toolchain, testPrograms, toolsFor } from '../../../test/support/programs.js';
import { describeWith, root } from '../../../test/support/tools.js';

const build = (clang: string, llc: string, rest?: Partial<Build>): Build => ({
  arch: 'riscv64',
  clang,
  llc: `-load=./examples/target-riscv ${llc}`,
  ...rest,
});

const BUILDS = [
  build('-O0 -fno-pic', '-O2', { assembler: 'clang' }),
  build('-O2 -fno-pic', '-O0', { assembler: 'gcc' }),
  build('-O3 -fPIC', '-O2 -relocation-model=pic', { dynamic: true }),
];

/** Counts down, over and back across a block of more than 1 MiB that runs once. */
function longLoop() {
  const stores = Array.from(
    { length: 50_000 },
    (_, i) => `store volatile i64 ${0x1234_5678_9abc_d9f1n + BigInt(i) * 0x10_0100_1000n}, ptr @cell`,
  );
  return `@cell = global i64 0
    @format = constant [4 x i8] c"%lx\\00"
    declare i32 @printf(ptr, ...)
    define i32 @main() {
    entry:
      br label %head
    head:
      %n = phi i32 [3, %entry], [%next, %tail]
      %skip = icmp ne i32 %n, 2
      br i1 %skip, label %tail, label %long
    long:
      ${stores.join('\n')}
      store volatile i64 256, ptr @cell
      br label %tail
    tail:
      %old = load volatile i64, ptr @cell
      %new = add i64 %old, 1
      store volatile i64 %new, ptr @cell
      %next = sub i32 %n, 1
      %more = icmp ne i32 %next, 0
      br i1 %more, label %head, label %done
    done:
      call i32 (ptr, ...) @printf(ptr @format, i64 %new)
      ret i32 0
    }`;
}

describeWith(['clang-22', 'opt-22', ...toolsFor('riscv64')], 'RISC-V under QEMU', () => {
  const tools = new Toolchain();
  testPrograms(tools, BUILDS, { halves: [join(import.meta.dirname, 'programs/lp64d.c')] });
  testOperations(tools, [{ ...BUILDS[0], assembler: undefined }, BUILDS[1]]);

  test('paths that need no frame run and unwind', () => {
    const [source, tables] = [join(root, 'test/programs/early-exits.c'), '-fasynchronous-unwind-tables'];
    const output = tools.execute(BUILDS[2], tools.withGisel(BUILDS[2], source, tables));
    expect(output).toBe(tools.reference(BUILDS[2], source, [tables]));
  });

  test.each(['gcc', undefined] as const)('branches further than a jump reaches, assembled by %s', (assembler) => {
    expect(tools.execute(BUILDS[1], tools.compileIR({ ...BUILDS[1], assembler }, longLoop()))).toBe('102');
  });
});
