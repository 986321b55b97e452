import { setFlagsFromString } from 'node:v8';

/** How much work a command expects. */
export type Workload = 'small' | 'large' | 'large, optimising';

/**
 * A large input is compiled before V8, as it is tuned by default, has finished optimising the compiler. With these it
 * starts sooner and spends less on each function: it inlines accessors and little else, and compiles no loop twice.
 */
const EAGER = [
  '--interrupt-budget=25000',
  '--max-inlined-bytecode-size=45',
  '--max-inlined-bytecode-size-small=45',
  '--max-inlined-bytecode-size-cumulative=100',
  '--no-turbo-loop-peeling',
  '--no-use-osr',
];

/**
 * By V8's major version, as flags come and go. A small input is done before optimised code could repay its making, so V8
 * optimises late: only if the input turns out to be much work, as a copy of a long array is.
 */
const FLAGS: Readonly<Record<number, Partial<Record<Workload, readonly string[]>> | undefined>> = {
  11: {
    small: ['--interrupt-budget=4000000'],
    large: EAGER,
    // This runs for long enough to repay more inlining. And one long function would persuade V8 to make the
    // instructions of all later ones in the old generation.
    'large, optimising': [
      ...EAGER,
      '--max-inlined-bytecode-size=100',
      '--max-inlined-bytecode-size-cumulative=400',
      '--no-allocation-site-pretenuring',
    ],
  },
  13: { small: ['--invocation-count-for-maglev=30000', '--invocation-count-for-turbofan=100000'] },
};

/** From here on Node refuses the code cache of its own modules, so those that are needed should be loaded by now. */
export function tuneV8(workload: Workload): void {
  // Otherwise a long run drops the functions that ran only at its start, and they are missing from the code cache.
  setFlagsFromString(['--no-flush-bytecode', ...(FLAGS[parseInt(process.versions.v8)]?.[workload] ?? [])].join(' '));
}
