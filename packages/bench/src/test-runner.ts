// Times `gisel test` on a folder beside the same RUN lines given to a shell, with llc-22 and FileCheck-22, on as many
// cores. The peer pays for no test runner of its own: its scripts are written before the clock starts.
import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

import { findTests } from '@gisel/filecheck/runner';
import { GISEL, ROUNDS, environment, missingTool } from './measure.js';

interface Sample {
  readonly ms: number;
  readonly passed: number;
}

function execute(command: string, args: readonly string[]): Promise<{ status: number | null; stdout: string }> {
  return new Promise((done, fail) => {
    const child = spawn(command, args, { env: environment, stdio: ['ignore', 'pipe', 'ignore'] });
    let stdout = '';
    child.stdout.on('data', (chunk: Buffer) => (stdout += chunk.toString()));
    child.on('error', () => fail(missingTool(command)));
    child.on('close', (status) => done({ status, stdout }));
  });
}

/** The RUN lines of a test as a script that takes `%s` and `%t` as its arguments. */
function shellScript(file: string): string {
  const lines = Array.from(readFileSync(file, 'utf8').matchAll(/\bRUN:(.*)/g), (match) => match[1].trim());
  const commands = lines
    .join('\n')
    .replace(/(?<![\w-])(llc|FileCheck|not)(?=\s)/g, '$1-22')
    .replaceAll('%s', '"$1"')
    .replaceAll('%t', '"$2"');
  return `set -e -o pipefail\n${commands}`;
}

async function timeGisel(folder: string): Promise<Sample> {
  const started = performance.now();
  const { stdout } = await execute(process.execPath, [GISEL, 'test', folder]);
  return { ms: performance.now() - started, passed: Number(/^(\d+) passed(?:,| in)/m.exec(stdout)?.[1] ?? 0) };
}

async function timePeer(jobs: readonly (readonly string[])[]): Promise<Sample> {
  const started = performance.now();
  let [next, passed] = [0, 0];
  const work = async (): Promise<void> => {
    while (next < jobs.length) if ((await execute('bash', jobs[next++])).status === 0) passed++;
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return { ms: performance.now() - started, passed };
}

const median = (samples: readonly Sample[]): Sample => samples.toSorted((a, b) => a.ms - b.ms)[samples.length >> 1];

/** Gives a report of the median wall times. A test that fails may stop early, so it also counts those that pass. */
export async function benchmarkTestRunner(folder: string): Promise<string> {
  await execute('llc-22', ['--version']);
  const files = findTests(resolve(folder), process.cwd());
  const scratch = mkdtempSync(join(tmpdir(), 'gisel-bench-'));
  const jobs = files.map((file, i) => ['-c', shellScript(file), 'test', file, join(scratch, `${i}.tmp`)]);
  const [ours, peer]: Sample[][] = [[], []];
  try {
    for (let round = 0; round < ROUNDS; round++) {
      ours.push(await timeGisel(folder));
      peer.push(await timePeer(jobs));
    }
  } finally {
    rmSync(scratch, { recursive: true });
  }
  const row = (name: string, { ms, passed }: Sample): string =>
    `${name.padEnd(24)}${(ms / 1000).toFixed(2).padStart(7)} s   ${passed} passed\n`;
  return (
    `${files.length} tests on ${availableParallelism()} cores, median of ${ROUNDS}\n` +
    row('gisel test', median(ours)) +
    row('llc-22 | FileCheck-22', median(peer)) +
    `gisel takes ${(median(ours).ms / median(peer).ms).toFixed(2)} of the time\n`
  );
}
