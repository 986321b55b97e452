import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runTests } from '@gisel/filecheck/runner';
import { expect, test } from 'vitest';
import { giselCommand, root, run, testOnUnix } from '../../../test/support/tools.js';
import { workspace } from './support.js';

const { cwd, write, gisel } = workspace();

test.each([
  ['PASS', 'RUN: echo "a  b" \'c|d\' e\\ f | FileCheck -strict-whitespace %s\nCHECK: a  b c|d e f'],
  ['PASS', 'RUN: echo a \\\r\nRUN:   b|FileCheck %s\r\nCHECK: a b'],
  ['PASS', 'RUN: echo a > %t && echo b >> %t\nRUN: count 2 < %t\nRUN: cat %t | diff - %t'],
  ['PASS', 'RUN: not FileCheck %S/absent 2>&1 | FileCheck %s\nCHECK: cannot read'],
  ['PASS', 'RUN: not FileCheck absent 2>%t; FileCheck %s <%t\nCHECK: cannot read'],
  ['PASS', 'RUN: not count 1 2>&1 >/dev/null | count 1'],
  ['PASS', 'RUN: count 1 || echo 100%% | FileCheck %s\nCHECK: 100%{{$}}'],
  ['PASS', 'REQUIRES: mips-registered-target && !(asserts || x), {{gis.*}}\nRUN: echo\nEND.\nRUN: count 1'],
  ['FAIL', 'RUN: echo a | FileCheck %s\nCHECK: b'],
  ['FAIL', 'RUN: count 1 | cat'],
  ['FAIL', 'RUN: not echo'],
  ['FAIL', 'RUN: echo a > %t\nRUN: echo b | not not diff - %t | cat > /dev/null && echo \\'],
  ['FAIL', 'RUN: echo "a'],
  ['FAIL', 'RUN: cat < absent'],
  ['FAIL', 'REQUIRES: a b\nRUN: echo'],
  ['FAIL', 'no commands'],
  ['XFAIL', 'XFAIL: *\nRUN: count 1'],
  ['XPASS', 'XFAIL: gisel\nRUN: echo'],
  ['UNSUPPORTED', 'RUN: echo\nRUN: not opt %s'],
  ['UNSUPPORTED', 'XFAIL: *\nRUN: opt %s'],
  ['UNSUPPORTED', 'RUN: echo $(date)'],
  ['UNSUPPORTED', 'RUN: echo %{flags}'],
  ['UNSUPPORTED', 'REQUIRES: asserts\nRUN: echo'],
  ['UNSUPPORTED', 'UNSUPPORTED: x, gisel\nRUN: echo'],
])('%s: %j', async (tag, text) => {
  write('one.test', text);
  const { status, stdout } = await gisel(['test', '-v', 'one.test']);
  expect(stdout.split(':')[0]).toBe(tag);
  expect(status).toBe(tag === 'FAIL' || tag === 'XPASS' ? 1 : 0);
});

test('a NUL byte in a command is named', async () => {
  write('nul.test', 'RUN: cat < a\0b');
  expect((await gisel(['test', 'nul.test'])).stdout).toContain('nul.test:1: a command cannot hold a NUL byte');
});

test('folders are searched, and the outcomes counted', async () => {
  write('suite/a.ll', '; RUN: echo');
  write('suite/deep/b.mir', '# RUN: opt');
  write('suite/Inputs/c.ll', '');
  write('suite/notes.txt', '');
  const { status, stdout } = await gisel(['test', 'suite']);
  expect(stdout).toMatch(/^UNSUPPORTED: suite\/deep\/b.mir:1: needs opt\n1 passed, 1 unsupported in /);
  expect(status).toBe(0);
  expect(await gisel(['test', 'absent'])).toMatchObject({ status: 1, stderr: expect.stringContaining('cannot read') });
});

testOnUnix('the printed command repeats a failure in a shell, whatever the file is called', async () => {
  const name = `it's "a" $(touch made); #%t.test`;
  write(name, 'RUN: echo a > %t\nRUN: FileCheck %s < %t\nCHECK: b');
  const { stdout } = await gisel(['test', name]);
  const command = /To repeat it:\n(.*)/.exec(stdout)[1];
  const again = run(['sh', '-c', `gisel() { "${giselCommand.join('" "')}" "$@"; }; ${command}`], { cwd });
  rmSync(dirname(/< '(.*?gisel-run-\w+\/.)/.exec(command)[1]), { recursive: true });
  expect(again.status).toBe(1);
  expect(again.stderr).toContain(`${name}:3:8: error: CHECK has no match`);
  expect(existsSync(join(cwd, 'made'))).toBe(false);
});

test('a crash is not the failure that `not` wants', async () => {
  const tools = new Map([['crash', { command: ['crash'], run: () => Promise.reject(new Error('broken')) }]]);
  const [result] = await runTests([write('crash.test', 'RUN: not crash')], {
    cwd,
    env: {},
    toolbox: { tools, features: [] },
  });
  expect(result).toMatchObject({ outcome: 'failed', reason: 'broken' });
});

test('workers join a slow suite, and results keep their order', async () => {
  // This thread's FileCheck is slow and always passes; the workers have the real one.
  const slow = { command: [], run: () => new Promise((done) => setTimeout(done, 500, 0)) };
  const toolbox = { tools: new Map([['FileCheck', slow]]), features: [] };
  const files = Array.from({ length: 40 }, (_, i) => write(`many/${i}.test`, 'RUN: echo a | FileCheck %s\nCHECK: b'));
  const threads = { count: 2, workerScript: pathToFileURL(join(root, 'packages/cli/dist/test-worker.js')) };
  const results = await runTests(files, { cwd, env: {}, toolbox, threads });
  expect(results.map(({ file }) => file)).toEqual(files);
  expect(results[0].outcome).toBe('passed');
  expect(results.some(({ output }) => output?.includes('CHECK has no match'))).toBe(true);
});
