// Composes the services of one pipeline, in a container of its own.
import 'reflect-metadata';
import { container } from 'tsyringe';
import { fastAllocator } from '../allocate/fast-allocator.js';
import { globalAllocator } from '../allocate/global/global-allocator.js';
import { TableBankSelector } from '../banks/table-bank-selector.js';
import { RuleChoice } from '../combine/rule-choice.js';
import { RuleCombiner } from '../combine/rule-combiner.js';
import { GiselError } from '../diagnostics.js';
import { TableLegalizer } from '../legalize/table-legalizer.js';
import { PatternSelector } from '../select/pattern-selector.js';
import { lazy } from '../support/memo.js';
import { partOf } from '../contracts/target.js';
import type { CodegenOptions, PipelineOptions } from '../contracts/options.js';
import { type Provider, Service, type Services, type Token, type Wiring } from '../contracts/services.js';

export { inject, injectable } from 'tsyringe';

class Scope implements Services, Wiring {
  private readonly container = container.createChildContainer();
  /** The container resolves what classes inject; passes come here, and so allocate nothing. */
  private readonly getters = new Map<symbol, () => unknown>();

  get<T>(token: Token<T>): T {
    return this.getter(token)();
  }

  provide<T>(token: Token<T>, provider: Provider<T>): void {
    const getter = lazy(() => {
      if ('useValue' in provider) return provider.useValue;
      if ('useFactory' in provider) return provider.useFactory(this);
      return this.container.resolve<T>(provider.useClass as new () => T);
    });
    this.getters.set(token, getter);
    this.container.register(token, { useFactory: getter });
  }

  wrap<T>(token: Token<T>, wrapper: (inner: T, services: Services) => T): void {
    const inner = this.getter(token);
    this.provide(token, { useFactory: () => wrapper(inner(), this) });
  }

  private getter<T>(token: Token<T>): () => T {
    const getter = this.getters.get(token);
    if (!getter) throw new GiselError(`nothing provides the service '${token.description ?? ''}'`);
    return getter as () => T;
  }
}

export function compose(pipeline: PipelineOptions, options: CodegenOptions): Services {
  const { target, plugins = [], onDiagnostic } = pipeline;
  const scope = new Scope();
  scope.provide(Service.Target, { useValue: target });
  scope.provide(Service.Options, { useValue: options });
  scope.provide(Service.Diagnostics, { useValue: { report: (diagnostic) => onDiagnostic?.(diagnostic) } });
  scope.provide(Service.CallLowering, { useFactory: () => partOf(target, 'calls') });
  scope.provide(Service.Combiner, { useFactory: () => new RuleCombiner(RuleChoice.of(pipeline)) });
  scope.provide(Service.Legalizer, { useFactory: () => new TableLegalizer(partOf(target, 'legality')) });
  scope.provide(Service.BankSelector, { useFactory: () => new TableBankSelector() });
  scope.provide(Service.Selector, { useFactory: () => new PatternSelector() });
  scope.provide(Service.RegisterAllocator, { useValue: options.optLevel === 0 ? fastAllocator : globalAllocator });

  for (const owner of [target, ...plugins]) owner.services?.(scope);
  return scope;
}
