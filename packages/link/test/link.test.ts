import { join } from 'node:path';
import { createPipeline } from '@gisel/core';
import { build, link } from '@gisel/link';
import { systemLibraries } from '@gisel/link/system';
import { parseIR } from '@gisel/llvm-ir';
import { mips } from '@gisel/target-mips';
import { x86 } from '@gisel/target-x86';
import { describe, expect, test } from 'vitest';
import { describeNatively, mustRun, run } from '../../../test/support/tools.js';
import { PRINTED, checkDamaged, program, text, workspace } from './support.js';

const { folder, written, compile } = workspace();
const pipeline = createPipeline({ target: x86 });
const object = (name, ir) => ({ name, bytes: pipeline.emitObject(parseIR(ir)) });

const MAIN = 'define i32 @main() { ret i32 0 }';

describeNatively(['gcc', 'g++', 'clang-22', 'readelf'], 'linked programs', () => {
  const findLibrary = systemLibraries();
  const both = (compiler, ...flags) =>
    ['first.c', 'second.c'].map((name) => compile(compiler, program(name), '-fcommon', ...flags));

  test.each([
    ['gcc', '-O0', '-fno-pic', '-g'],
    ['gcc', '-O2', '-fPIC', '-fno-plt', '-fstack-protector-all', '-ffunction-sections', '-fdata-sections'],
    ['gcc', '-O1', '-fPIC', '-mcmodel=large'],
    ['clang-22', '-O2', '-fPIE', '-g'],
  ])('from %s %s %s', (compiler, ...flags) => {
    const files = both(compiler, ...flags);
    expect(mustRun([written(link(files, { findLibrary }))])).toBe(PRINTED);
    expect(mustRun([written(link(files))]), 'with the described libraries').toBe(PRINTED);
  });

  test.each(['static', 'pic'])('from gisel, %s', (relocationModel) => {
    const flags = ['-O1', '-S', '-emit-llvm', relocationModel === 'pic' ? '-fPIC' : '-fno-pic'];
    const modules = both('clang-22', ...flags).map(({ bytes }) => parseIR(bytes));
    expect(mustRun([written(build(createPipeline({ target: x86, relocationModel }), modules))])).toBe(PRINTED);
  });

  test('C++ unwinds, and has one copy of each comdat', () => {
    const files = ['-DMAIN', '-UMAIN'].map((flag) => compile('g++', program('throw.cpp'), flag, '-g'));
    const path = written(link(files, { findLibrary, libraries: ['stdc++'] }));
    expect(mustRun([path])).toBe('unwound 2\nunwound 3\ncaught error 1\n');
  });

  test("a library's variables and thread-locals are shared, and it calls back", () => {
    const library = join(folder, 'libmine.so');
    const source =
      'int shared = 1; __thread int local = 20; int back(void); int total(void) { return shared + local + back(); }';
    mustRun(['gcc', '-shared', '-fPIC', written(source, '.c'), '-o', library]);
    const main = `extern int shared; extern __thread int local; int total(void);
      static int chosen(void) { return 100; } static void *choose(void) { return chosen; }
      int indirect(void) __attribute__((ifunc("choose")));
      int back(void) { return indirect(); } int main(void) { shared++; local += 10; return total(); }`;
    for (const flag of ['-fno-pic', '-fPIC']) {
      const options = { libraries: ['mine'], findLibrary: systemLibraries([folder]), runPaths: [folder] };
      expect(run([written(link([compile('gcc', written(main, '.c'), flag)], options))]).status).toBe(132);
    }
  });

  test('symbols have their current versions, and nothing is writable and executable', () => {
    const source = 'void memcpy(), realpath(); void *used[] = { memcpy, realpath }; int main(void) {}';
    const file = compile('gcc', written(source, '.c'), '-fno-builtin');
    for (const options of [{ findLibrary }, {}]) {
      const { stdout, stderr } = run(['readelf', '-aW', written(link([file], options))]);
      expect(stderr).toBe('');
      expect(stdout).toMatch(/memcpy@GLIBC_2\.14.*realpath@GLIBC_2\.3\b/s);
      expect(stdout).toMatch(/GNU_STACK.* RW /);
      expect(stdout).toMatch(/GNU_EH_FRAME/);
      expect(stdout).not.toMatch(/ R?WE /);
      expect(stdout.match(/(?<=Shared library: \[)[^\]]*/g)).toEqual(['libc.so.6']);
    }
  });

  test('a program with its own entry point needs no library or loader', () => {
    const start = `define void @_start() noreturn {
      call void asm sideeffect "syscall", "{rax},{rdi}"(i64 60, i64 42)
      unreachable
    }`;
    const path = written(build(pipeline, parseIR(start)));
    expect(run([path]).status).toBe(42);
    expect(mustRun(['readelf', '-lW', path])).not.toMatch(/INTERP|DYNAMIC/);
  });

  test('an object that needs an executable stack is refused', () => {
    const file = compile('gcc', written('int main(void) {}', '.c'), '-Wa,--execstack');
    expect(() => link([file])).toThrow('needs an executable stack');
  });
});

describe('errors', () => {
  const main = object('main.o', MAIN);
  const user = object('user.o', 'declare void @"fünf"()\ndefine void @user() { call void @"fünf"()\n ret void }');

  test.each([
    [[main, user], "user.o: error: 'fünf' is not defined, and 'user' uses it"],
    [[main, object('again.o', MAIN)], /again.o: error: 'main' is defined twice.*main.o defines it too/s],
    [[user], "no input defines 'main'"],
    [[main, text('lib.a', '!<arch>\n')], 'lib.a: error: a static archive is left to a real linker'],
    [[main, text('libc.so', 'GROUP ( a b )')], 'libc.so: error: a linker script is left to a real linker'],
    [[text('notes.txt', 'hello')], 'notes.txt: error: this is no ELF object'],
    [[], 'nothing to link'],
  ])('%#', (files, message) => expect(() => link(files)).toThrow(message));

  test('a library that cannot be found', () => {
    expect(() => link([main], { libraries: ['nowhere'] })).toThrow("cannot find the shared library 'nowhere'");
  });

  test('another processor', () => {
    expect(() => build(createPipeline({ target: mips }), parseIR(MAIN))).toThrow(/mips.* is left to a real linker/);
  });

  test('a damaged file is linked or refused, and nothing else', () => {
    const { bytes } = object('whole.o', `@p = global ptr @main\n@t = thread_local global i32 1\n${MAIN}`);
    checkDamaged(bytes, (damaged) => link([{ name: 'damaged.o', bytes: damaged }]));
  });
});
