// Compiles away from the page, so that typing never waits.
import type { WorkerRequest } from '../job.js';
import { compile } from './compile.js';
import { download } from './download.js';

addEventListener('message', ({ data: { kind, job } }: MessageEvent<WorkerRequest>) => {
  void { compile, download }[kind](job).then((answer) => postMessage(answer));
});
