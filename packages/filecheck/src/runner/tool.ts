/** All that a tool sees of its process, so that it can run as a function. */
export interface ToolIO {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Whether standard error is a terminal. */
  readonly isTerminal: boolean;
  /** Reads standard input to its end. */
  stdin(): Uint8Array;
  /** The descriptor of standard input, where it has one. */
  readonly stdinDescriptor?: number;
  /** Strings are written as UTF-8. */
  stdout(data: string | Uint8Array): void;
  stderr(data: string | Uint8Array): void;
}

export interface Tool {
  /** The words that start the same tool from a shell. */
  readonly command: readonly string[];
  /** Gives the exit status. A tool that throws has crashed, which fails its test even under `not`. */
  run(args: readonly string[], io: ToolIO): number | Promise<number>;
}

export interface Toolbox {
  /** By the name that RUN lines use. */
  readonly tools: ReadonlyMap<string, Tool>;
  /** What is true in REQUIRES, UNSUPPORTED and XFAIL lines. */
  readonly features: readonly string[];
}

/** Where tests run. */
export interface TestEnvironment extends Pick<ToolIO, 'cwd' | 'env'> {
  readonly toolbox: Toolbox;
}
