import type { Answers, Job, WorkerRequest } from './job.js';

/** The page's end of a worker, which does one job at a time. */
export class Compiler {
  private worker: Worker | undefined;
  private isBusy = false;

  /** If it is cancelled, the promise never settles. */
  ask<Kind extends keyof Answers>(kind: Kind, job: Job): Promise<Answers[Kind]> {
    this.cancel();
    const worker = (this.worker ??= new Worker(new URL('./worker/main.ts', import.meta.url), { type: 'module' }));
    this.isBusy = true;
    return new Promise((resolve, reject) => {
      worker.onmessage = ({ data }: MessageEvent<Answers[Kind]>) => {
        this.isBusy = false;
        resolve(data);
      };
      worker.onerror = () => reject(new Error('The compiler could not be started'));
      worker.postMessage({ kind, job } satisfies WorkerRequest);
    });
  }

  /** Only ending the worker stops a compile. An idle one is kept, since it is warm. */
  cancel(): void {
    if (!this.worker || !this.isBusy) return;
    this.worker.onmessage = null;
    this.worker.terminate();
    [this.worker, this.isBusy] = [undefined, false];
  }
}
