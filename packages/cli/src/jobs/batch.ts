// Runs the jobs of one command. One input's failure stops no other, and messages come in the order of the inputs on any
// number of threads.
import type { OptLevel } from '@gisel/core';
import type { ToolIO } from '@gisel/filecheck/runner';
import { CommandExit, type Messages, reportFailure } from '../errors.js';
import { displayName, sizeOf } from '../files.js';
import type { Host } from '../host.js';
import { allowInterrupts } from '../interrupts.js';
import type { CodeFlags } from '../llc/flags.js';
import { threadsFor } from '../llc/threads.js';
import type { Job, JobIO, Outcome } from './job.js';
import { perform } from './perform.js';
import { Pipelines } from './pipelines.js';
import { ThreadPool } from './thread-pool.js';

/** Gives an exit status. */
type Task = (
  input: string,
  perform: (job: Job) => Promise<Outcome>,
  messages: Messages,
  index: number,
) => Promise<number>;

export class Batch {
  private readonly pipelines = new Pipelines();
  private readonly io: JobIO;

  constructor(
    command: string,
    private readonly inputs: readonly string[],
    private readonly flags: CodeFlags,
    io: ToolIO,
    private readonly host: Host,
  ) {
    if (inputs.indexOf('-') !== inputs.lastIndexOf('-')) throw new CommandExit('standard input can be read only once');
    this.io = { speaker: `gisel ${command}`, cwd: io.cwd, env: io.env, stderr: (data) => io.stderr(data) };
  }

  perform(job: Job, io = this.io, pool = this.host.pool): Promise<Outcome> {
    return pool ? pool.perform(job, io, this.host.signal) : perform(job, io, this.pipelines);
  }

  /** Gives the worst status. */
  async forEachInput(task: Task): Promise<number> {
    const { inputs, host } = this;
    const width = Math.min(inputs.length, this.threadsWanted());
    const ownPool = width > 1 && !host.pool ? new ThreadPool(width) : undefined;
    const messages = new OrderedMessages(this.io);
    let worst = 0;
    let next = 0;
    const takeInputs = async (): Promise<void> => {
      for (let index; (index = next++) < inputs.length && !host.signal?.aborted;) {
        const io: JobIO = { ...this.io, stderr: (data) => messages.write(index, data) };
        const named = inputs.length > 1 ? { ...io, speaker: displayName(inputs[index]) } : io;
        const status = await task(inputs[index], (job) => this.perform(job, named, ownPool), io, index).catch(
          (error: unknown) => reportFailure(io.speaker, error, io),
        );
        worst = Math.max(worst, status);
        messages.finish(index);
        if (next < inputs.length) await allowInterrupts();
      }
    };
    try {
      await Promise.all(Array.from({ length: width }, takeInputs));
    } finally {
      ownPool?.close();
    }
    return worst;
  }

  private threadsWanted(): number {
    const { inputs, flags, host } = this;
    // A plugin may keep a count over all the inputs.
    if (inputs.length === 1 || flags.load.length > 0) return 1;
    if (flags.j !== undefined) return Math.max(flags.j, 1);
    if (host.pool) return host.pool.size;
    const bytes = inputs.reduce((sum, input) => sum + (sizeOf(input, this.io) ?? 0), 0);
    return threadsFor(bytes, { optLevel: Number(flags.O ?? 2) as OptLevel });
  }
}

/** Holds back an input's messages until all those before it have finished. */
class OrderedMessages {
  private current = 0;
  private readonly held: (string | Uint8Array)[][] = [];
  private readonly finished = new Set<number>();

  constructor(private readonly io: JobIO) {}

  write(index: number, data: string | Uint8Array): void {
    if (index === this.current) this.io.stderr(data);
    else (this.held[index] ??= []).push(data);
  }

  finish(index: number): void {
    this.finished.add(index);
    while (this.finished.delete(this.current)) {
      for (const data of this.held.at(++this.current)?.splice(0) ?? []) this.io.stderr(data);
    }
  }
}
