import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Build, Toolchain, testLinking, testPrograms, toolsFor } from '../../../test/support/programs.js';
import { describeWith, mustRun } from '../../../test/support/tools.js';

const arch = 'aarch64';
const own = (name: string) => join(import.meta.dirname, 'programs', name);

const HARDENED = '-fstack-protector-all -fstack-clash-protection -mbranch-protection=standard -mfix-cortex-a53-835769';

const BUILDS: Build[] = [
  { arch, clang: '-O0 -fno-pic', llc: '-O0' },
  {
    arch,
    clang: `-O2 -g -fPIE -march=armv8.1-a ${HARDENED}`,
    llc: '-O2 -relocation-model=pic',
    dynamic: true,
    assembler: 'gcc',
  },
];

describeWith(['clang-22', 'llvm-readelf-22', 'ld.lld-22', ...toolsFor(arch)], 'AArch64', () => {
  const tools = new Toolchain();
  testPrograms(tools, BUILDS);
  testLinking(tools, BUILDS, own('aapcs64.c'));

  test.each(BUILDS.concat({ ...BUILDS[0], clang: '-O1 -fno-pic', llc: '-O2' }))('inline assembly: $clang', (build) => {
    const object = tools.withGisel(build, own('inline-assembly.c'), '-march=armv8-a+crc');
    expect(tools.execute(build, object)).toBe('11 checks\n');
  });

  test.each([undefined, 'gcc'] as const)('branches reach past a mebibyte, assembled by %s', (assembler) => {
    const tests = ['icmp eq i32 %n, 0', 'icmp slt i32 %n, 0', 'icmp ugt i32 %n, 5'];
    const functions = tests.map(
      (test, i) => `define i32 @f${i}(i32 %n) {
        %c = ${test}
        br i1 %c, label %far, label %near, !prof !{!"branch_weights", i32 1, i32 99}
      near:
        call void asm sideeffect "b 1f; .zero ${i === 1 ? 40000 : 1100000}; 1:", ""()
        ret i32 1
      far:
        call void asm sideeffect "nop", ""()
        ret i32 2
      }`,
    );
    const calls = [0, -1, 3].flatMap((n) => tests.map((_, i) => `call i32 @f${i}(i32 ${n})`));
    const ir = `${functions.join('\n')}
      declare i32 @printf(ptr, ...)
      @format = constant [3 x i8] c"%d\\00"
      define i32 @main() {
        ${calls.map((call, i) => `%r${i} = ${call}\ncall i32 (ptr, ...) @printf(ptr @format, i32 %r${i})`).join('\n')}
        ret i32 0
      }`;
    expect(tools.execute({ arch }, tools.compileIR({ arch, llc: '-O2', assembler }, ir))).toBe('211122111');
  });

  // The processor enforces it only if every object of the program says so, which the C library's may not.
  test('a program that is protected throughout runs, and stops where a landing place is missing', () => {
    const source = `static int seven(void) { return 7; }
      int (*volatile pointer)(void) = seven;
      __attribute__((noinline)) static int pick(int n) {
        static void *const labels[] = {&&a, &&b};
        switch (n) { case 0: return pointer(); case 1: n += pointer(); break; case 2: n *= pointer(); break;
                     case 3: n -= pointer(); break; case 4: n ^= pointer(); }
        goto *labels[n & 1];
        a: return n;
        b: return -n;
      }
      void _start(void) {
        pointer = (void *)((char *)pointer + SKIP);
        int sum = 0;
        for (volatile int n = 0; n < 6; n++) sum += pick(n);
        register long status asm("x0") = sum != 17, number asm("x8") = 93;
        asm volatile("svc #0" : : "r"(status), "r"(number));
      }`;
    const clang = ['clang-22', '--target=aarch64-linux-gnu', '-O1', '-mbranch-protection=standard', '-S', '-emit-llvm'];
    const skipping = (bytes: number) => {
      const ir = mustRun([...clang, `-DSKIP=${bytes}`, '-xc', '-', '-o-'], { input: source });
      return tools.make('', ['ld.lld-22', tools.compileIR({ arch, llc: '-O2' }, ir)]);
    };
    const program = skipping(0);
    expect(mustRun(['llvm-readelf-22', '-n', program])).toContain('aarch64 feature: BTI, PAC, GCS');
    mustRun(['qemu-aarch64', program]);
    expect(() => mustRun(['qemu-aarch64', skipping(4)], { cwd: join(program, '..') })).toThrow('Illegal instruction');
  });
});
