import {
  type FunctionBody,
  type Module,
  type ModuleSource,
  type Pipeline,
  type Target,
  createPipeline,
} from '@gisel/core';
import type * as Threads from '@gisel/core/threads';
import type { Choices } from './pipeline-options.js';

/** Compiles functions out of order, in a copy of the module, so that nothing of it shows but their serialized forms. */
export class OutOfOrderCompiler {
  private readonly pipeline: Pipeline;
  private readonly module: Module;
  private readonly bodies: readonly FunctionBody[];
  private diagnostics = 0;

  constructor(
    private readonly source: ModuleSource,
    target: Target,
    choices: Choices,
    private readonly threads: typeof Threads,
  ) {
    this.pipeline = createPipeline({ ...choices, target, keepGoing: true, onDiagnostic: () => this.diagnostics++ });
    ({ module: this.module, bodies: this.bodies } = source.open(this.pipeline.machineFor(source.triple)));
  }

  get count(): number {
    return this.bodies.length;
  }

  /** Gives nothing if there was something to report, or if the function added to the module. */
  compile(index: number): Threads.SerializedFunction | undefined {
    const { module, diagnostics } = this;
    const globals = module.globals.size;
    const one: ModuleSource = { triple: this.source.triple, open: () => ({ module, bodies: [this.bodies[index]] }) };
    const [fn] = this.pipeline.runPasses(one, {}).functions;
    return this.diagnostics === diagnostics && module.globals.size === globals
      ? this.threads.serializeFunction(fn)
      : undefined;
  }
}
