// Keeps a thread's pipelines between jobs, with what they have learnt of their targets' rules. No result is kept.
import { createPipeline, type Pipeline, type PipelineOptions } from '@gisel/core';

const MOST_KEPT = 8;

interface Kept {
  readonly pipeline: Pipeline;
  readonly sink: Partial<Pick<PipelineOptions, 'onDiagnostic'>>;
}

export interface Lease {
  readonly pipeline: Pipeline;
  /** For after a compile that ran to its end. One that threw may have left the pipeline halfway through something. */
  readonly release: () => void;
}

export class Pipelines {
  /** The one that has waited longest comes first. */
  private readonly idle = new Map<string, Kept>();

  /** Targets and plugins are told apart by name, so all jobs must load the same ones. */
  acquire(options: Omit<PipelineOptions, 'listener'>): Lease {
    const { target, plugins = [], onDiagnostic, ...choices } = options;
    const key = JSON.stringify([choices, [target, ...plugins].map(({ name }) => name)]);
    const kept = this.idle.get(key) ?? create(options);
    this.idle.delete(key);
    Object.assign(kept.sink, { onDiagnostic });
    const release = (): void => {
      this.idle.set(key, kept);
      const [oldest] = this.idle.keys();
      if (this.idle.size > MOST_KEPT) this.idle.delete(oldest);
    };
    return { pipeline: kept.pipeline, release };
  }
}

function create(options: PipelineOptions): Kept {
  const sink = { onDiagnostic: options.onDiagnostic };
  return {
    sink,
    pipeline: createPipeline({ ...options, onDiagnostic: (diagnostic) => sink.onDiagnostic?.(diagnostic) }),
  };
}
