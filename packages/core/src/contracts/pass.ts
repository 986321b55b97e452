import type { MachineFunction } from '../ir/function.js';

export interface Pass {
  /** As `-run-pass` takes it. */
  readonly name: string;
  /** The property that holds once it has run. */
  readonly provides?: 'legalized' | 'regBankSelected' | 'selected';
  /** Options and services are at `fn.machine`. */
  run(fn: MachineFunction): void;
}

/** The places where targets and plugins add passes. Those `onRequest` run only when they are named. */
export type ExtensionPoint =
  | 'beforeLegalize'
  | 'afterLegalize'
  | 'beforeBanks'
  | 'afterBanks'
  | 'afterSelect'
  | 'beforeAllocate'
  | 'schedule'
  | 'afterPhis'
  | 'afterAllocate'
  | 'beforeEmit'
  | 'onRequest';

export type PassExtensions = Readonly<Partial<Record<ExtensionPoint, readonly Pass[]>>>;

/** A stretch of the pass list, by the names at its ends. An end that is not given is the list's own. */
export interface PassRange {
  readonly startBefore?: string;
  readonly startAfter?: string;
  readonly stopBefore?: string;
  readonly stopAfter?: string;
}
