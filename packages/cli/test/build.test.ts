import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeOnWindows, runOnWindows } from '../../../test/support/wine.js';
import { describeNatively, giselCommand, mustRun, root, run, scratchFolder } from '../../../test/support/tools.js';

const cwd = scratchFolder();
const gisel = (...args) => run([...giselCommand, ...args], { cwd });
const FILES = {
  'main.ll': 'declare i32 @answer()\ndefine i32 @main() {\n %status = call i32 @answer()\n ret i32 %status\n}',
  'answer.ll': 'define i32 @answer() { ret i32 42 }',
  'answer.c': 'int answer(void) { return 43; }',
  'wrong.ll': 'define i32 @answer() { ret i33 }',
  'libold.a': '!<arch>\n',
};
for (const [name, text] of Object.entries(FILES)) writeFileSync(join(cwd, name), text);
copyFileSync(join(root, 'examples/collatz.ll'), join(cwd, 'mips.ll'));

describeNatively(['gcc'], 'gisel build', () => {
  function statusOf(...args) {
    expect(gisel('build', ...args).stderr).toBe('');
    return run([join(cwd, 'a.out')], { cwd: root }).status;
  }

  test('takes IR, MIR, objects and libraries', () => {
    gisel('llc', 'answer.ll', '-mtriple=x86_64-linux-gnu', '-stop-after=legalizer', '-o', 'answer.mir');
    mkdirSync(join(cwd, 'lib'));
    mustRun(['gcc', '-c', 'answer.c'], { cwd });
    mustRun(['gcc', '-shared', 'answer.o', '-o', 'lib/libanswer.so'], { cwd });
    expect(statusOf('main.ll', 'answer.ll', '-O0')).toBe(42);
    expect(statusOf('main.ll', 'answer.mir')).toBe(42);
    expect(statusOf('main.ll', 'answer.o')).toBe(43);
    expect(statusOf('main.ll', '-Llib', '-lanswer', '-lm', '-lpthread')).toBe(43);
    expect(statusOf('main.ll', 'lib/libanswer.so')).toBe(43);
  });

  test.each([
    ['main.ll', "main.ll: error: 'answer' is not defined, and 'main' uses it"],
    ['main.ll wrong.ll', 'wrong.ll:1:'],
    ['main.ll libold.a', 'a static archive is left to a real linker'],
    ['main.ll -L. -lold', 'a static archive is left to a real linker'],
    ['main.ll -Lnowhere', 'nowhere: no such file'],
    ['answer.ll -shared', 'a shared library is left to a real linker'],
    ['main.ll -T script', 'a linker script is left to a real linker'],
    ['mips.ll', 'a program for mipsel-linux-gnu is left to a real linker'],
    ['main.ll answer.ll -o main.ll', 'would replace the input main.ll'],
  ])('refuses %s', (args, message) => {
    const { status, stderr } = gisel('build', '-o', 'refused', ...args.split(' '));
    expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
    expect(existsSync(join(cwd, 'refused'))).toBe(false);
  });
});

describeOnWindows([], 'gisel build for Windows', () => {
  test.each(['x86_64-w64-mingw32', 'x86_64-pc-windows-msvc'])('%s', (triple) => {
    expect(gisel('build', join(root, 'examples/hello.ll'), `-mtriple=${triple}`).stderr).toBe('');
    expect(runOnWindows([join(cwd, 'a.exe')])).toEqual({ status: 0, stdout: 'Hello, world!\n' });
    gisel('llc', 'answer.ll', `-mtriple=${triple}`, '-filetype=obj', '-o', 'answer.obj');
    expect(gisel('build', 'main.ll', 'answer.obj', `-mtriple=${triple}`, '-o', 'named').stderr).toBe('');
    expect(runOnWindows([join(cwd, 'named.exe')]).status).toBe(42);
  });

  test('the extension that is added does not let it replace an input', () => {
    copyFileSync(join(cwd, 'main.ll'), join(cwd, 'input.exe'));
    const { stderr } = gisel('build', 'input.exe', 'answer.ll', '-mtriple=x86_64-w64-mingw32', '-o', 'input');
    expect(stderr).toContain('would replace the input input.exe');
  });
});

test('for a Mac, gisel build gives the commands that make a program', () => {
  const { status, stderr } = gisel('build', 'main.ll', '-mtriple=arm64-apple-macosx14.0.0');
  expect(status).toBe(1);
  expect(stderr).toMatch(/linked by the system's cc.*gisel llc .*-filetype=obj.*cc program.o -o program/s);
});
