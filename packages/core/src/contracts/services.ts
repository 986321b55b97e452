// The long-lived services of a pipeline, which targets and plugins can replace or wrap.
import type { DiagnosticSink } from '../diagnostics.js';
import type { MachineFunction } from '../ir/function.js';
import type { CallLowering } from './call-lowering.js';
import type { Combiner } from './combiner.js';
import type { Legalizer } from './legalizer.js';
import type { CodegenOptions, PipelineOptions } from './options.js';
import type { Target } from './target.js';

declare const provides: unique symbol;

/** Names a service of type `T`. */
export type Token<T> = symbol & { readonly [provides]?: T };

export const token = <T>(name: string): Token<T> => Symbol.for(`gisel.${name}`);

export const Service = {
  Target: token<Target>('target'),
  Options: token<CodegenOptions>('options'),
  Diagnostics: token<DiagnosticSink>('diagnostics'),
  CallLowering: token<CallLowering>('call-lowering'),
  Combiner: token<Combiner>('combiner'),
  Legalizer: token<Legalizer>('legalizer'),
  BankSelector: token<BankSelector>('bank-selector'),
  Selector: token<Selector>('selector'),
  RegisterAllocator: token<RegisterAllocator>('register-allocator'),
} as const;

/** All that `createPipeline` was given, for core's own services. */
export const PIPELINE_OPTIONS = token<PipelineOptions>('pipeline-options');

export interface Services {
  /** Each service is made once, when it is first asked for. */
  get<T>(token: Token<T>): T;
}

export type Provider<T> =
  | { readonly useValue: T }
  | { readonly useFactory: (services: Services) => T }
  /** An `@injectable()` class with `@inject` on every parameter, or any class that takes none. */
  | { readonly useClass: new (...args: never[]) => T };

export interface Wiring {
  /** The last provider wins. */
  provide<T>(token: Token<T>, provider: Provider<T>): void;
  /** Puts a service of one's own in front of the present one. */
  wrap<T>(token: Token<T>, wrapper: (inner: T, services: Services) => T): void;
}

export interface RegisterAllocator {
  /**
   * Replaces every virtual register by a physical one, with spills where they run out. The function has no phis, and
   * tied operands already share a register. Blocks must be left with the physical registers that are live into them.
   */
  allocate(fn: MachineFunction): void;
}

export interface BankSelector {
  /** Requires legal instructions. Afterwards every generic register has a bank that all its operands accept. */
  assignBanks(fn: MachineFunction): void;
}

export interface Selector {
  /** Requires banks. Afterwards no instruction is generic, and every virtual register has a class and no type. */
  select(fn: MachineFunction): void;
}
