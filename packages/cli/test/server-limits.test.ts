// The figures of docs/limits.md for the server and Bazel's worker, over streams in memory.
import { Duplex } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { afterEach, expect, test, vi } from 'vitest';
import { answerRequests, serveClient } from '../src/protocols.js';

afterEach(() => void vi.useRealTimers());

function connection() {
  const replies = [];
  const stream = new Duplex({ read() {}, write: (chunk, _, done) => done(void replies.push(JSON.parse(chunk))) });
  return { stream, replies, served: serveClient(stream, { pool: undefined, refusalOf: () => undefined }) };
}

const run = (fields = {}) =>
  `${JSON.stringify(['run', { version: '', root: '', args: ['llc', 'a.ll'], cwd: '', env: {}, ...fields }])}\n`;

test.each([
  ['a request is larger than the limit of 16 MiB', ' '.repeat(2 ** 24 + 1)],
  ['a file is larger than the limit of 256 MiB', `${run()}["done",{"bytes":${2 ** 28 + 1}}]\n`],
  ['a message is of another protocol or version', 'GET / HTTP/1.0\n'],
  ['a message is of another protocol or version', run({ args: [1] })],
  ['a message is of another protocol or version', '["done",{"bytes":-1}]\n'],
  ['a message is out of turn', '["done"]\n'],
  ['a message is out of turn', run() + run()],
])('%s (%#)', async (reason, text) => {
  const { stream, replies, served } = connection();
  stream.push(text);
  await setImmediate();
  expect([replies, stream.writableEnded]).toEqual([[['refused', reason]], true]);
  stream.destroy();
  await served;
});

test('a client that says nothing is refused, and then cut off', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const { stream, replies, served } = connection();
  vi.advanceTimersByTime(9999);
  expect(replies).toEqual([]);
  vi.advanceTimersByTime(1);
  expect([replies, stream.destroyed]).toEqual([[['refused', 'no request came in 10 seconds']], false]);
  vi.advanceTimersByTime(10_000);
  await served;
});

function worker(chunks: string[], files = {}) {
  const printed = { stdout: '', stderr: '' };
  const [stdout, stderr] = ['stdout', 'stderr'].map((name) => (text) => (printed[name] += text));
  const ended = answerRequests(chunks, [], () => ({ files }), { cwd: '', env: {}, stdout, stderr });
  return ended.then((status) => ({ status, ...printed }));
}

test.each([
  ['longer than the limit of 16777216', ['{', ' '.repeat(2 ** 24)]],
  ['has the wrong type', ['{"arguments":5}']],
  ['has the wrong type', ['{"sandboxDir":[]}']],
  ['it has no end', [' '.repeat(2 ** 20), '{"a":"}']],
])("Bazel's worker: %s (%#)", async (message, chunks) => {
  expect(await worker(chunks)).toEqual({ status: 1, stdout: '', stderr: expect.stringContaining(message) });
});

test("Bazel's worker has at most 256 requests under way, and answers all", async () => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const checkOutputs = vi.fn(() => released.then(() => Promise.reject(new Error('no files'))));
  const requests = Array.from({ length: 300 }, (_, requestId) => ({ requestId, arguments: ['llc', 'a.ll'] }));
  const ended = worker([requests.map((each) => JSON.stringify(each)).join('')], { checkOutputs });
  await vi.waitUntil(() => checkOutputs.mock.calls.length >= 256, { timeout: 60_000 });
  await setImmediate();
  expect(checkOutputs).toHaveBeenCalledTimes(256);
  release();
  expect((await ended).stdout.match(/requestId/g)).toHaveLength(300);
});
