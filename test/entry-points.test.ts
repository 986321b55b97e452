// Indirect functions, and prefix and prologue data.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseIR } from '@gisel/llvm-ir';
import { expect, test } from 'vitest';
import { DARWIN_TOOLS, DarwinToolchain } from './support/darwin.js';
import { LINUX_TARGETS, LINUX_TOOLS, objectFor, pipelineFor } from './support/linux-targets.js';
import { Toolchain, emulatorOf } from './support/programs.js';
import { describeWith, giselCommand, mustRun, root, scratchFolder } from './support/tools.js';

const program = (name: string) => readFileSync(join(root, 'test/programs', name), 'utf8');

const INDIRECT = program('indirect-functions.ll');
const CHOSEN = '11 22 33 44 55 ';

/** Eight bytes that jump to the twelfth. */
const JUMPS = { x86_64: 0x0aeb, aarch64: 0x14000003, mipsel: 0x10000002, riscv64: 0x00c0006f };
const DISTANCE = 'sub (i64 ptrtoint (ptr @tag to i64), i64 ptrtoint (ptr @marked to i64))';
const withData = (arch: string) =>
  program('entry-data.ll').replace(
    'prologue JUMP',
    `prologue <{ i64, i32 }> <{ i64 ${JUMPS[arch]}, i32 trunc (i64 ${DISTANCE} to i32) }>`,
  );
const READ = '1 55 66 77 ';

describeWith(LINUX_TOOLS, 'on Linux', () => {
  const tools = new Toolchain();
  const folder = scratchFolder();

  /** A static object at -O0, and position-independent assembly at -O3. */
  function outputs(arch: string, ir: string) {
    const assembly = pipelineFor(arch, { optLevel: 3, relocationModel: 'pic' }).emitAssembly(parseIR(ir));
    const assembled = tools.make('.o', ['clang-22', `--target=${arch}-linux-gnu`, '-c', tools.save(assembly)]);
    return [
      tools.execute({ arch }, tools.save(objectFor(arch, ir, { optLevel: 0 }))),
      tools.execute({ arch, dynamic: true }, assembled),
    ];
  }

  test.each(['x86_64', 'aarch64', 'riscv64'])('%s: ifunc', (arch) => {
    expect(outputs(arch, INDIRECT)).toEqual([CHOSEN, CHOSEN]);
  });

  test.each(['x86_64', 'aarch64'])('%s: ifunc in gisel build', (arch) => {
    const source = join(folder, 'indirect.ll');
    writeFileSync(source, INDIRECT);
    const executable = tools.make('', [...giselCommand, 'build', `-mtriple=${arch}-linux-gnu`, source]);
    expect(mustRun([...emulatorOf(arch), executable])).toBe(CHOSEN);
  });

  test.each(LINUX_TARGETS)('%s: prefix and prologue data', (arch) => {
    expect(outputs(arch, withData(arch))).toEqual([READ, READ]);
  });
});

describeWith(DARWIN_TOOLS, 'on macOS', () => {
  const tools = new DarwinToolchain();

  test.each([undefined, 'clang'] as const)('assembled by %s', (assembler) => {
    const build = { arch: 'aarch64', llc: '-O2', assembler };
    expect(tools.execute(build, tools.compileIR(build, INDIRECT))).toBe(CHOSEN);
    expect(tools.execute(build, tools.compileIR(build, withData('aarch64')))).toBe(READ);
  });
});

test.each([
  ['mipsel', INDIRECT, "'ifunc' is not supported"],
  ['x86_64', '@f = ifunc void (), ptr @g\ndeclare ptr @g()', 'must be a function that this module defines'],
  ['aarch64', 'define void @f() prefix i16 1 { ret void }', 'a multiple of 4 bytes'],
])('%s refuses what cannot work', (arch, ir, message) => {
  expect(() => objectFor(arch, ir)).toThrow(message);
});
