// A job is the part of a command that computes: bytes in, bytes and messages out. It is plain data and opens no input
// or output, so that any thread of any process can do it.
import type { ToolIO } from '@gisel/filecheck/runner';
import type { InputFile } from '@gisel/link';
import type { CodeFlags, Flags } from '../llc/flags.js';

export interface LlcJob extends InputFile {
  readonly kind: 'llc';
  readonly flags: Flags;
}

export interface ObjectJob extends InputFile {
  readonly kind: 'object';
  readonly flags: CodeFlags;
}

export interface LinkJob {
  readonly kind: 'link';
  readonly files: readonly InputFile[];
  readonly libraries: readonly string[];
  readonly folders: readonly string[];
}

export type Job = LlcJob | ObjectJob | LinkJob;

export interface JobIO extends Pick<ToolIO, 'cwd' | 'env' | 'stderr'> {
  /** What begins a message that has no place in a file. */
  readonly speaker: string;
}

export interface Outcome {
  readonly status: number;
  /** With a status other than 0, it lacks the functions that failed. */
  readonly output?: string | Uint8Array;
  /** For `-html`. */
  readonly page?: string;
  /** Counts and times, for standard error once the output is written. */
  readonly summary?: string;
}

/** All that a job reads of its environment. */
export const jobEnvironment = ({ GISEL_TRACE, TMPDIR }: ToolIO['env']): ToolIO['env'] => ({ GISEL_TRACE, TMPDIR });
