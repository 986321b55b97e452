import { setFlagsFromString } from 'node:v8';

/**
 * A command is over before V8, as it is tuned by default, has finished optimising it. With these it starts sooner and
 * spends less on each function: it inlines accessors and little else, and compiles no loop twice.
 */
const SHORT_RUN_FLAGS = [
  '--interrupt-budget=25000',
  '--max-inlined-bytecode-size=45',
  '--max-inlined-bytecode-size-small=45',
  '--max-inlined-bytecode-size-cumulative=100',
  '--no-turbo-loop-peeling',
  '--no-use-osr',
];

/**
 * An optimising compile of a large input runs for long enough to repay more inlining. And one long function would
 * persuade V8 to make the instructions of all later ones in the old generation.
 */
const LONG_RUN_FLAGS = [
  '--max-inlined-bytecode-size=100',
  '--max-inlined-bytecode-size-cumulative=400',
  '--no-allocation-site-pretenuring',
];

/** The V8 of Node 20, on which they were measured. Later ones have a quick middle tier, and other flags. */
const TUNED_V8 = '11.';

/** From here on Node refuses the code cache of its own modules, so those that are needed should be loaded by now. */
export function tuneV8({ optimises = false } = {}): void {
  // Otherwise a long run drops the functions that ran only at its start, and they are missing from the code cache.
  setFlagsFromString('--no-flush-bytecode');
  if (!process.versions.v8.startsWith(TUNED_V8)) return;
  setFlagsFromString([...SHORT_RUN_FLAGS, ...(optimises ? LONG_RUN_FLAGS : [])].join(' '));
}
