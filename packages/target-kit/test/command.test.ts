import { mkdirSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { scaffoldTarget } from '@gisel/target-kit';
import { describe, expect, test } from 'vitest';
import { giselCommand, mustRun, root, run, testOnUnix } from '../../../test/support/tools.js';
import { workspace } from '../../cli/test/support.js';

describe('gisel target', () => {
  const { cwd, write, gisel } = workspace();

  test('new fills an empty folder in place, names the target after it, and links the compiler', () => {
    const folder = join(cwd, "Bob's CPU");
    mkdirSync(folder);
    const { ino } = statSync(folder);
    expect(run([...giselCommand, 'target', 'new', '.'], { cwd: folder }).status).toBe(0);
    expect(statSync(folder).ino).toBe(ino);
    expect(readFileSync(join(folder, 'package.json'), 'utf8')).toContain('"gisel-target-bob-s-cpu"');
    expect(run([`${join('node_modules', '.bin', 'gisel')} test test`], { cwd: folder, shell: true }).stdout).toMatch(
      /^2 passed/,
    );
  });

  testOnUnix('a linked target compiles what comes through a pipe', () => {
    scaffoldTarget(join(cwd, 'piped'), { link: [join(root, 'packages/core')] });
    const script = 'cat piped/test/arithmetic.ll | "$@" llc -load=./piped';
    expect(mustRun(['sh', '-c', script, 'sh', ...giselCommand], { cwd })).toContain('mul\ta0, a0, a1');
  });

  test('new writes nothing if a step fails', () => {
    const parent = join(cwd, 'parent');
    mkdirSync(join(parent, 'empty'), { recursive: true });
    for (const name of ['empty', 'fresh', 'deep/er']) {
      expect(() => scaffoldTarget(join(parent, name), { link: [join(cwd, 'absent')] })).toThrow('ENOENT');
    }
    expect(readdirSync(parent, { recursive: true })).toEqual(['empty']);
  });

  test.each([
    ['new full', 'is not empty'],
    ['new full/kept', 'is not a folder'],
    ['new full/kept/below', 'cannot write'],
    ['new', 'missing required argument'],
    ['old', 'expected new or check'],
    ['check ./absent', 'cannot load ./absent'],
    ['check ./plugin.mjs', 'is a plugin, not a target'],
    ['check mips -mcpu=z80', "unknown mips processor 'z80'"],
  ])('%s is refused', async (args, message) => {
    write('full/kept', 'mine');
    write('plugin.mjs', "export default { name: 'plugin' };");
    const { status, stderr } = await gisel(['target', ...args.split(' ')]);
    expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
    expect(readdirSync(join(cwd, 'full'))).toEqual(['kept']);
  });
});
