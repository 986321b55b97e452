// A path means what the system takes it to mean, and no output replaces an input.
import { linkSync, lstatSync, openSync, readFileSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { giselCommand } from '../../../test/support/tools.js';
import { workspace } from './support.js';

const returning = (value: number) =>
  `; RUN: llc %s -o - | FileCheck %s\n; CHECK: 111\ndefine i32 @f() { ret i32 ${value} }\n`;

describe.skipIf(process.platform === 'win32')('paths', () => {
  const { cwd, write, gisel } = workspace();
  const read = (name: string) => readFileSync(join(cwd, name), 'utf8');
  const link = (target: string, name: string) => symlinkSync(target, join(cwd, name));
  write('real/build/keep', '');
  write('real/a.ll', returning(111));
  write('real/plugin.mjs', "export default { name: 'real' };");
  write('a.ll', returning(222));
  write('data', 'data');
  link('real/build', 'build');
  link('a.ll', 'soft.ll');
  link('a.ll', 'a.s');
  link('real/later.s', 'dangling.s');
  linkSync(join(cwd, 'a.ll'), join(cwd, 'hard.ll'));

  test('build/.. goes through the link, in every command', async () => {
    expect((await gisel(['llc', 'build/../a.ll', '-load=build/../plugin.mjs', '-o', 'build/../b.s'])).stderr).toBe('');
    expect(read('real/b.s')).toContain('111');
    expect((await gisel(['filecheck', 'build/../a.ll', '-input-file=build/../b.s'])).status).toBe(0);
    expect((await gisel(['test', '-j1', 'build/..'])).stdout).toMatch(/^1 passed in/);
    expect((await gisel(['target', 'new', 'build/../cpu'])).stderr).toBe('');
    expect(readdirSync(join(cwd, 'real'))).toContain('cpu');
  });

  test('a link to a file that is not there yet is written through', async () => {
    await gisel(['llc', 'a.ll', '-o', 'dangling.s']);
    expect(read('real/later.s')).toContain('222');
    expect(lstatSync(join(cwd, 'dangling.s')).isSymbolicLink()).toBe(true);
  });

  test.each([
    ['missing/../a.ll', '-o', '-'],
    ['a.ll/', '-o', '-'],
    ['a.ll', '-o', 'new/'],
    ['a.ll', '-o', ''],
  ])('what the system refuses is refused: %s %s %s', async (...args) =>
    expect((await gisel(['llc', ...args])).stderr).toMatch(/cannot (read|write)/),
  );

  test.each([
    'llc a.ll -o ./a.ll',
    'llc a.ll -o soft.ll',
    'llc soft.ll -o hard.ll',
    'llc a.ll',
    'llc a.ll -html build/../../a.ll -o -',
    'llc -html a.ll -o -',
    'llc a.ll -html same -o ./same',
    'llc a.ll -load=real/plugin.mjs -o build/../plugin.mjs',
    'run a.ll --arg=zeros:4:soft.ll',
    'run a.ll --arg=buffer:data:./data',
    'run a.ll --arg=zeros:4:same --arg=zeros:4:same',
  ])('%s would lose a file', async (line) => {
    const { status, stderr } = await gisel(line.split(' '));
    expect([status, stderr]).toEqual([1, expect.stringContaining('would replace')]);
    expect(read('a.ll')).toBe(returning(222));
  });

  test('the file on standard input is an input too', () => {
    const [node, script] = giselCommand;
    const stdio = [openSync(join(cwd, 'a.ll'), 'r'), 'pipe', 'pipe'];
    expect(spawnSync(node, [script, 'llc', '-o', 'a.ll'], { cwd, stdio }).status).toBe(1);
    expect(read('a.ll')).toBe(returning(222));
  });
});
