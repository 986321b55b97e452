import type { CallLowering } from '../calls/call-lowering.js';
import { type DiagnosticSink, GiselError, NO_POSITION, type SourceFile } from '../diagnostics.js';
import { DataLayout } from '../ir/data-layout.js';
import type { GlobalFunction } from '../ir/symbols.js';
import type { CodegenOptions } from '../pipeline/options.js';
import { Service, type Services } from '../pipeline/services.js';
import { Extensible } from '../support/memo.js';
import type { Target } from './target.js';
import { Triple } from './triple.js';

/** One processor with one set of features. Tables that depend on these are built once, through `get`. */
export class Subtarget extends Extensible {
  /** @internal */
  constructor(
    readonly machine: Machine,
    readonly cpu: string,
    readonly features: ReadonlySet<string>,
  ) {
    super();
  }

  has(feature: string): boolean {
    return this.features.has(feature);
  }
}

/** A target with its triple and options: all that is the same for every function of a module. */
export class Machine extends Extensible {
  readonly triple: Triple;
  readonly dataLayout: DataLayout;
  /** What the options select, before any function's attributes. */
  readonly subtarget: Subtarget;
  private readonly subtargets = new Map<string, Subtarget>();

  /** @internal */
  constructor(
    readonly target: Target,
    triple: string,
    readonly options: CodegenOptions,
    readonly services: Services,
  ) {
    super();
    this.triple = new Triple(triple);
    if (!target.architectures.includes(this.triple.architecture)) {
      throw new GiselError(
        `the ${target.name} target compiles for ${target.architectures.join(' and ')}, not '${triple}'`,
      );
    }
    this.dataLayout = new DataLayout(target.dataLayout(this.triple));
    this.subtarget = this.subtargetFor(options.cpu, options.features);
  }

  get calls(): CallLowering {
    return this.services.get(Service.CallLowering);
  }

  get diagnostics(): DiagnosticSink {
    return this.services.get(Service.Diagnostics);
  }

  /** A function's own processor wins over that of the options; features in the options win over its own. */
  subtargetOf({ attributes, position }: GlobalFunction, source?: SourceFile): Subtarget {
    const cpu = attributes.get('target-cpu');
    const listed = attributes.get('target-features');
    const features = attributes.get('use-soft-float') === 'true' ? `${listed ?? ''},+soft-float` : listed;
    if (cpu === undefined && features === undefined) return this.subtarget;
    try {
      return this.subtargetFor(cpu ?? this.options.cpu, `${features ?? ''},${this.options.features}`);
    } catch (error) {
      if (!(error instanceof GiselError) || !source || position === NO_POSITION) throw error;
      throw source.error(position, error.diagnostics[0].message, error.diagnostics[0].notes);
    }
  }

  private subtargetFor(cpu: string, features: string): Subtarget {
    const key = `${cpu} ${features}`;
    let subtarget = this.subtargets.get(key);
    if (!subtarget) {
      const name = cpu === '' || cpu === 'generic' ? (this.target.defaultCpu?.(this.triple) ?? 'generic') : cpu;
      const defaults = this.target.defaultFeatures?.(this.triple) ?? [];
      subtarget = new Subtarget(this, name, resolveFeatures(this.target, name, `${defaults.join()},${features}`));
      this.target.checkSubtarget?.(subtarget);
      this.subtargets.set(key, subtarget);
    }
    return subtarget;
  }
}

function lookUp(table: Target['cpus'], name: string, what: string): readonly string[] {
  if (!table) return [];
  if (Object.hasOwn(table, name)) return table[name];
  const notes = [`the known ones are ${Object.keys(table).join(', ')}`];
  throw new GiselError([{ severity: 'error', message: `unknown ${what} '${name}'`, notes }]);
}

/** `+name` also turns on what it implies, and `-name` also turns off what implies it. */
function resolveFeatures(target: Target, cpu: string, list: string): Set<string> {
  const enabled = new Set<string>();
  const implied = (name: string): readonly string[] => lookUp(target.features, name, `${target.name} feature`);
  const enable = (name: string): void => {
    enabled.add(name);
    implied(name).forEach(enable);
  };
  const disable = (name: string): void => {
    enabled.delete(name);
    for (const other of enabled) if (implied(other).includes(name)) disable(other);
  };
  lookUp(target.cpus, cpu, `${target.name} processor`).forEach(enable);
  for (const item of list.split(',').filter(Boolean)) {
    if (item.startsWith('-')) disable(item.slice(1));
    else enable(item.replace(/^\+/, ''));
  }
  return enabled;
}
