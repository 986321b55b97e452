import { join } from 'node:path';
import { createPipeline } from '@gisel/core';
import { build, link } from '@gisel/link';
import { systemLibraries } from '@gisel/link/system';
import { parseIR } from '@gisel/llvm-ir';
import { aarch64 } from '@gisel/target-aarch64';
import { x86 } from '@gisel/target-x86';
import { expect, test } from 'vitest';
import { describeWith, mustRun, run } from '../../../test/support/tools.js';
import { PRINTED, program, workspace } from './support.js';

const { folder, written, compile } = workspace();
const [GCC, CLANG] = ['aarch64-linux-gnu-gcc', 'clang-22 --target=aarch64-linux-gnu'];
const underQemu = (bytes, ...flags) => ['qemu-aarch64', '-L', '/usr/aarch64-linux-gnu', ...flags, written(bytes)];
const assemble = (source) => compile(CLANG, written(source, '.s'));

describeWith([GCC, 'aarch64-linux-gnu-g++', 'clang-22', 'qemu-aarch64', 'readelf'], 'programs for AArch64', () => {
  const findLibrary = systemLibraries();
  const both = (compiler, ...flags) =>
    ['first.c', 'second.c'].map((name) => compile(compiler, program(name), '-fcommon', ...flags));

  test.each([
    [GCC, '-O0 -fno-pic -g'],
    [GCC, '-O2 -fpic -fno-plt -fstack-protector-all -ffunction-sections -fdata-sections'],
    [GCC, '-O1 -fPIC -mtls-dialect=trad'],
    [GCC, '-O1 -fPIC -mcmodel=tiny'],
    [GCC, '-O1 -fno-pic -mcmodel=large'],
    [CLANG, '-O2 -fPIE -g'],
    [CLANG, '-O2 -fPIC -mllvm -aarch64-elf-ldtls-generation'],
    [CLANG, '-O2 -fno-pic -mcmodel=large -mtls-size=48 -ftls-model=local-exec'],
  ])('from %s %s', (compiler, flags) => {
    const files = both(compiler, ...flags.split(' '));
    expect(mustRun(underQemu(link(files, { findLibrary })))).toBe(PRINTED);
    expect(mustRun(underQemu(link(files))), 'with the described libraries').toBe(PRINTED);
  });

  test.each(['static', 'pic'])('from gisel, %s', (relocationModel) => {
    const flags = ['-O1', '-S', '-emit-llvm', relocationModel === 'pic' ? '-fPIC' : '-fno-pic'];
    const modules = both(CLANG, ...flags).map(({ bytes }) => parseIR(bytes));
    expect(mustRun(underQemu(build(createPipeline({ target: aarch64, relocationModel }), modules)))).toBe(PRINTED);
  });

  test('segments suit pages of 64 kB, and the file is not padded to them', () => {
    const bytes = link(both(GCC));
    const { stdout, stderr } = run(['readelf', '-lW', written(bytes)]);
    const rows = Array.from(stdout.matchAll(/(LOAD|GNU_RELRO) +(\w+) (\w+) \w+ \w+ (\w+)/g), ([, type, ...numbers]) => [
      type,
      ...numbers.map(Number),
    ]);
    const loads = rows.filter(([type]) => type === 'LOAD');
    expect([stderr, loads.length]).toEqual(['', 4]);
    loads.forEach(([, offset, address], i) => {
      expect((address - offset) % 0x10000).toBe(0);
      if (i > 0) expect(address >> 16).toBeGreaterThan((loads[i - 1][2] + loads[i - 1][3] - 1) >> 16);
    });
    expect((rows.at(-1)[2] + rows.at(-1)[3]) % 0x10000).toBe(0);
    expect(bytes.length).toBeLessThan(0x8000);
  });

  test('C++ unwinds', () => {
    const files = ['-DMAIN', '-UMAIN'].map((flag) => compile('aarch64-linux-gnu-g++', program('throw.cpp'), flag));
    const bytes = link(files, { findLibrary, libraries: ['stdc++'] });
    expect(mustRun(underQemu(bytes))).toBe('unwound 2\nunwound 3\ncaught error 1\n');
  });

  test("a library's variables and thread-locals are shared, and it calls back", () => {
    const library =
      'int shared = 1; __thread int local = 20; int back(void); int total(void) { return shared + local + back(); }';
    mustRun([GCC, '-shared', '-fPIC', written(library, '.c'), '-o', join(folder, 'libmine.so')]);
    const main = `extern int shared; extern __thread int local; int total(void);
      static int chosen(void) { return 100; } static void *choose(void) { return chosen; }
      int indirect(void) __attribute__((ifunc("choose")));
      int back(void) { return indirect(); } int main(void) { shared++; local += 10; return total(); }`;
    for (const flag of ['-fno-pic', '-fPIC']) {
      const options = { libraries: ['mine'], findLibrary: systemLibraries([folder]), runPaths: [folder] };
      expect(run(underQemu(link([compile(GCC, written(main, '.c'), flag)], options))).status).toBe(132);
    }
  });

  test("long double's helpers come from gcc_s", () => {
    const source = '#include <stdio.h>\nint main(int n, char **_) { printf("%.25Lf", (n + 1.0L) / 3); }';
    expect(mustRun(underQemu(link([compile(GCC, written(source, '.c'))])))).toBe('0.6666666666666666666666667');
  });

  test.each([GCC, CLANG])('the out-of-line atomics of %s are supplied', (compiler) => {
    const file = compile(compiler, program('atomics.c'), '-O1', '-moutline-atomics');
    expect(mustRun(['readelf', '-sW', file.name])).toMatch(/__aarch64_cas16_/);
    expect(mustRun(underQemu(link([file]), '-cpu', 'cortex-a53'))).toBe('20000 20000 40000\n');
  });

  test('the rarer relocations', () => {
    expect(run(underQemu(link([compile(CLANG, program('relocations.s'))]))).status).toBe(0);
  });

  test.each([
    ['bl far\n.section .later, "ax", @nobits\n.skip 1 << 27\nfar:', /cannot reach .*reaches 128 MB either way/s],
    ['adr x0, far\n.bss\n.skip 1 << 20\n.globl far\nfar:', /cannot reach 'far'.*reaches 1 MB/s],
    ['ldr x0, [x0, :lo12:odd]\n.data\n.balign 8\n.byte 0\n.globl odd\nodd:', /takes a multiple of 8/],
    ['adrp x0, :got:main + 8', /'main' has an offset in its slot/],
  ])('%j is refused', (code, message) => {
    expect(() => link([assemble(`.globl main\nmain: ${code}\n`)])).toThrow(message);
  });
});

test('objects for two processors are refused', () => {
  const files = [x86, aarch64].map((target) => ({
    name: `${target.name}.o`,
    bytes: createPipeline({ target }).emitObject(parseIR('define i32 @main() { ret i32 0 }')),
  }));
  expect(() => link(files)).toThrow('aarch64.o: error: this is for another processor than x86_64');
});
