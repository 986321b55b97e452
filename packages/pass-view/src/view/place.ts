// Where the reader is. It goes by names, so that it outlives the trace.
import type { Trace } from '../trace.js';

export type Tab = 'output' | 'passes' | 'input';

export interface Place {
  tab: Tab;
  /** As `uniqueNames` gives them. */
  function?: string;
  pass?: string;
}

/** A pass may run twice, and a function may have no name. */
export function uniqueNames(items: readonly { readonly name: string }[]): string[] {
  const counts = new Map<string, number>();
  return items.map(({ name }) => {
    const count = counts.get(name) ?? 0;
    counts.set(name, count + 1);
    return `${count} ${name}`;
  });
}

/** If the compile failed: the function that was being compiled, as its last pass left it. */
export function placeOfError({ functions, messages = [] }: Trace): Place | undefined {
  const error = messages.find(({ severity }) => severity === 'error');
  if (!error) return undefined;
  if (error.function === undefined) return { tab: 'output' };
  const pass = uniqueNames(functions[error.function].passes).at(-1);
  return { tab: 'passes', function: uniqueNames(functions)[error.function], pass };
}

/** The first function that has code in the output, and its first pass, stand in for those that are gone. */
export function resolve({ functions }: Trace, place: Place): { fn: number; pass: number } {
  const named = uniqueNames(functions).indexOf(place.function ?? '');
  const firstEmitted = functions.findIndex(({ outputLine }) => outputLine !== undefined);
  const fn = named >= 0 ? named : Math.max(0, firstEmitted);
  return { fn, pass: Math.max(0, uniqueNames(functions.at(fn)?.passes ?? []).indexOf(place.pass ?? '')) };
}
