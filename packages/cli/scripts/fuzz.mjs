// `npm run fuzz -- KIND FIRST LAST` tries the inputs that those seeds give, and saves each that goes wrong.
// They run on a thread with a 1 GB heap, which this one stops and replaces if it hangs or runs out of memory.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker, isMainThread, parentPort, workerData } from 'node:worker_threads';
import { KINDS } from './fuzz/kinds.mjs';
import { Random } from './fuzz/mutate.mjs';

const TIMEOUT_SECONDS = 60;

/** The indices of the counters that the two threads share. A message for each input would cost more than most inputs. */
const Counter = { seed: 0, accepted: 1, refused: 2, slowestSeed: 3, slowestMs: 4 };

const inputOf = (kind, seed) => KINDS[kind].make(new Random(seed), seed);

async function work({ kind, last, folder, counters }) {
  for (let seed = counters[Counter.seed]; seed <= last; seed++) {
    Atomics.store(counters, Counter.seed, seed);
    const input = inputOf(kind, seed);
    const start = performance.now();
    try {
      counters[Counter[await KINDS[kind].run(input, folder, last)]]++;
    } catch (error) {
      parentPort.postMessage({ seed, fault: (error.cause ?? error).stack });
    }
    const elapsed = performance.now() - start;
    if (elapsed > counters[Counter.slowestMs]) counters.set([seed, elapsed], Counter.slowestSeed);
  }
}

/** Gives the last seed that was begun. */
function watch(task, onFault) {
  return new Promise((resolve) => {
    const resourceLimits = { maxOldGenerationSizeMb: 1024, stackSizeMb: 1 };
    const worker = new Worker(import.meta.filename, { workerData: task, resourceLimits });
    const current = () => Atomics.load(task.counters, Counter.seed);
    const { timeoutSeconds = TIMEOUT_SECONDS } = KINDS[task.kind];
    let [seen, seconds] = [current(), 0];
    const timer = setInterval(() => {
      [seen, seconds] = [current(), current() === seen ? seconds + 1 : 0];
      if (seconds !== timeoutSeconds) return;
      onFault(seen, `no answer in ${timeoutSeconds} s`);
      worker.terminate();
    }, 1000);
    worker.on('message', ({ seed, fault }) => onFault(seed, fault));
    worker.on('error', (error) => onFault(current(), error.stack));
    worker.on('exit', () => {
      clearInterval(timer);
      resolve(current());
    });
  });
}

async function main([kind, ...range]) {
  const [first, last] = range.map(Number);
  if (!Object.hasOwn(KINDS, kind) || !Number.isInteger(first) || !Number.isInteger(last) || first > last) {
    console.error(`usage: npm run fuzz -- ${Object.keys(KINDS).join('|')} FIRST LAST`);
    return 2;
  }
  const folder = mkdtempSync(join(tmpdir(), 'gisel-fuzz-'));
  const counters = new Int32Array(new SharedArrayBuffer(4 * Object.keys(Counter).length));
  let faults = 0;
  const onFault = (seed, fault) => {
    const { data, ...settings } = inputOf(kind, seed);
    const file = join(folder, `${kind}-${seed}`);
    writeFileSync(file, data);
    faults++;
    console.log(`seed ${seed}, ${file} ${JSON.stringify(settings)}\n${fault.split('\n').slice(0, 5).join('\n')}\n`);
  };
  for (let seed = first; seed <= last; seed++) {
    counters[Counter.seed] = seed;
    seed = await watch({ kind, last, folder, counters }, onFault);
  }
  const [, accepted, refused, slowestSeed, slowestMs] = counters;
  console.log(
    `${kind}: ${accepted} accepted, ${refused} refused, ${faults} faults; seed ${slowestSeed} was slowest, at ${slowestMs} ms`,
  );
  if (faults === 0) rmSync(folder, { recursive: true });
  return faults === 0 ? 0 : 1;
}

if (isMainThread) process.exitCode = await main(process.argv.slice(2));
else await work(workerData);
