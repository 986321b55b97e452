// Composes the services of one pipeline, in a container of its own.
import { fastAllocator } from '../allocate/fast-allocator.js';
import { globalAllocator } from '../allocate/global/global-allocator.js';
import { TableBankSelector } from '../banks/table-bank-selector.js';
import { RULE_CHOICE, RuleChoice } from '../combine/rule-choice.js';
import { RuleCombiner } from '../combine/rule-combiner.js';
import { type DependencyContainer, container, instanceCachingFactory } from '../contracts/injection.js';
import type { CodegenOptions, PipelineOptions } from '../contracts/options.js';
import {
  PIPELINE_OPTIONS,
  type Provider,
  Service,
  type Services,
  type Token,
  type Wiring,
} from '../contracts/services.js';
import { partOf } from '../contracts/target.js';
import { GiselError } from '../diagnostics.js';
import { TableLegalizer } from '../legalize/table-legalizer.js';
import { PatternSelector } from '../select/pattern-selector.js';
import { PASS_LIST, PassList } from './pass-list.js';

function resolve<T>(from: DependencyContainer, token: Token<T>): T {
  if (!from.isRegistered(token, true))
    throw new GiselError(`nothing provides the service '${token.description ?? ''}'`);
  return from.resolve(token);
}

class Scope implements Services, Wiring {
  private container = container.createChildContainer();
  /** What the latest provider threw. Of an error in a dependency, tsyringe passes on only the message. */
  private failure: unknown = undefined;

  get<T>(token: Token<T>): T {
    return resolve(this.container, token);
  }

  provide<T>(token: Token<T>, provider: Provider<T>): void {
    let isBeingMade = false;
    const make = (): T => {
      this.failure = undefined;
      try {
        if (isBeingMade) throw new GiselError(`the service '${token.description ?? ''}' is needed to make itself`);
        isBeingMade = true;
        if ('useValue' in provider) return provider.useValue;
        if ('useFactory' in provider) return provider.useFactory(this);
        return this.container.resolve<T>(provider.useClass as new () => T);
      } catch (error) {
        throw (this.failure ??= error);
      } finally {
        isBeingMade = false;
      }
    };
    this.container.register(token, { useFactory: instanceCachingFactory(make) });
  }

  /** The wrapper goes in a child container, where it hides the service that it wraps. */
  wrap<T>(token: Token<T>, wrapper: (inner: T, services: Services) => T): void {
    const parent = this.container;
    this.container = parent.createChildContainer();
    this.provide(token, { useFactory: () => wrapper(resolve(parent, token), this) });
  }
}

export function compose(pipeline: PipelineOptions, options: CodegenOptions): Services {
  const { target, plugins = [], onDiagnostic } = pipeline;
  const scope = new Scope();
  scope.provide(PIPELINE_OPTIONS, { useValue: pipeline });
  scope.provide(Service.Target, { useValue: target });
  scope.provide(Service.Options, { useValue: options });
  scope.provide(Service.Diagnostics, { useValue: { report: (diagnostic) => onDiagnostic?.(diagnostic) } });
  scope.provide(Service.CallLowering, { useFactory: () => partOf(target, 'calls') });
  scope.provide(Service.Combiner, { useClass: RuleCombiner });
  scope.provide(Service.Legalizer, { useClass: TableLegalizer });
  scope.provide(Service.BankSelector, { useClass: TableBankSelector });
  scope.provide(Service.Selector, { useClass: PatternSelector });
  scope.provide(Service.RegisterAllocator, { useValue: options.optLevel === 0 ? fastAllocator : globalAllocator });
  scope.provide(RULE_CHOICE, { useClass: RuleChoice });
  scope.provide(PASS_LIST, { useClass: PassList });

  for (const owner of [target, ...plugins]) owner.services?.(scope);
  return scope;
}
