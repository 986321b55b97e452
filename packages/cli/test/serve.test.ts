import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, chownSync, cpSync, existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { giselCommand, isWindows, isX86Linux, root, run, testOnUnix } from '../../../test/support/tools.js';
import { newAddress, readAddress } from '../src/serve/named-pipe.js';
import { FROM_CLIENT, FROM_SERVER, MessageReader, send } from '../src/serve/wire.js';
import { workspace } from './support.js';

const { cwd, write, gisel } = workspace();
const SMALL = 'define i32 @small() {\n  ret i32 7\n}\n';
write('small.ll', SMALL);
write('bad.ll', 'define i32 @bad() { ret i33 }');
write('main.ll', 'define i32 @main() { ret i32 42 }');
write('sub/other.ll', SMALL.replace('7', '8'));
const ARGS = ['llc', '-O0', 'small.ll', '-o', '-'];

const children = [];
afterAll(() => children.forEach((child) => child.kill('SIGKILL')));

function start(command: string[], options = {}) {
  const child = spawn(command[0], command.slice(1), { cwd, ...options });
  children.push(child);
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (chunk) => (printed[name] += chunk));
  return Object.assign(child, { ended: once(child, 'close').then(([status]) => ({ status, ...printed })) });
}

const until = (condition: () => boolean) => vi.waitUntil(condition, { timeout: 60_000, interval: 20 });
const inodeOf = (name: string) => statSync(join(cwd, name), { throwIfNoEntry: false })?.ino;

async function serve(name: string, flags: string[] = [], command = giselCommand) {
  const server = start([...command, 'serve', `--socket=${name}`, ...flags]);
  await until(() => existsSync(join(cwd, name)));
  return server;
}

/** What a client connects to. */
const endOf = (name: string) => (isWindows ? readAddress(join(cwd, name)).path : join(cwd, name));
const envFor = (name: string) => ({ ...process.env, GISEL_SERVER: name && join(cwd, name) });
const client = (name: string, args = ARGS, command = giselCommand) =>
  start([...command, ...args], { env: envFor(name) });

/** Runs a line of the shell, in which `gisel` is the command. */
function shell(line: string, socket: string) {
  const script = `set -o pipefail; gisel() { "${giselCommand.join('" "')}" "$@"; }; ${line}`;
  const { status, stdout, stderr } = run(['bash', '-c', script], { cwd, env: envFor(socket) });
  return { status, stdout, stderr };
}

let served;
beforeAll(async () => void (served = { status: 0, stdout: (await gisel(ARGS)).stdout, stderr: '' }));
const unserved = (reason: string) => ({
  ...served,
  stderr: expect.stringMatching(`^gisel llc: note: ${reason}.*itself\n$`),
});

test('messages are read whole, however the stream is cut', () => {
  const messages = [['write', 'é\n', Buffer.from('a\nb'), true], ['done', Buffer.of()], ['done']];
  const chunks = [];
  for (const message of messages) send({ write: (chunk) => chunks.push(Buffer.from(chunk)) }, message);
  const bytes = Buffer.concat(chunks);
  const reader = new MessageReader({ ...FROM_CLIENT, messages: { ...FROM_CLIENT.messages, ...FROM_SERVER.messages } });
  expect(reader.read(bytes)).toEqual(messages);
  expect([...bytes].flatMap((byte) => reader.read(Buffer.of(byte)))).toEqual(messages);
});

describe('a server', () => {
  beforeAll(() => serve('main.sock', ['-j1']));

  testOnUnix("has a socket that is its owner's alone", () => {
    expect(statSync(join(cwd, 'main.sock')).mode & 0o777).toBe(0o600);
    expect(readdirSync(cwd).filter((name) => name.endsWith('.tmp'))).toEqual([]);
  });

  testOnUnix.each([
    [
      'cd sub; umask 027; gisel llc other.ll ../bad.ll; s=$?; ls -l other.s | cut -c-10; cat other.s; rm other.s; exit $s',
      1,
    ],
    ['gisel llc -O0 <(cat small.ll) -o /dev/fd/3 3>&1 | cat', 0],
    ['gisel llc -stop-after=legalizer <small.ll | gisel llc -x mir -o /dev/stdout', 0],
    ['gisel llc -o small.ll <small.ll', 1],
    ['gisel llc small.ll -o nowhere/a.s', 1],
    ['gisel llc -stop-aftr=x || gisel llc --help', 0],
    ['gisel llc -O0 small.ll -o - -stats -print-after-all -html=page.html && cksum page.html && rm page.html', 0],
    ...(isX86Linux ? [['gisel build main.ll small.ll -lm -o program && cksum program && ./program', 42]] : []),
  ])('changes nothing in: %s', (line, status) => {
    const alone = shell(line, '');
    expect(alone.status).toBe(status);
    expect(shell(line, 'main.sock')).toEqual(alone);
  });

  test('leaves plugins to the client, which sees them as they are now', () => {
    for (const word of ['one', 'two']) {
      write('sub/plugin.mjs', `console.error('${word}'); export default { name: 'plugin' };`);
      const command = [...giselCommand, 'llc', '-load=./plugin.mjs', 'other.ll', '-filetype=null'];
      expect(run(command, { cwd: join(cwd, 'sub'), env: envFor('main.sock') }).stderr).toBe(`${word}\n`);
    }
  });

  test('serves others while a client waits for its input, and after it is killed', async () => {
    const waiting = client('main.sock', ['llc', '-o', 'never.s']);
    expect(await client('main.sock').ended).toEqual(served);
    waiting.kill('SIGKILL');
    await once(connect(endOf('main.sock')).end('GET / HTTP/1.0\n').resume(), 'close');
    expect(await client('main.sock').ended).toEqual(served);
    expect(existsSync(join(cwd, 'never.s'))).toBe(false);
  });

  testOnUnix('refuses a client past its limit, which then compiles by itself', async () => {
    await serve('full.sock', ['-j1']);
    const root = join(import.meta.dirname, '..');
    const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
    const waiting = [];
    // Each is asked for its input, and never answers.
    while (waiting.length < 256) {
      const socket = connect(endOf('full.sock'));
      send(socket, ['run', { version, root, args: ['llc', '-'], cwd, env: {} }]);
      expect(String((await once(socket, 'data'))[0])).not.toContain('refused');
      waiting.push(socket);
    }
    expect(await client('full.sock').ended).toEqual(unserved('the server has its limit of 256 clients'));
    for (const socket of waiting) socket.destroy();
    expect(await client('full.sock').ended).toEqual(served);
  });

  test.each([
    ['main.sock', 'a server is already listening at main.sock'],
    ['small.ll', 'small.ll exists, and is not a socket'],
    isWindows
      ? ['\\gisel.sock', "must be in your profile's folder"]
      : ['x'.repeat(120), 'the path of a socket can have at most'],
  ])('is not started at %s', (path, message) => {
    const before = inodeOf(path);
    const { status, stderr } = run([...giselCommand, 'serve', `--socket=${path}`], { cwd });
    expect([status, stderr, inodeOf(path)]).toEqual([1, expect.stringContaining(message), before]);
  });

  test('that is killed is done without, and then replaced; a signal removes the socket', async () => {
    const killed = await serve('killed.sock');
    killed.kill('SIGKILL');
    await killed.ended;
    expect(await client('killed.sock').ended).toEqual(unserved('no server is listening'));
    const stale = statSync(join(cwd, 'killed.sock')).ctimeMs;
    const next = await serve('killed.sock');
    await until(() => statSync(join(cwd, 'killed.sock'), { throwIfNoEntry: false })?.ctimeMs > stale);
    expect(await client('killed.sock').ended).toEqual(served);
    // Windows ends a process at once.
    if (isWindows) return;
    next.kill('SIGTERM');
    expect([(await next.ended).status, inodeOf('killed.sock')]).toEqual([0, undefined]);
  });

  test('ends when it is idle', async () => {
    const { status } = await (await serve('idle.sock', ['--idle=1'])).ended;
    expect([status, inodeOf('idle.sock')]).toEqual([0, undefined]);
  });

  test.runIf(process.getuid?.() === 0)("of another user's is not asked", async () => {
    await serve('foreign.sock');
    chownSync(join(cwd, 'foreign.sock'), 65534, 65534);
    expect(await client('foreign.sock').ended).toEqual(unserved("the server is another user's"));
  });

  test.runIf(isWindows)('on a named pipe says nothing to a client without the secret', async () => {
    for (const message of [
      ['hello', 'wrong'],
      ['run', { args: ARGS }],
    ]) {
      const pipe = connect(endOf('main.sock'));
      send(pipe, message);
      expect(await pipe.toArray()).toEqual([]);
    }
  });

  test.runIf(isWindows)("that has taken a named pipe's name is not obeyed", async () => {
    const { address, file } = newAddress();
    write('taken.sock', file);
    const other = createServer((pipe) => {
      pipe.on('error', () => {});
      for (const message of [
        ['hello', 'wrong'],
        ['write', 'planted', Buffer.of(1), false],
      ])
        send(pipe, message);
    });
    await once(other.listen(address.path), 'listening');
    expect(await client('taken.sock').ended).toEqual(unserved("the server is another user's"));
    other.close();
    expect(existsSync(join(cwd, 'planted'))).toBe(false);
  });

  test('outlives a thread that runs out of memory', async () => {
    const [node, script] = giselCommand;
    await serve('tight.sock', ['-j1'], [node, '--max-old-space-size=40', '--max-semi-space-size=1', script]);
    const steps = Array.from({ length: 200_000 }, (_, i) => `%v${i + 1} = mul i64 %v${i}, %v${i >> 1}`);
    write('huge.ll', `define i64 @f(i64 %v0) {\n${steps.join('\n')}\nret i64 %v200000\n}`);
    const { status, stderr } = await client('tight.sock', ['llc', '-j1', 'huge.ll']).ended;
    expect([status, stderr]).toEqual([70, expect.stringContaining('compiled huge.ll ended: it ran out of memory')]);
    expect(await client('tight.sock').ended).toEqual(served);
  });

  test('serves only its own installation, and only until that changes', async () => {
    const installed = (path: string) => join(cwd, 'node_modules/@gisel', path);
    const { dependencies } = JSON.parse(readFileSync(join(root, 'packages/cli/package.json'), 'utf8'));
    const filter = (path: string) => !/\.map$|[\\/](types|node_modules|src|test|\.code-cache)$/.test(path);
    for (const [, name] of ['@gisel/cli', ...Object.keys(dependencies)].map((each) => each.split('/'))) {
      if (name) cpSync(join(root, 'packages', name), installed(name), { recursive: true, filter });
    }
    const copy = [process.execPath, installed('cli/bin/gisel.js')];
    const server = await serve('copy.sock', [], copy);
    expect(await client('copy.sock').ended).toEqual(unserved('the server is of another version'));
    appendFileSync(installed('core/dist/index.js'), '');
    expect(await client('copy.sock', ARGS, copy).ended).toEqual(served);
    appendFileSync(installed('core/dist/index.js'), '\n');
    expect(await client('copy.sock', ARGS, copy).ended).toEqual(unserved('the server is of another version'));
    expect((await server.ended).stderr).toContain('has changed on disk');
  });
});
