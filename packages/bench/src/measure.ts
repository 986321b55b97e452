// Runs the commands that the benchmarks compare.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const GISEL = fileURLToPath(new URL('../../cli/bin/gisel.js', import.meta.url));
export const ROUNDS = 5;

/** Extra certificates slow every start of Node, and nothing here uses the network, or a server unasked. */
export const environment = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, GISEL_SERVER: undefined };

export const missingTool = (command: string): Error =>
  new Error(`cannot start ${command}: on Debian, run scripts/install-tools`);

export function run([command, ...args]: readonly string[]): { stdout: string; stderr: string; ms: number } {
  const started = performance.now();
  const { status, stdout, stderr, error } = spawnSync(command, args, { env: environment, encoding: 'utf8' });
  if (error) throw missingTool(command);
  if (status !== 0) throw new Error(`${command} failed:\n${stderr}`);
  return { stdout, stderr, ms: performance.now() - started };
}

/** Wall time, the time of all threads, and peak resident memory of a whole process. */
export function measureProcess(command: readonly string[]): { ms: number; processorMs: number; megabytes: number } {
  const { ms, stderr } = run(['/usr/bin/time', '-f', '%U %S %M', ...command]);
  const [user, system, kilobytes] = stderr.trim().split(/\s+/).slice(-3).map(Number);
  return { ms, processorMs: 1000 * (user + system), megabytes: kilobytes / 1024 };
}

export const row = (name: string, ...cells: (number | string)[]): string =>
  name.padEnd(32) + cells.map((cell) => (typeof cell === 'number' ? cell.toFixed(0) : cell).padStart(10)).join('');

export const ratioRow = (name: string, ours: number, peer: number): string =>
  row(name, ours, peer, `${(ours / peer).toFixed(2)}x`);

/** A folder that lasts as long as this process. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'gisel-bench-'));
  process.on('exit', () => rmSync(folder, { recursive: true }));
  return folder;
}

export function median<T>(samples: readonly T[], value: (sample: T) => number): number {
  return samples.map(value).sort((a, b) => a - b)[samples.length >> 1];
}

export const geometricMean = (values: readonly number[]): number =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

/** Maps over `items` with a task for each core, as make -j does. */
export async function inParallel<T, R>(items: readonly T[], task: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  const queue = items.entries();
  const work = async (): Promise<void> => {
    for (const [i, item] of queue) results[i] = await task(item);
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return results;
}
