// What a compile did, as plain data that survives JSON. A pass holds only its changes, so that pages stay small.
import type { Severity } from '@gisel/core';

/** Of the lines that the pass was given, `kept` stay and the next `removed` give way to `added`. */
export interface Hunk {
  readonly kept: number;
  readonly removed: number;
  readonly added: readonly string[];
}

export interface PassTrace {
  readonly name: string;
  /** Together they cover every line that the pass was given. */
  readonly hunks: readonly Hunk[];
  /** The combine rules that it applied, and how often. */
  readonly rules: readonly (readonly [name: string, count: number])[];
}

export interface FunctionTrace {
  readonly name: string;
  readonly passes: readonly PassTrace[];
  /** Where it starts in the output, counting from 1. */
  readonly outputLine?: number;
}

/** An error or a warning. */
export interface Message {
  readonly severity: Severity;
  /** As the command prints it. */
  readonly text: string;
  readonly line?: number;
  readonly column?: number;
  /** The place in `functions` of the one that was being compiled. */
  readonly function?: number;
  /** The pass that was running. */
  readonly pass?: string;
}

/** By each physical register's spelling in MIR or assembly. Two registers overlap if they share a unit. */
export type RegisterUnits = Readonly<Record<string, readonly number[]>>;

export interface Trace {
  readonly functions: readonly FunctionTrace[];
  /** The whole module's assembly or MIR. */
  readonly output?: string;
  readonly messages?: readonly Message[];
  /** The text that the messages point into. */
  readonly input?: string;
  readonly registers?: RegisterUnits;
}
