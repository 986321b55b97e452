import type { Diagnostic } from '../diagnostics.js';
import type { MachineFunction } from '../ir/function.js';
import type { GlobalFunction } from '../ir/symbols.js';
import type { CombineOptions } from './combiner.js';
import type { PassExtensions } from './pass.js';
import type { Wiring } from './services.js';
import type { Target } from './target.js';

export type OptLevel = 0 | 1 | 2 | 3;

/** What passes and targets may ask about. */
export interface CodegenOptions {
  /** By default 2. */
  readonly optLevel: OptLevel;
  /** By default, the target's for the triple. */
  readonly cpu: string;
  /** As `-mattr` takes them: `+fp64,-msa`. */
  readonly features: string;
  readonly relocationModel: 'static' | 'pic';
  /** Gives the result of `llc -global-isel` stage by stage, except where that is wrong. By default, the best code. */
  readonly matchLLVM: boolean;
  /** Runs the verifier after every pass. */
  readonly verify: boolean;
  /** For a target's author: where no rule takes an instruction, the error lists those tried and the one to add. */
  readonly explainRules: boolean;
  /** Switches that belong to one pass or target, under the names of `llc`'s flags. One with no value maps to ''. */
  readonly settings: Readonly<Record<string, string | undefined>>;
}

export interface Plugin {
  readonly name: string;
  readonly passes?: PassExtensions;
  readonly combines?: CombineOptions;
  /** Replaces or wraps services. */
  services?(wiring: Wiring): void;
}

/** Watches passes run. Translation and emission count as passes; the latter has no `fn`. */
export interface PassListener {
  /** Without a function, the pass works on the whole module. */
  before?(pass: string, symbol?: GlobalFunction): void;
  after?(pass: string, fn: MachineFunction | undefined): void;
}

export interface PipelineOptions extends Partial<CodegenOptions> {
  readonly target: Target;
  /** By default the input's, or else the target's. */
  readonly triple?: string;
  readonly plugins?: readonly Plugin[];
  readonly combines?: CombineOptions;
  readonly listener?: PassListener;
  /** Receives warnings, and the errors that `keepGoing` survives. */
  readonly onDiagnostic?: (diagnostic: Diagnostic) => void;
  /** A function that cannot be compiled is reported, marked `failedISel` and left out of assembly. */
  readonly keepGoing?: boolean;
}
