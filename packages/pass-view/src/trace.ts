// What a compile did, as plain data that survives JSON. A pass holds only its changes, so that pages stay small.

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
}

export interface Trace {
  readonly functions: readonly FunctionTrace[];
  /** The whole module's assembly or MIR. */
  readonly output?: string;
  /** Why the compile stopped. */
  readonly error?: string;
}
