import type { Triple } from './triple.js';
import type { DiagnosticSink, SourceFile } from '../diagnostics.js';
import type { DataLayout } from './data-layout.js';
import type { GlobalFunction } from './symbols.js';
import { Extensible } from '../support/memo.js';

/**
 * A target with its triple and options: all that is the same for every function of a module. Here is what machine IR
 * itself asks of it. The rest is `MachineContext`, whose types are written in terms of machine IR.
 */
export interface Machine extends Extensible {
  readonly triple: Triple;
  readonly dataLayout: DataLayout;
  /** The least alignment of a function, in bytes. */
  readonly codeAlign: number;
  readonly diagnostics: DiagnosticSink;
  /** What the options select, before any function's attributes. */
  readonly subtarget: Subtarget;
  /** A function's own processor wins over that of the options; features in the options win over its own. */
  subtargetOf(symbol: GlobalFunction, source?: SourceFile): Subtarget;
  /** @internal */
  changeFeature(subtarget: Subtarget, feature: string): Subtarget;
}

/** One processor with one set of features. Tables that depend on these are built once, through `get`. */
export class Subtarget extends Extensible {
  /** @internal */
  constructor(
    readonly machine: Machine,
    readonly cpu: string,
    readonly features: ReadonlySet<string>,
    /** Those that flags and attributes turn on or off by name. */
    readonly requested: ReadonlyMap<string, boolean>,
  ) {
    super();
  }

  has(feature: string): boolean {
    return this.features.has(feature);
  }

  /** The same but for one feature, as `-mattr` would turn it on or off: `+msa`, `-c`. */
  with(feature: string): Subtarget {
    return this.machine.changeFeature(this, feature);
  }
}
