// Runs programs for Windows: under Wine on Linux, and as they are on Windows.
import { spawnSync } from 'node:child_process';
import { closeSync, mkdirSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describeNatively, describeWith, isWindows, root } from './tools.js';

/** Wine takes seconds to fill it, so it is kept. */
const prefix = join(root, 'node_modules/.cache/wine');

export function describeOnWindows(tools: string[], name: string, body: () => void) {
  return isWindows ? describeWith(tools, name, body) : describeNatively(['wine', ...tools], name, body);
}

/** Lines end as on Linux. `paths` are more folders with DLLs. */
export function runOnWindows(command: string[], { input = '', paths = [] as string[] } = {}) {
  mkdirSync(prefix, { recursive: true });
  const wine = {
    WINEPREFIX: prefix,
    WINEDEBUG: '-all',
    WINEDLLOVERRIDES: 'mscoree,mshtml=;winedbg.exe=d',
    WINEPATH: paths.join(';'),
  };
  const [file, ...args] = isWindows ? command : ['wine', ...command];
  // Wine's services would hold a pipe open for seconds after the program has ended.
  const folder = mkdtempSync(join(tmpdir(), 'gisel-test-'));
  const output = openSync(join(folder, 'output'), 'w');
  const { status } = spawnSync(file, args, {
    input,
    stdio: ['pipe', output, 'ignore'],
    env: { ...process.env, ...wine },
    timeout: 170_000,
  });
  closeSync(output);
  const stdout = readFileSync(join(folder, 'output'), 'utf8').replaceAll('\r\n', '\n');
  rmSync(folder, { recursive: true });
  return { status, stdout };
}
