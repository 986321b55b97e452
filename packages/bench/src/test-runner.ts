// Times `gisel test` on a folder beside the same RUN lines given to a shell, with llc-22 and FileCheck-22, on as many
// cores. The peer pays for no test runner of its own: its scripts are written before the clock starts.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { findTests } from '@gisel/filecheck/runner';
import {
  GISEL,
  ROUNDS,
  environment,
  inParallel,
  median,
  missingTool,
  ratioRow,
  row,
  scratchFolder,
} from './measure.js';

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
  const results = await inParallel(jobs, (args) => execute('bash', args));
  return { ms: performance.now() - started, passed: results.filter(({ status }) => status === 0).length };
}

/** A test that fails may stop early, so it also counts those that pass. */
export async function benchmarkTestRunner(folder: string): Promise<void> {
  await execute('llc-22', ['--version']);
  const files = findTests(resolve(folder), process.cwd());
  const scratch = scratchFolder();
  const jobs = files.map((file, i) => ['-c', shellScript(file), 'test', file, join(scratch, `${i}.tmp`)]);
  const rounds: [ours: Sample, peer: Sample][] = [];
  while (rounds.length < ROUNDS) rounds.push([await timeGisel(folder), await timePeer(jobs)]);
  const middle = (side: 0 | 1, quantity: keyof Sample): number => median(rounds, (round) => round[side][quantity]);
  console.log(`${files.length} tests on ${availableParallelism()} cores; median of ${ROUNDS}`);
  console.log(row('', 'gisel', 'LLVM 22', 'ratio'));
  console.log(ratioRow('wall time, ms', middle(0, 'ms'), middle(1, 'ms')));
  console.log(row('tests that pass', middle(0, 'passed'), middle(1, 'passed')));
}
