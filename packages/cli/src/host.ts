// Where `gisel llc` and `gisel build` find their files and their threads. With those set apart, the same command runs
// alone, in a server whose client has the files, and in a worker of Bazel's.
import type { ToolIO } from '@gisel/filecheck/runner';
import { checkOutputs, checkPage, readInput, writeOutput } from './files.js';
import type { ThreadPool } from './jobs/thread-pool.js';

export interface Files {
  checkOutputs(inputs: readonly string[], outputs: readonly string[]): void | Promise<void>;
  checkPage(name: string): void | Promise<void>;
  read(name: string): Uint8Array | Promise<Uint8Array>;
  write(name: string, data: string | Uint8Array, isExecutable: boolean): void | Promise<void>;
}

export interface Host {
  readonly files: Files;
  /** Threads that outlive the command. */
  readonly pool?: ThreadPool;
  /** Says that nobody waits for the command any longer. */
  readonly signal?: AbortSignal;
}

export const localFiles = (io: ToolIO): Files => ({
  checkOutputs: (inputs, outputs) => checkOutputs(inputs, outputs, io),
  checkPage: (name) => checkPage(name, io),
  read: (name) => readInput(name, io),
  write: (name, data, isExecutable) => writeOutput(name, data, io, isExecutable),
});
