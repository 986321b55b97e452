// Threads that do jobs, one at a time each, and stay warm between them. A thread that dies costs only its own job.
import { join } from 'node:path';
import type { Worker } from 'node:worker_threads';
import { INTERNAL_ERROR_STATUS, messageOf } from '../errors.js';
import { type Job, type JobIO, jobEnvironment, type Outcome } from './job.js';

export interface Order extends Omit<JobIO, 'stderr'> {
  readonly job: Job;
}

export type Report =
  { readonly stderr: string | Uint8Array } | { readonly outcome: Outcome; readonly heapBytes: number };

/** V8 gives each of its two semi-spaces a third. Few functions outlive that much, so the collector copies little. */
const YOUNG_GENERATION_MB = 192;
/** A thread that a large input has left with more than this is replaced. */
const MOST_HEAP_BYTES = 512 * 2 ** 20;
/** A job that nobody waits for gets this long to end, as that is cheaper than warming up another thread. */
const GRACE_MS = 2000;

export class ThreadPool {
  /** The one that worked last comes last. It is the warmest, and is the first to be used. */
  private idle: Worker[] = [];
  private readonly threads = new Set<Worker>();
  private readonly waiting: (() => void)[] = [];
  private running = 0;

  /** Threads start as they are needed. */
  constructor(readonly size: number) {}

  async perform(job: Job, io: JobIO, signal?: AbortSignal): Promise<Outcome> {
    if (this.running === this.size) await new Promise<void>((resolve) => this.waiting.push(resolve));
    else this.running++;
    try {
      return signal?.aborted ? { status: 1 } : await this.performNow(job, io, signal);
    } finally {
      const next = this.waiting.shift();
      if (next) next();
      else this.running--;
    }
  }

  close(): void {
    for (const thread of this.threads) void thread.terminate();
  }

  private performNow(job: Job, io: JobIO, signal: AbortSignal | undefined): Promise<Outcome> {
    // A thread can neither unload a plugin nor see it change, so such a job has one to itself.
    const hasPlugins = job.kind !== 'link' && job.flags.load.length > 0;
    const thread = (hasPlugins ? undefined : this.idle.pop()) ?? this.start();
    return new Promise((resolve) => {
      let cause = 'it exited';
      let outcome: Outcome | undefined;
      let grace: NodeJS.Timeout | undefined;
      const onAbort = (): void => void (grace = setTimeout(() => void thread.terminate(), GRACE_MS));
      const onError = (error: NodeJS.ErrnoException): void =>
        void (cause = error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? 'it ran out of memory' : messageOf(error));
      const onReport = (report: Report): void => {
        if ('stderr' in report) {
          io.stderr(report.stderr);
          return;
        }
        outcome = report.outcome;
        if (hasPlugins || report.heapBytes > MOST_HEAP_BYTES) return void thread.terminate();
        this.idle.push(thread);
        finish();
      };
      const finish = (): void => {
        clearTimeout(grace);
        signal?.removeEventListener('abort', onAbort);
        thread.off('message', onReport).off('error', onError).off('exit', finish);
        const subject = job.kind === 'link' ? 'linked the program' : `compiled ${job.name}`;
        if (!outcome) io.stderr(`${io.speaker}: error: the thread that ${subject} ended: ${cause}\n`);
        resolve(outcome ?? { status: INTERNAL_ERROR_STATUS });
      };
      signal?.addEventListener('abort', onAbort);
      thread.on('message', onReport).on('error', onError).on('exit', finish);
      thread.postMessage({ job, speaker: io.speaker, cwd: io.cwd, env: jobEnvironment(io.env) } satisfies Order);
    });
  }

  private start(): Worker {
    const { Worker } = process.getBuiltinModule('node:worker_threads');
    const resourceLimits = { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB };
    const thread = new Worker(join(import.meta.dirname, 'job-worker.js'), { resourceLimits });
    this.threads.add(thread);
    return thread
      .on('error', () => undefined)
      .on('exit', () => {
        this.threads.delete(thread);
        this.idle = this.idle.filter((other) => other !== thread);
      });
  }
}
