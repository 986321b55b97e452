import { execFile, spawnSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, test } from 'vitest';
import { giselCommand, isWindows, root } from '../../../test/support/tools.js';
import { workspace } from './support.js';

const { cwd, write, gisel } = workspace();
const SMALL = ['llc', '-O0', write('small.ll', 'define void @small() {\n  ret void\n}\n'), '-o', '-'];
const LARGER = ['llc', '-O0', join(root, 'examples/collatz.ll'), '-o', '-'];

let expected: string;
beforeAll(async () => void (expected = (await gisel(SMALL)).stdout));

function compile(cache: string, args = SMALL, [node, ...script] = giselCommand) {
  const env = { ...process.env, GISEL_CACHE: cache };
  const { status, stdout, stderr } = spawnSync(node, [...script, ...args], { cwd, env, encoding: 'utf8' });
  expect([status, stderr]).toEqual([0, '']);
  return stdout;
}

/** The folder of the only Node that has used `cache`. */
const entries = (cache: string) => join(cwd, cache, readdirSync(join(cwd, cache))[0]);
/** An entry that is written again is another file. */
const identity = (path: string) => statSync(path).ino;

function filledCache(name: string) {
  expect(compile(name)).toBe(expected);
  return join(entries(name), 'core');
}

describe('the code cache', () => {
  test('is written by the first run, and only read by the second', () => {
    filledCache('reused');
    const identities = () => readdirSync(entries('reused')).map((name) => identity(join(entries('reused'), name)));
    const first = identities();
    expect(compile('reused')).toBe(expected);
    expect(identities()).toEqual(first);
  });

  test('shows that a MIPS compile loads no other target, and no MIR reader', () => {
    filledCache('loaded');
    const packages = new Set(readdirSync(entries('loaded')).map((name) => name.split('.')[0]));
    expect(packages).toEqual(new Set(['cli', 'core', 'llvm-ir', 'target-mips']));
  });

  test('gains the functions that a larger input needs, and keeps them', () => {
    const entry = filledCache('grown');
    const small = statSync(entry).size;
    compile('grown', LARGER);
    const grown = statSync(entry);
    expect(grown.size).toBeGreaterThan(small + 10_000);
    compile('grown');
    expect(identity(entry)).toBe(grown.ino);
  });

  const edit = (change: (bytes: Buffer) => Uint8Array) => (path: string) =>
    writeFileSync(path, change(readFileSync(path)));

  test.each([
    ['empty', edit(() => Buffer.of())],
    ['cut short', edit((bytes) => bytes.subarray(0, -100))],
    ['overwritten in its code', edit((bytes) => bytes.fill(7, bytes.length >> 1, (bytes.length >> 1) + 9000))],
    ...(isWindows ? [] : [['open to other users', (path: string) => chmodSync(path, 0o666)]]),
  ])('replaces an entry that is %s', (name, damage) => {
    const entry = filledCache(name);
    damage(entry);
    const damaged = identity(entry);
    expect(compile(name)).toBe(expected);
    expect(identity(entry)).not.toBe(damaged);
  });

  test('may be off, or impossible to write', () => {
    expect([compile('off'), existsSync(join(cwd, 'off'))]).toEqual([expected, false]);
    expect(compile('small.ll/cache')).toBe(expected);
  });

  test('may be filled by several runs at once', async () => {
    const [node, script] = giselCommand;
    const options = { cwd, env: { ...process.env, GISEL_CACHE: 'raced' } };
    const runs = await Promise.all([1, 2, 3, 4].map(() => promisify(execFile)(node, [script, ...SMALL], options)));
    expect([...runs.map(({ stdout }) => stdout), compile('raced')]).toEqual(Array(5).fill(expected));
  });

  test('lives in an installed package, and sees an edit that keeps the length of a script', () => {
    const installed = (path: string) => join(cwd, 'node_modules/@gisel', path);
    for (const name of ['cli', 'core', 'llvm-ir', 'target-mips']) {
      const from = join(root, 'packages', name);
      const { files } = JSON.parse(readFileSync(join(from, 'package.json'), 'utf8'));
      for (const file of ['package.json', ...files]) {
        cpSync(join(from, file), installed(`${name}/${file}`), { recursive: true });
      }
    }
    const command = [process.execPath, installed('cli/bin/gisel.js')];
    expect(compile('', SMALL, command)).toBe(expected);
    expect(existsSync(installed('cli/.code-cache'))).toBe(true);

    const rename = (text: string) => text.replaceAll('noreorder', 'NOREORDER');
    edit((bytes) => Buffer.from(rename(bytes.toString())))(installed('target-mips/dist/index.cjs'));
    expect(rename(expected)).not.toBe(expected);
    expect(compile('', SMALL, command)).toBe(rename(expected));
  });
});
