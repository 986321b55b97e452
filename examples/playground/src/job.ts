// What the page and its worker say to each other.
import type { Diagnostic } from '@gisel/core';
import type { Trace } from '@gisel/pass-view';

/** What the menus say. */
export interface Choices {
  readonly triple: string;
  /** '' is the target's default. */
  readonly cpu: string;
  readonly level: string;
  /** For MIR, the pass that ran last. Without it, the MIR's own properties say where to go on. */
  readonly startAfter?: string;
}

export interface Job extends Choices {
  readonly text: string;
}

/** What a job is compiled with, once its input has had its say. */
export interface Settings extends Choices {
  readonly isMIR: boolean;
  readonly statedTriple?: string;
  readonly statedCpu?: string;
  /** Where the input overrules the menus. */
  readonly notes: readonly string[];
  /** The target's processors. */
  readonly cpus: readonly string[];
  readonly passNames: readonly string[];
}

export interface Outcome {
  readonly trace: Trace;
  readonly diagnostics: readonly Diagnostic[];
  /** None if the input names a triple that no target takes. */
  readonly settings?: Settings;
  /** What a download would give. None after an error. */
  readonly product?: 'object' | 'executable';
}

export interface Download {
  readonly file?: { readonly name: string; readonly bytes: Uint8Array };
  /** What to do with the file, or why there is none. */
  readonly message: string;
}

/** The worker's answer to each kind of request. */
export interface Answers {
  readonly compile: Outcome;
  readonly download: Download;
}

export interface WorkerRequest {
  readonly kind: keyof Answers;
  readonly job: Job;
}
