// The packages as others get them: packed, or installed from git. These tests need the npm registry.
import { cpSync, mkdirSync, readFileSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { publint } from 'publint';
import { formatMessage } from 'publint/utils';
import { build } from 'vite';
import { beforeAll, describe, expect, test } from 'vitest';
import { publishedPackages } from '../scripts/workspace.mjs';
import { describeNatively, isWindows, isX86Linux, mustRun, root, scratchFolder } from './support/tools.js';

const INSTALLING_MS = 900_000;
const scratch = scratchFolder();
const rootManifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const [nativeExample, readmeExample] = readFileSync(join(root, 'README.md'), 'utf8').match(
  /(?<=^```ts\n).*?(?=^```)/gms,
);

/** On Windows these commands are batch files, which only a shell can start. */
const [npm, npx] = ['npm', 'npx'].map((name) =>
  isWindows ? [process.execPath, join(dirname(process.execPath), `node_modules/npm/bin/${name}-cli.js`)] : [name],
);
const pnpm = [process.execPath, join(root, 'node_modules/pnpm/bin/pnpm.cjs')];

function project(name: string, ...packages: string[]) {
  const cwd = join(scratch, name);
  const inside = (...command: string[]) => mustRun(command, { cwd, timeout: INSTALLING_MS });
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ type: 'module' }));
  inside(...npm, 'install', '--no-audit', '--no-fund', '--prefer-offline', ...packages);
  return { cwd, inside };
}

function expectItCompiles({ cwd, inside }) {
  expect(inside(...npx, '--no', 'gisel', 'llc', join(root, 'examples/collatz.ll'), '-o', '-')).toContain('\nsteps:');
  writeFileSync(join(cwd, 'example.ts'), readmeExample);
  inside(
    process.execPath,
    join(root, 'node_modules/typescript/bin/tsc'),
    '--strict',
    '--module',
    'nodenext',
    'example.ts',
  );
  expect(inside(process.execPath, 'example.js')).toMatch(/addu\s/);
  if (!isX86Linux) return;
  writeFileSync(join(cwd, 'hello.mjs'), nativeExample);
  expect(inside(process.execPath, 'hello.mjs')).toContain('Hello, world!');
}

describe('the tarballs', () => {
  const folder = join(scratch, 'tarballs');
  const tarballs = () => readdirSync(folder).map((file) => join(folder, file));
  let installed;
  beforeAll(() => {
    const filters = publishedPackages().map(({ manifest }) => `--filter=${manifest.name}`);
    mustRun([...pnpm, ...filters, 'pack', '--pack-destination', folder], { cwd: root });
    // The prover brings z3, which is large.
    installed = project('packed', ...tarballs().filter((path) => !path.includes('gisel-prover')));
  }, INSTALLING_MS);

  test('are clean, and each has a README, a licence and source maps', async () => {
    expect(tarballs()).toHaveLength(publishedPackages().length);
    for (const path of tarballs()) {
      const { messages, pkg } = await publint({ pack: { tarball: new Uint8Array(readFileSync(path)).buffer } });
      expect(
        messages.map((message) => formatMessage(message, pkg)),
        path,
      ).toEqual([]);
      const wanted = ['README.md', 'LICENSE', 'dist/index.js.map'].map((file) => `package/${file}`);
      expect(mustRun(['tar', 'tzf', basename(path)], { cwd: folder }).split(/\r?\n/), path).toEqual(
        expect.arrayContaining(wanted),
      );
    }
  });

  test("give the command, and the README's example under tsc --strict", () => expectItCompiles(installed));

  describeNatively(['gdb'], 'with only Node on PATH', () => {
    const bin = join(scratch, 'bin');
    const alone = (...command: string[]) => mustRun(command, { cwd: installed.cwd, env: { PATH: bin } });
    beforeAll(() => {
      mkdirSync(bin);
      symlinkSync(process.execPath, join(bin, 'node'));
    });

    test('the command and the API build a program that runs', () => {
      alone('node_modules/.bin/gisel', 'build', join(root, 'examples/hello.ll'));
      expect(alone('./a.out')).toBe('Hello, world!\n');
      writeFileSync(join(installed.cwd, 'native.js'), nativeExample);
      expect(alone('node', 'native.js')).toContain('Hello, world!');
    });

    test.each(['-O0', '-O2'])('gdb prints a whole backtrace at %s', (level) => {
      alone(
        'node_modules/.bin/gisel',
        'build',
        level,
        join(import.meta.dirname, 'programs/backtrace.ll'),
        '-o',
        'deep',
      );
      const commands = ['set backtrace past-main', 'run', 'backtrace'].flatMap((command) => ['-ex', command]);
      const frames = installed
        .inside('gdb', '-nx', '-batch', ...commands, './deep')
        .match(/(?<=^#\d+ +(0x\w+ in )?)\S+(?= \()/gm);
      expect(frames.join(' ')).toMatch(/^crash compare (\S+ )+sort main (\S+ )+_start$/);
    });
  });

  test('start a target whose own tests pass', () => {
    installed.inside(...npx, '--no', 'gisel', 'target', 'new', 'mine');
    expect(mustRun([...npm, 'test'], { cwd: join(installed.cwd, 'mine') })).toMatch(/[1-9]\d* passed.*\b0 findings/s);
  });

  test.each([
    [350, 'core llvm-ir target-mips', 'mipsel-linux-gnu'],
    [400, 'core builder link target-x86', 'x86_64-linux-gnu'],
    [400, 'core builder link target-aarch64', 'aarch64-linux-gnu'],
  ])('a bundle for a browser is under %i kB, gzipped, with all of %s', async (limit, names, triple) => {
    const entry = join(installed.cwd, 'all.js');
    writeFileSync(
      entry,
      names
        .split(' ')
        .map((name) => `export * from '@gisel/${name}';\n`)
        .join(''),
    );
    const options = { write: false, rolldownOptions: { input: entry, preserveEntrySignatures: 'strict' } };
    const { output } = await build({ root: installed.cwd, configFile: false, logLevel: 'error', build: options });
    const code = output.map((chunk) => chunk.code).join('');
    expect(code).toContain(triple);
    expect(code).not.toMatch(/["'`]node:/);
    expect(gzipSync(code).length).toBeLessThan(limit * 1000);
  });
});

test('the root lists what the packages depend on, since npm reads only its list when it installs from git', () => {
  for (const { manifest } of publishedPackages()) {
    if (!(manifest.name in rootManifest.dependencies)) continue;
    for (const [name, version] of Object.entries(manifest.dependencies ?? {})) {
      expect(rootManifest.dependencies[name], name).toBe(
        name.startsWith('@gisel/') ? `file:packages/${name.slice(7)}` : version,
      );
    }
  }
});

test('the repository installs from git', { timeout: INSTALLING_MS }, () => {
  // A copy, so that changes count before they are committed.
  const cwd = join(scratch, 'repository');
  const isSource = (path: string) => !/^(?:node_modules|dist|\.git|\.turbo|\.code-cache)$/.test(basename(path));
  cpSync(root, cwd, { recursive: true, filter: isSource });
  const git = (...args: string[]) => mustRun(['git', '-c', 'user.name=test', '-c', 'user.email=', ...args], { cwd });
  git('init');
  git('add', '.');
  git('commit', '--no-gpg-sign', '--no-verify', '--message=Copy');
  expectItCompiles(project('cloned', `git+${pathToFileURL(cwd)}`));
});
