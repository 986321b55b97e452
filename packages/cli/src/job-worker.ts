// The entry of a thread pool's threads.
import { getHeapStatistics } from 'node:v8';
import { parentPort } from 'node:worker_threads';
import { perform } from './jobs/perform.js';
import { Pipelines } from './jobs/pipelines.js';
import type { Order, Report } from './jobs/thread-pool.js';

const pipelines = new Pipelines();
const report = (message: Report): void => parentPort?.postMessage(message);
const stderr = (data: string | Uint8Array): void => report({ stderr: data });

// What a plugin prints belongs to its job. The process's own output may be a protocol.
for (const stream of [process.stdout, process.stderr]) stream.write = (data) => (stderr(data), true);

parentPort?.on('message', ({ job, ...io }: Order) => {
  void perform(job, { ...io, stderr }, pipelines).then((outcome) =>
    report({ outcome, heapBytes: getHeapStatistics().total_heap_size }),
  );
});
