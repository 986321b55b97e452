import { GiselError, NO_POSITION } from '../diagnostics.js';
import type { Module } from '../ir/module.js';
import type { GlobalFunction } from '../ir/symbols.js';

/** A fault of ours, or of a plugin, with the original error as its `cause`. */
export class InternalFault extends GiselError {
  /** Undefined if the fault came in work on the module as a whole. */
  readonly functionName: string | undefined;

  /** @internal */
  constructor(
    cause: unknown,
    readonly pass: string,
    module: Module,
    symbol?: GlobalFunction,
    /** @internal Given to `runPasses`, these leave the function as that pass found it. Undefined for a fault in emission. */
    readonly earlierPasses?: readonly string[],
  ) {
    const detail = cause instanceof Error ? cause.message : String(cause);
    const message = `internal fault in pass '${pass}' on ${symbol ? `'${symbol.name}'` : 'the module'}: ${detail}`;
    super([module.source.diagnostic(symbol?.position ?? NO_POSITION, message)]);
    this.cause = cause;
    this.functionName = symbol?.name;
  }
}
