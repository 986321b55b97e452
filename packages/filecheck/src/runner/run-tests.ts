// Shares tests among threads, which take them from one queue. A new thread must load and warm up the tools again,
// which outweighs a small suite, so the calling thread starts alone and adds workers as the work left justifies.
import { statSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { pathFrom } from './paths.js';
import { runTest, type TestResult } from './run-test.js';
import type { TestEnvironment, Toolbox } from './tool.js';

export interface RunOptions extends TestEnvironment {
  /** The most threads to use, and a module that calls `serveTests` with the same toolbox. */
  readonly threads?: { readonly count: number; readonly workerScript: URL };
  onResult?(result: TestResult): void;
}

interface Assignment extends Omit<TestEnvironment, 'toolbox'> {
  readonly files: readonly string[];
  /** The index of the next file, in shared memory. */
  readonly next: Int32Array;
}

/** Until then, the pace says more about warm-up than about the tests. */
const SETTLING_MS = 500;
const WORK_PER_WORKER_MS = 2500;

async function drainQueue(
  { files, next, cwd, env }: Assignment,
  toolbox: Toolbox,
  report: (index: number, result: TestResult) => unknown,
): Promise<void> {
  for (let index; (index = Atomics.add(next, 0, 1)) < files.length;) {
    await report(index, await runTest(files[index], { cwd, env, toolbox }));
  }
}

/** The body of a worker thread. */
export async function serveTests(toolbox: Toolbox): Promise<void> {
  const threads = await import('node:worker_threads');
  await drainQueue(threads.workerData as Assignment, toolbox, (...message) => threads.parentPort?.postMessage(message));
}

/** Gives a result for each file, in the order of `files`. */
export async function runTests(files: readonly string[], options: RunOptions): Promise<TestResult[]> {
  const { cwd, toolbox, threads } = options;
  const assignment = { files, cwd, env: { ...options.env }, next: new Int32Array(new SharedArrayBuffer(4)) };
  const results: (TestResult | undefined)[] = [];
  const record = (index: number, result: TestResult): TestResult => {
    options.onResult?.(result);
    return (results[index] = result);
  };

  const workers: Promise<unknown>[] = [];
  let workerFault = 'its thread stopped';
  const startWorker = async (script: URL): Promise<unknown> => {
    const { Worker } = await import('node:worker_threads');
    const worker = new Worker(script, { workerData: assignment });
    worker.on('message', (message: [number, TestResult]) => record(...message));
    worker.on('error', (error) => (workerFault = `its thread stopped: ${error.message}`));
    return new Promise((done) => worker.on('exit', done));
  };

  // A test's cost is taken to be its size.
  let total = 0;
  const bytesBefore = [
    0,
    ...files.map((file) => (total += statSync(pathFrom(cwd, file), { throwIfNoEntry: false })?.size ?? 0)),
  ];
  const started = performance.now();
  let bytesDoneHere = 0;
  await drainQueue(assignment, toolbox, (index, result) => {
    record(index, result);
    bytesDoneHere += bytesBefore[index + 1] - bytesBefore[index];
    const elapsed = performance.now() - started;
    const taken = Math.min(files.length, Atomics.load(assignment.next, 0));
    const msLeft = ((total - bytesBefore[taken]) * elapsed) / bytesDoneHere;
    if (threads && elapsed >= SETTLING_MS) {
      const wanted = Math.floor(Math.min(threads.count - 1, files.length - taken - 1, msLeft / WORK_PER_WORKER_MS));
      while (workers.length < wanted) workers.push(startWorker(threads.workerScript));
    }
    return workers.length > 0 && setImmediate();
  });
  await Promise.all(workers);
  return files.map((file, i) => results[i] ?? record(i, { file, outcome: 'failed', reason: workerFault }));
}
