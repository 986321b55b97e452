// What a global's linkage lets the optimiser assume.
import type { Module } from '../ir/module.js';
import type { GlobalSymbol, Linkage } from '../ir/symbols.js';

const REPLACEABLE: readonly Linkage[] = ['weak', 'linkonce', 'common', 'extern_weak'];
const DISCARDABLE: readonly Linkage[] = ['internal', 'private', 'linkonce', 'linkonce_odr', 'available_externally'];

/** The program may end up with a definition that does something else. */
export function isInterposable(module: Module, symbol: GlobalSymbol): boolean {
  return (
    REPLACEABLE.includes(symbol.linkage) || (!symbol.bindsLocally && Boolean(module.flags.get('SemanticInterposition')))
  );
}

/** This very definition is used, and not one of the same source that was optimised less. */
export const hasExactDefinition = (module: Module, symbol: GlobalSymbol): boolean =>
  (symbol.linkage === 'external' || symbol.hasLocalLinkage) && !isInterposable(module, symbol);

/** No other file counts on this one to define it. What has a section may be found by that, as `.init_array` is. */
export const isDiscardable = (symbol: GlobalSymbol): boolean =>
  DISCARDABLE.includes(symbol.linkage) && !symbol.retained && !symbol.isUsed && symbol.section === undefined;
