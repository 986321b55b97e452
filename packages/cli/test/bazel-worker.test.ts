import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { giselCommand, run } from '../../../test/support/tools.js';
import { workspace } from './support.js';

const { cwd, write, gisel } = workspace();
const ODD = 'odd "}{é.ll';
write(`sandbox/${ODD}`, 'define i32 @f() { ret i32 7 }');
write('a.ll', 'define i32 @f() { ret i32 8 }');
write('bad.ll', 'define i32 @bad() { ret i33 }');
const [node, script] = giselCommand;

test('requests may come at once, with nothing between them, and each gets its own response', async () => {
  const requests = [
    { requestId: 1, arguments: [ODD, '-o', 'out.s'], sandboxDir: 'sandbox', inputs: [{ path: ODD, digest: 'AA==' }] },
    { requestId: 2, arguments: ['bad.ll'] },
    { requestId: 3, arguments: ['-'] },
    { requestId: 4, arguments: ['a.ll'] },
    { requestId: 4, cancel: true },
  ];
  const input = requests.map((request) => JSON.stringify(request, null, 1)).join('');
  const { status, stdout } = run([node, script, 'llc', '-O0', '--persistent_worker'], { cwd, input });
  const responses = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect([status, ...responses.sort((a, b) => a.requestId - b.requestId)]).toEqual([
    0,
    { requestId: 1, exitCode: 0, output: '' },
    { requestId: 2, exitCode: 1, output: expect.stringMatching(/^bad\.ll:1:/) },
    { requestId: 3, exitCode: 1, output: expect.stringContaining('no standard input') },
    { requestId: 4, wasCancelled: true },
  ]);
  const alone = await gisel(['llc', '-O0', `sandbox/${ODD}`, '-o', '-']);
  expect(readFileSync(join(cwd, 'sandbox/out.s'), 'utf8')).toBe(alone.stdout.replace('sandbox/', ''));
});

test('a plugin is loaded anew for each request, and can neither disturb the protocol nor end the worker', async () => {
  const worker = spawn(node, [script, '--persistent_worker'], { cwd });
  onTestFinished(() => void worker.kill());
  const lines = createInterface(worker.stdout)[Symbol.asyncIterator]();
  const withPlugin = async (statement: string) => {
    write('plugin.mjs', `${statement}; export default { name: 'plugin' };`);
    worker.stdin.write(JSON.stringify({ arguments: ['llc', '-O0', '-load=plugin.mjs', 'a.ll'] }));
    return JSON.parse((await lines.next()).value);
  };
  expect(await withPlugin('process.exit(3)')).toMatchObject({ exitCode: 70, output: expect.stringContaining('a.ll') });
  expect(await withPlugin('console.log("new")')).toEqual({ requestId: 0, exitCode: 0, output: 'new\n' });
});

test('the protocol in binary is refused', () => {
  const { status, stderr } = run([node, script, '--persistent_worker'], { input: '\x05\n\x03llc' });
  expect([status, stderr]).toEqual([1, expect.stringContaining("set 'requires-worker-protocol' to 'json'")]);
});
