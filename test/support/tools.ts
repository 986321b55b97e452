// For tests that compare with, or run under, tools from outside the project.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { afterAll, describe, test } from 'vitest';

export const root = join(import.meta.dirname, '..', '..');
export const giselCommand = [process.execPath, join(root, 'packages/cli/bin/gisel.js')];

export const findTool = (tool: string) =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => resolve(folder, tool))
    .find(existsSync);

export const isWindows = process.platform === 'win32';

/** A test that needs a POSIX shell, signals, file modes or links to files. */
export const testOnUnix = test.skipIf(isWindows);

/** A suite that needs Linux's `tools`. Without them it is skipped, or on Linux fails when `CI` is set. */
export function describeWith(tools: string[], name: string, body: () => void) {
  if (tools.length > 0 && process.platform !== 'linux') return test(name, (context) => context.skip('needs Linux'));
  const missing = tools.filter((tool) => !findTool(tool));
  if (missing.length === 0) return describe(name, body);
  const advice = `needs ${missing.join(', ')}: on Debian, run scripts/install-tools`;
  return test(name, (context) => {
    if (process.env.CI) throw new Error(advice);
    console.warn(`${name} ${advice}`);
    context.skip(advice);
  });
}

export const isX86Linux = process.platform === 'linux' && process.arch === 'x64';

/** The same, for a suite that runs programs for x86-64 Linux, which other machines skip. */
export function describeNatively(tools: string[], name: string, body: () => void) {
  return isX86Linux ? describeWith(tools, name, body) : test(name, (context) => context.skip('needs x86-64 Linux'));
}

type RunOptions = {
  input?: string | Uint8Array;
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  timeout?: number;
  shell?: boolean;
};

export function run([command, ...args]: string[], options: RunOptions = {}) {
  return spawnSync(command, args, { encoding: 'utf8', maxBuffer: 1 << 28, timeout: 120_000, ...options });
}

/** The standard output of a command that must succeed. */
export function mustRun(command: string[], options: RunOptions = {}) {
  const { status, signal, stdout, stderr, error } = run(command, options);
  if (status !== 0) throw new Error(`${command.join(' ')} ended with ${status ?? signal}\n${error ?? stderr}`);
  return stdout;
}

/** A folder that lives as long as the enclosing suite. */
export function scratchFolder() {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'gisel-test-')));
  afterAll(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}
