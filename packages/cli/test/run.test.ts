import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { describeWith, giselCommand, mustRun, root, testOnUnix } from '../../../test/support/tools.js';
import { workspace } from './support.js';

const ECHO = `
define amdgpu_kernel void @echo(ptr addrspace(1) %out, i8 %a, i64 %b, float %c, <2 x i16> %d) {
  %p1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  %p3 = getelementptr i32, ptr addrspace(1) %out, i32 3
  %p4 = getelementptr i32, ptr addrspace(1) %out, i32 4
  store i8 %a, ptr addrspace(1) %out
  store i64 %b, ptr addrspace(1) %p1, align 4
  store float %c, ptr addrspace(1) %p3
  store <2 x i16> %d, ptr addrspace(1) %p4
  ret void
}`;

describeWith(['llc-22'], 'gisel run', () => {
  const { cwd, write, gisel } = workspace();
  const values = ['i8:-2', 'u64:0xfedcba9876543210', 'f32:-inf', 'bytes:01020304'];
  const echo = (args: string[], ...flags: string[]) =>
    gisel(['run', 'echo.o', ...args.map((arg) => `--arg=${arg}`), ...flags]);

  beforeAll(() => {
    mustRun(['llc-22', '-mtriple=amdgcn-amd-amdhsa', '-mcpu=gfx900', '-filetype=obj', '-o', 'echo.o'], {
      cwd,
      input: ECHO,
    });
    write('in', Buffer.alloc(20, 0x55));
  });

  test('passes each kind of argument, and saves the buffer', async () => {
    expect(await echo(['buffer:in:out', ...values])).toMatchObject({ status: 0, stderr: '' });
    expect(readFileSync(join(cwd, 'out'), 'hex')).toBe('fe555555' + '1032547698badcfe' + '000080ff' + '01020304');
  });

  test('counts the instructions of every wave', async () => {
    const count = async (...flags: string[]) =>
      Number(/^instructions: (\d+)\n$/.exec((await echo(['buffer:in', ...values], '--stats', ...flags)).stderr)![1]);
    expect(await count('--groups=2,3', '--group-size=65')).toBe(12 * (await count()));
  });

  test.each([
    [['zeros:8:lost', ...values], /^echo\.o: error: echo\+0x\w+ \(global_store.*outside the buffer of argument 1/],
    [['zeros:20:lost'], /'echo' takes 5 arguments, not 1/],
    [['zeros:20:lost', ...values.with(0, 'u32:1')], /argument 2 of 'echo' has 1 bytes, not 4/],
    [['u8:256'], /'u8:256' is not a valid argument/],
    [['f32:one'], /'f32:one' is not a valid argument/],
    [['int:1'], /there is no kind of argument 'int'/],
    [['buffer:absent'], /cannot read absent/],
  ])('refuses %j in one line, and writes nothing', async (args, message) => {
    const { status, stderr } = await echo(args);
    expect([status, stderr.split('\n').length, existsSync(join(cwd, 'lost'))]).toEqual([1, 2, false]);
    expect(stderr).toMatch(message);
  });

  testOnUnix('the examples of the docs print what they say', () => {
    const page = readFileSync(join(root, 'docs/simulator.md'), 'utf8');
    const [ir, shell, script] = [...page.matchAll(/^```\w+\n(.*?)^```/gms)].map(([, code]) => code);
    write('scale.ll', ir);
    symlinkSync(join(root, 'packages/cli/node_modules'), join(cwd, 'node_modules'));
    const fromShell = mustRun(['sh', '-ec', `gisel() { "${giselCommand.join('" "')}" "$@"; }\n${shell}`], { cwd });
    expect(shell).toContain(`# ${fromShell.trim().replace(/\s+/g, ' ')}\n`);
    expect(script).toContain(`// ${mustRun([process.execPath, write('example.mjs', script)], { cwd }).trim()}\n`);
  });
});
