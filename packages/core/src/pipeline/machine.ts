import { type Machine, Subtarget } from '../ir/machine.js';
import type { CallLowering } from '../contracts/call-lowering.js';
import { type DiagnosticSink, GiselError, NO_POSITION, type SourceFile } from '../diagnostics.js';
import { DataLayout } from '../ir/data-layout.js';
import type { GlobalFunction } from '../ir/symbols.js';
import type { CodegenOptions } from '../contracts/options.js';
import { Service, type Services } from '../contracts/services.js';
import { Extensible } from '../support/memo.js';
import type { Target } from '../contracts/target.js';
import { Triple } from '../ir/triple.js';

export class TargetMachine extends Extensible implements Machine {
  readonly target: Target;
  readonly options: CodegenOptions;
  readonly triple: Triple;
  readonly dataLayout: DataLayout;
  readonly subtarget: Subtarget;
  readonly diagnostics: DiagnosticSink;
  private callLowering: CallLowering | undefined = undefined;
  private readonly subtargets = new Map<string, Subtarget>();

  constructor(
    target: Target,
    triple: string,
    options: CodegenOptions,
    readonly services: Services,
  ) {
    super();
    this.diagnostics = services.get(Service.Diagnostics);
    this.triple = new Triple(triple);
    if (!target.architectures.includes(this.triple.architecture)) {
      throw new GiselError(
        `the ${target.name} target compiles for ${target.architectures.join(' and ')}, not '${triple}'`,
      );
    }
    const parts = target.partsFor?.(this.triple);
    this.target = parts ? { ...target, ...parts } : target;
    this.options = this.target.requiresPic ? { ...options, relocationModel: 'pic' } : options;
    this.dataLayout = new DataLayout(target.dataLayout(this.triple));
    this.subtarget = this.subtargetFor(options.cpu, options.features);
  }

  get codeAlign(): number {
    return this.target.codeAlign;
  }

  get calls(): CallLowering {
    return (this.callLowering ??= this.services.get(Service.CallLowering));
  }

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

  changeFeature({ cpu, requested }: Subtarget, feature: string): Subtarget {
    const listed = Array.from(requested, ([name, isOn]) => (isOn ? '+' : '-') + name);
    return this.subtargetFor(cpu, [...listed.filter((item) => item.slice(1) !== feature.slice(1)), feature].join());
  }

  private subtargetFor(cpu: string, features: string): Subtarget {
    const key = `${cpu} ${features}`;
    let subtarget = this.subtargets.get(key);
    if (!subtarget) {
      const name = cpu === '' || cpu === 'generic' ? (this.target.defaultCpu?.(this.triple) ?? 'generic') : cpu;
      const defaults = this.target.defaultFeatures?.(this.triple) ?? [];
      const enabled = resolveFeatures(this.target, name, `${defaults.join()},${features}`);
      const items = features.split(',').filter(Boolean);
      const requested = new Map(items.map((item) => [item.replace(/^[+-]/, ''), !item.startsWith('-')]));
      subtarget = new Subtarget(this, name, enabled, requested);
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
