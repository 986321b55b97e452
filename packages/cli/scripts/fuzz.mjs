// `npm run fuzz -- KIND FIRST LAST` tries the inputs that those seeds give, and saves each that goes wrong.
// They run on a thread with a 1 GB heap, which this one stops and replaces if it hangs or runs out of memory.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker, isMainThread, parentPort, workerData } from 'node:worker_threads';
import { KINDS } from './fuzz/kinds.mjs';
import { Random } from './fuzz/mutate.mjs';

const PATIENCE_MS = 60_000;

async function work({ kind, first, last, folder }) {
  for (let seed = first; seed <= last; seed++) {
    const input = KINDS[kind].make(new Random(seed), seed);
    parentPort.postMessage({ seed, input });
    try {
      parentPort.postMessage({ outcome: await KINDS[kind].run(input, folder, last) });
    } catch (error) {
      parentPort.postMessage({ fault: (error.cause ?? error).stack });
    }
  }
}

/** Gives the last seed that was begun. */
function watch(task, tally, onFault) {
  return new Promise((resolve) => {
    const resourceLimits = { maxOldGenerationSizeMb: 1024, stackSizeMb: 1 };
    const worker = new Worker(import.meta.filename, { workerData: task, resourceLimits });
    let current = { seed: task.first, input: { data: '' } };
    const timer = setTimeout(() => {
      onFault(current, `no answer in ${PATIENCE_MS / 1000} s`);
      worker.terminate();
    }, PATIENCE_MS);
    worker.on('message', (message) => {
      timer.refresh();
      if (message.input) current = message;
      else if (message.outcome) tally[message.outcome]++;
      else onFault(current, message.fault);
    });
    worker.on('error', (error) => onFault(current, error.stack));
    worker.on('exit', () => {
      clearTimeout(timer);
      resolve(current.seed);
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
  const tally = { accepted: 0, refused: 0, faults: 0 };
  const onFault = ({ seed, input: { data, ...settings } }, fault) => {
    const file = join(folder, `${kind}-${seed}`);
    writeFileSync(file, data);
    tally.faults++;
    console.log(`seed ${seed}, ${file} ${JSON.stringify(settings)}\n${fault.split('\n').slice(0, 5).join('\n')}\n`);
  };
  for (let seed = first; seed <= last; seed++) seed = await watch({ kind, first: seed, last, folder }, tally, onFault);
  console.log(`${kind}: ${tally.accepted} accepted, ${tally.refused} refused, ${tally.faults} faults`);
  if (tally.faults === 0) rmSync(folder, { recursive: true });
  return tally.faults === 0 ? 0 : 1;
}

if (isMainThread) process.exitCode = await main(process.argv.slice(2));
else await work(workerData);
